"""A whole screening run, with cards and questionnaires, against the time that pandas takes to import."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.installation import installed
from benchmarks.speed.measuring import call, heading, judge, show


def compare(work: Path) -> None:
    campus = inputs.campus(work)
    heading(f"Screening {inputs.STUDENTS:,} students, features ready")
    theirs = show("pandas, import", call("with_pandas.read", campus / "cards.csv")[0])
    with installed(work, campus) as portal:
        portal.command("import", "cards", campus / "cards.csv")
        for kind in ("committee", "answers"):
            portal.command("import", kind, campus / f"{kind}.csv", "--round", inputs.ROUND)
        ours = show("AidPortal, run", portal.step("screening"))
    judge("times as long", ours.seconds / theirs.seconds, most=3)
