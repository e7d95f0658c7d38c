"""Requests through all of Django, without a network. Importing this starts Django on the installation."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from statistics import median, quantiles
from typing import Any

import django
from django.db import close_old_connections, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from aidportal.cli import collect_garbage_seldom
from benchmarks.speed.measuring import report

collect_garbage_seldom()
django.setup()

STAFF = ("counsellor0", "college0", "office")
STUDENTS = ("drafting", "recognised")
Visits = Iterator[tuple[str, Callable[[], Any]]]


def prepare(students: str) -> None:
    from apps.campus.models import Student
    from benchmarks.speed import after_review, mid_review

    if not Student.objects.exists():
        mid_review.build(int(students))
        after_review.build()


def daily_pages() -> None:
    _report(daily(), repeats=20)


def other_pages() -> None:
    _report(others(), repeats=3)


def bulk_actions() -> None:
    from benchmarks.speed.bulk_actions import actions

    office, round, client = _signed_in("office")
    with transaction.atomic():
        for name, action in actions(office, round, client):
            wall, cpu = _milliseconds(action)
            report(**{f"{name} wall": wall, f"{name} cpu": cpu})
        transaction.set_rollback(True)


def daily() -> Visits:
    from benchmarks.speed import addresses

    for name in STAFF:
        user, round, client = _signed_in(name)
        for page, address in addresses.daily(user, round).items():
            yield f"{user.role}: {page}", partial(client.get, address)
    user, round, client = _signed_in("drafting")
    save, typed = reverse("questionnaires:save", args=[round.enrolments.get(student__user=user).pk]), count()
    yield "student: autosave", lambda: client.post(save, {"q.yearly_income": next(typed)})


def others() -> Visits:
    """Each address, as each role that it gives a page."""
    from benchmarks.speed import addresses

    for name in (*STAFF, *STUDENTS):
        _user, round, client = _signed_in(name)
        for page, address in addresses.every(round).items():
            if client.get(address).status_code == 200:
                yield f"{name.removesuffix('0')}: {page}", partial(client.get, address)


def _report(visits: Visits, repeats: int) -> None:
    for page, visit in visits:
        assert visit().status_code == 200, page
        with CaptureQueriesContext(connection) as queries:
            visit()
        figures: dict[str, float] = {"queries": len(queries)}
        wall, cpu = zip(*(_milliseconds(partial(_served, visit)) for _ in range(repeats)), strict=True)
        p95 = quantiles(wall, n=20, method="inclusive")[-1]
        figures |= {"cpu": median(cpu), "median": median(wall), "p95": p95}
        report(**{f"{page} {name}": value for name, value in figures.items()})


def _signed_in(name: str) -> tuple[Any, Any, Client]:
    """The user, the latest round and a client."""
    from apps.accounts.models import User
    from apps.campus.models import Round

    user, client = User.objects.get(username=name), Client(headers={"host": "localhost"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return user, Round.objects.all()[0], client


def _served(visit: Callable[[], Any]) -> None:
    assert visit().status_code == 200
    close_old_connections()  # As a server does, and the test client does not.


def _milliseconds(action: Callable[[], object]) -> tuple[float, float]:
    """Of wall time and of CPU time."""
    started, cpu_started = time.perf_counter(), time.process_time()
    action()
    return 1000 * (time.perf_counter() - started), 1000 * (time.process_time() - cpu_started)
