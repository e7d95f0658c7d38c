"""From an export to every behaviour feature, against pandas for Ma's four and the friend circles."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.installation import installed
from benchmarks.speed.measuring import Cost, call, heading, judge, show


def compare(work: Path) -> None:
    campus = inputs.campus(work)
    heading("From the export to behaviour features")
    theirs = show("pandas, Ma's features and circles", call("with_pandas.features", campus / "cards.csv")[0])
    imported, measured = import_and_measure(work, campus)
    judge("times as fast", theirs.seconds / (imported.seconds + measured.seconds), least=2)


def import_and_measure(work: Path, campus: Path) -> tuple[Cost, Cost]:
    with installed(work, campus) as portal:
        imported = show("AidPortal, import", portal.command("import", "cards", campus / "cards.csv"))
        return imported, show("AidPortal, every feature", portal.step("behaviour"))
