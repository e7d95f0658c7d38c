"""Simulated exports, written once into the work folder."""

import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path

from benchmarks.speed.measuring import measure

COLLEGE, STUDENTS = 2_000, 25_000
LAST_DAY = date(2025, 12, 21)
ROUND = "2025-2026"
# About 8.16 million rows, as in the MD-KNN paper's semester.
USUAL_DAYS = 70


def campus(work: Path, days: int = USUAL_DAYS, students: int = STUDENTS) -> Path:
    """The folder of a campus's exports, in GBK."""

    def simulate(folder: Path) -> None:
        options = ["--students", students, "--days", days, "--last-day", LAST_DAY, "--encoding", "gbk"]
        measure("-m", "aidportal", "simulate", folder, *options)

    return once(work / f"campus-{students}-{days}", simulate)


def in_utf8(export: Path) -> Path:
    def recode(path: Path) -> None:
        with export.open(encoding="gbk") as source, path.open("w", encoding="utf-8") as target:
            shutil.copyfileobj(source, target)

    return once(export.with_stem(f"{export.stem}-utf8"), recode)


def once(path: Path, write: Callable[[Path], None]) -> Path:
    """An input gets its name only when it is whole, so an interrupted run leaves none half written."""
    if not path.exists():
        unfinished = path.with_name(f"unfinished-{path.name}")
        shutil.rmtree(unfinished, ignore_errors=True)
        write(unfinished)
        unfinished.rename(path)
    return path


def rows_in(export: Path) -> int:
    with export.open("rb") as stream:
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1024**2), b"")) - 1
