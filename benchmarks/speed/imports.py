"""`aidportal import cards` against pandas, which reads, parses dates and drops duplicates."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.installation import installed
from benchmarks.speed.measuring import Cost, call, heading, judge, show


def compare(work: Path) -> None:
    for students in (inputs.COLLEGE, inputs.STUDENTS):
        _compare_on(work, inputs.campus(work, students=students))


def _compare_on(work: Path, campus: Path) -> None:
    export = campus / "cards.csv"
    for encoding, path, target in (("gbk", export, 2), ("utf-8", inputs.in_utf8(export), 3)):
        heading(f"Importing {inputs.rows_in(path):,} rows in {encoding.upper()}")
        theirs = show("pandas", call("with_pandas.read", path, encoding)[0])
        with installed(work, campus) as portal:
            _judge(show("AidPortal, empty store", portal.command("import", "cards", path)), theirs, target)
            if path == export:
                again = portal.command("import", "cards", path)
                _judge(show("AidPortal, every row already held", again), theirs, target)


def _judge(ours: Cost, theirs: Cost, target: float) -> None:
    judge("times as fast", theirs.seconds / ours.seconds, least=target)
    judge("share of the memory", ours.megabytes / theirs.megabytes, most=1 / 3)
