"""Requests through all of Django, without a network. Importing this starts Django on the installation."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from statistics import median, quantiles
from typing import Any

import django
from django.db import close_old_connections, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.speed.measuring import report

django.setup()

REPEATS = 20


def prepare(students: str) -> None:
    from apps.campus.models import Student
    from benchmarks.speed.mid_review import build

    if not Student.objects.exists():
        build(int(students))


def every_page() -> None:
    for page, visit in pages():
        assert visit().status_code == 200, page
        with CaptureQueriesContext(connection) as queries:
            visit()
        figures = {"queries": len(queries), **_milliseconds(visit)}
        report(**{f"{page} {name}": value for name, value in figures.items()})


def pages() -> Iterator[tuple[str, Callable[[], Any]]]:
    from apps.accounts.models import User
    from apps.campus.models import Round
    from apps.review.queue import Queue

    round, board = Round.objects.all()[0], reverse("review:board")
    for name in ("counsellor0", "college0", "office"):
        user = User.objects.get(username=name)
        # An applicant's case has the most to show.
        client, case = _signed_in(user), Queue(user, round).enrolments("todo").exclude(application=None)[0]
        addresses = {
            "review": board,
            "case": reverse("review:case", args=[case.pk], query={"show": "todo"}),
            "search": f"{board}?q=Student+0012",
            "class table": reverse("review:table", query={"school_class": case.school_class_id}),
            "home": reverse("home"),
        }
        for page, address in addresses.items():
            yield f"{user.role}: {page}", partial(client.get, address)
    own = round.enrolments.get(student__user__username="student")
    client, save, typed = _signed_in(own.student.user), reverse("questionnaires:save", args=[own.pk]), count()
    yield "student: autosave", lambda: client.post(save, {"q.yearly_income": next(typed)})


def _signed_in(user: Any) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def _milliseconds(visit: Callable[[], Any]) -> dict[str, float]:
    wall, cpu = [], []
    for _ in range(REPEATS):
        started, cpu_started = time.perf_counter(), time.process_time()
        visit()
        close_old_connections()  # As a server does, and the test client does not.
        wall.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.process_time() - cpu_started))
    return {"cpu": median(cpu), "median": median(wall), "p95": quantiles(wall, n=20, method="inclusive")[-1]}
