"""From an export to every behaviour feature, against pandas for Ma's four and the friend circles."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.installation import installed
from benchmarks.speed.measuring import Cost, call, heading, judge, show


def compare(work: Path) -> None:
    for students in (inputs.COLLEGE, inputs.STUDENTS):
        export = inputs.campus(work, students=students) / "cards.csv"
        heading(f"From {inputs.rows_in(export):,} rows to behaviour features")
        theirs = show("pandas, Ma's features and circles", call("with_pandas.features", export)[0])
        imported, measured = import_and_measure(work, export)
        judge("times as fast", theirs.seconds / (imported.seconds + measured.seconds), least=2)


def import_and_measure(work: Path, export: Path) -> tuple[Cost, Cost]:
    with installed(work, export.parent) as portal:
        imported = show("AidPortal, import", portal.command("import", "cards", export))
        return imported, show("AidPortal, every feature", portal.step("behaviour"))
