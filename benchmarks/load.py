"""Students save and submit at the same moment, through a real server, while a run and a backup go on.

    python benchmarks/load.py [--database postgres://...] [--applicants 300] [--students 5000]

Each consents, saves eight answers one at a time with no pause, and submits. It fails on any error, or if an
acknowledged answer is not stored. The PostgreSQL database must be empty; without one, SQLite is used.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import django

AIDPORTAL = [sys.executable, "-m", "aidportal"]
CSRF = "a" * 32
# As long as the proxy in docs/deploying.md waits.
PATIENCE_SECONDS = 300


@dataclass
class Applicant:
    enrolment: int
    session: str
    acknowledged: dict[str, str] = field(default_factory=dict)
    waits: list[float] = field(default_factory=list)
    error: str = ""

    def apply(self, address: str, together: threading.Barrier) -> None:
        answers = {
            "national_id": "11010519491231002X",
            "phone": f"138{self.enrolment:08}",
            "household_type": "rural",
            "family_size": "4",
            "family_type": "both_parents",
            "address": f"{self.enrolment} Mill Lane",
            "yearly_income": str(20_000 + self.enrolment),
            "monthly_allowance": "800",
        }
        together.wait()
        try:
            with closing(HTTPConnection(address, timeout=PATIENCE_SECONDS)) as connection:
                self._ask(connection, "consent", {"agree": "on", "cards": "allow"}, expect=302)
                self._ask(connection, "fill")
                for key, value in answers.items():
                    self._ask(connection, "save", {f"q.{key}": value})
                    self.acknowledged[key] = value
                [revision] = re.findall(r'name="revision" value="(\d+)"', self._ask(connection, "submit"))
                self._ask(connection, "submit", {"truthful": "on", "revision": revision}, expect=302)
        except (OSError, ValueError) as error:
            self.error = repr(error)

    def _ask(
        self, connection: HTTPConnection, page: str, form: dict[str, str] | None = None, expect: int = 200
    ) -> str:
        headers = {
            "Cookie": f"sessionid={self.session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        started = time.perf_counter()
        path = f"/applications/{self.enrolment}/{page}/"
        connection.request("POST" if form else "GET", path, urlencode(form or {}), headers)
        response = connection.getresponse()
        text = response.read().decode()
        self.waits.append(time.perf_counter() - started)
        if response.status != expect:
            raise ValueError(f"{page} answered {response.status}")
        return text


def prepare(folder: Path, students: int, applicants: int) -> list[Applicant]:
    from django.core.management import call_command
    from django.db import transaction
    from django.test import Client

    from apps.accounts.models import User
    from apps.campus.models import Round
    from apps.campus.students import account_for
    from apps.portal.backup.schema import holds_data
    from apps.portal.simulator import write_campus
    from apps.questionnaires.versions import open_applications
    from apps.tables.services import import_file

    if holds_data():
        sys.exit("The database is not empty.")
    call_command("migrate", verbosity=0)
    operator, files = User.operator(), write_campus(folder, students, days=60)
    for kind in ("roster", "card-numbers", "cards", "committee"):
        import_file(operator, kind, getattr(files, kind.replace("-", "_")), round_name=files.round_name)
    round = Round.objects.get()
    open_applications(operator, round)
    signed_in = []
    with transaction.atomic():
        for enrolment in round.enrolments.current().order_by("pk")[:applicants]:
            client = Client()
            user = account_for(operator, enrolment.student)
            client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
            signed_in.append(Applicant(enrolment.pk, client.cookies["sessionid"].value))
    return signed_in


@contextmanager
def server() -> Iterator[str]:
    with subprocess.Popen([*AIDPORTAL, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield re.findall(r"127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()
            process.communicate()


def rush(address: str, applicants: list[Applicant], backup: Path) -> tuple[float, list[str]]:
    """How long the students took, and what went wrong beside them. One run follows another throughout."""
    from apps.accounts.models import User
    from apps.campus.models import Round
    from apps.jobs.models import ACTIVE, Job, State
    from apps.screening.services import start_run

    round, runs = Round.objects.get(), Job.objects.filter(kind="screen")
    start_run(User.operator(), round)
    while runs.filter(state=State.QUEUED).exists():
        time.sleep(0.05)
    together, started = threading.Barrier(len(applicants)), time.perf_counter()
    with ThreadPoolExecutor(len(applicants)) as browsers:
        applying = [browsers.submit(each.apply, address, together) for each in applicants]
        backing_up = subprocess.Popen([*AIDPORTAL, "backup", "--to", str(backup)])
        while not all(each.done() for each in applying):
            if not runs.filter(state__in=ACTIVE).exists():
                start_run(User.operator(), round)
            time.sleep(0.25)
    seconds = time.perf_counter() - started
    print(f"Runs published meanwhile: {round.runs.count()}. Backup ended: {backing_up.poll() is not None}.")
    while runs.filter(state__in=ACTIVE).exists():
        time.sleep(0.25)
    problems = [f"a run ended {job.state}" for job in runs.exclude(state=State.DONE)]
    return seconds, problems + (["the backup failed"] if backing_up.wait() else [])


def losses(applicants: list[Applicant]) -> Iterator[str]:
    from apps.accounts.models import AuditEntry
    from apps.questionnaires.applying.reading import as_draft
    from apps.questionnaires.models import Application

    stored = {each.enrolment_id: each for each in Application.objects.all()}
    entries = AuditEntry.objects.filter(action="Submitted an application")
    submissions = Counter(entries.values_list("subject_id", flat=True))
    for applicant in applicants:
        held = stored.get(applicant.enrolment)
        typed = (held.draft or as_draft(held.version.form, held.answers)) if held else {}
        for key, value in applicant.acknowledged.items():
            if typed.get(f"q.{key}") != [value]:
                yield f"an acknowledged {key} is not stored"
        if applicant.error:
            yield applicant.error
        elif not (held and held.is_counted) or submissions[str(applicant.enrolment)] != 1:
            yield "an application is not submitted exactly once"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--database", default="", metavar="URL")
    parser.add_argument("--applicants", type=int, default=300)
    parser.add_argument("--students", type=int, default=5000, help="the size of the campus being screened")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ.update(AIDPORTAL_DATA=f"{folder}/data", DATABASE_URL=options.database)
        os.environ.update(DJANGO_SETTINGS_MODULE="aidportal.settings", REDIS_URL="", AIDPORTAL_URL="")
        django.setup()
        applicants = prepare(Path(folder, "campus"), options.students, options.applicants)
        with server() as address:
            seconds, problems = rush(address, applicants, Path(folder, "backup.zip"))
        problems += losses(applicants)
    waits = [wait for each in applicants for wait in each.waits]
    cuts, usage = quantiles(waits, n=20), resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(waits):,} requests in {seconds:.0f} s, {len(waits) / seconds:.0f} a second.")
    print(f"Wait: median {cuts[9]:.1f} s, 95th percentile {cuts[18]:.1f} s, longest {max(waits):.1f} s.")
    print(f"CPU of the server, worker and backup: {usage.ru_utime + usage.ru_stime:.0f} s.")
    print(f"Answers acknowledged: {sum(len(each.acknowledged) for each in applicants):,}.")
    if problems:
        sys.exit("\n".join(f"{count} × {problem}" for problem, count in Counter(problems).items()))
    print("No error, and every acknowledged answer is stored.")


if __name__ == "__main__":
    main()
