"""Each long task through each interface that offers it. `TASK_STUDENTS=2000` chooses other sizes.

Every interface has an installation of its own, so that each meets the same data.
"""

import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import inputs
from benchmarks.speed.inputs import ROUND
from benchmarks.speed.installation import Installation
from benchmarks.speed.interfaces import Server, served
from benchmarks.speed.measuring import heading

SIZES = "2000 25000"
IMPORTS = ("roster", "cards", "committee", "answers", "grades")

# Wall and CPU seconds, by task.
Times = dict[str, tuple[float, float]]


def compare(work: Path) -> None:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    columns = []
    for students in map(int, os.environ.get("TASK_STUDENTS", SIZES).split()):
        campus = inputs.campus(work, students=students)
        for interface in (command, browser, api):
            columns.append(f"{students:,} {interface.__name__}")
            with TemporaryDirectory(dir=work) as folder:
                for task, (wall, cpu) in interface(campus, Path(folder)).items():
                    table[task][columns[-1]] = f"{wall:.1f} ({cpu:.1f})"
    heading("Long tasks, in seconds (and seconds of CPU)")
    for task, cells in {"": dict(zip(columns, columns, strict=True)), **table}.items():
        print(f"  {task:26}" + "".join(f"{cells.get(column, '–'):>16}" for column in columns))


def command(campus: Path, folder: Path) -> Times:
    times: Times = {}
    portal = Installation(folder / "data")

    def run(task: str, *arguments: object) -> None:
        times[task] = portal.command(*arguments)[:2]

    run("Make the database", "migrate", "--skip-checks")
    for kind in IMPORTS:
        run(f"Import {kind}", "import", kind, campus / f"{kind}.csv", "--round", ROUND)
    run("Run", "screen", "--round", ROUND)
    for what in ("behaviour", "results"):
        for suffix in ("csv", "xlsx"):
            run(f"Export {what}, {suffix}", "export", what, "--round", ROUND, "--to", folder / f"a.{suffix}")
    number = _a_student(campus)
    run("A student's copy", "student_copy", number, "--to", folder / "copy.zip")
    run("Erase a student", "erase", number, "--yes")
    run("Back up", "backup", "--to", folder / "backup.zip")
    times["Retention: a round"] = portal.step("purge_round")[:2]
    run("Restore", "restore", "--replace", folder / "backup.zip")
    return times


def browser(campus: Path, folder: Path) -> Times:
    """An import is the upload, its check, and pressing Import at once."""
    times: Times = {}
    portal = Installation(folder)
    with served(portal.environment) as server:
        pages = server.browser
        for kind in IMPORTS:
            with _timed(server, times, f"Import {kind}"):
                pages.post(f"/imports/new/{kind}/", campus / f"{kind}.csv", round_name=ROUND)
                pages.post(pages.url, confirm="")
        round_id = server.api.read("/api/rounds/")["results"][0]["id"]
        with _timed(server, times, "Run"):
            pages.post(f"/screening/{round_id}/start/")
        with _timed(server, times, "Export results, xlsx"):
            pages.get("/review/export/")
        with _timed(server, times, "Activation codes, a class"):
            group = re.findall(r'name="(college|school_class)" value="(\d+)"', pages.get("/campus/codes/"))
            pages.post("/campus/codes/class/", None, **dict(group[:2]))
        portal.step("answer_survey")
        for topic in ("patterns", "segments", "forecast"):
            with _timed(server, times, f"Insight: {topic}"):
                pages.post(f"/insights/rounds/{round_id}/{topic}/start/")
            pages.get(f"/insights/rounds/{round_id}/{topic}/export/")
        number = _a_student(campus)
        [student] = re.findall(r"/privacy/students/\d+/", pages.get(f"/privacy/?q={number}"))
        with _timed(server, times, "A student's copy"):
            pages.post(f"{student}copy/")
        with _timed(server, times, "A new round"):
            pages.post("/campus/rounds/", name="2026-2027")
        with _timed(server, times, "Erase a student"):
            pages.post(student, number=number)
        # A refused button leads to an ordinary page, so count what was really done.
        _require_done(server, jobs=2 * len(IMPORTS) + 5)
    return times


def api(campus: Path, folder: Path) -> Times:
    times: Times = {}
    with served(Installation(folder).environment) as server:
        client = server.api
        for kind in IMPORTS:
            with _timed(server, times, f"Import {kind}"):
                upload = client.send("/api/imports/", campus / f"{kind}.csv", kind=kind, round_name=ROUND)
                client.follow(upload["job"])
                client.follow(client.send(f"/api/imports/{upload['id']}/confirm/")["job"])
        round_id = client.read("/api/rounds/")["results"][0]["id"]
        with _timed(server, times, "Run"):
            client.start_run(round_id)
        with _timed(server, times, "Export results, JSON"):
            page = f"/api/rounds/{round_id}/results/?show=all&page_size=1000"
            while page:
                page = client.read(page)["next"]
        _require_done(server, jobs=2 * len(IMPORTS) + 1)
    return times


@contextmanager
def _timed(server: Server, times: Times, task: str) -> Iterator[None]:
    cpu_before, started = server.cpu_seconds(), time.perf_counter()
    yield
    times[task] = time.perf_counter() - started, server.cpu_seconds() - cpu_before


def _require_done(server: Server, jobs: int) -> None:
    states = [job["state"] for job in server.api.read("/api/jobs/")["results"]]
    if len(states) < jobs or set(states) != {"done"}:
        sys.exit(f"Not every task was carried out. Its jobs ended: {states}")
    if server.api.read("/api/imports/?stage=done")["count"] != len(IMPORTS):
        sys.exit("A file raised a question, and was not imported.")


def _a_student(campus: Path) -> str:
    with (campus / "committee.csv").open(encoding="gbk") as rows:
        return str(re.findall(r"\d{10}", rows.read())[0])
