"""The same students with ten times the transactions. The export takes 5 GB of disk."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.features import import_and_measure
from benchmarks.speed.measuring import heading, judge


def compare(work: Path) -> None:
    campus = inputs.campus(work)
    usual = campus / "cards.csv"
    costs = []
    for export in (usual, inputs.once(campus / "cards-tenfold.csv", lambda path: _repeat(usual, path))):
        heading(f"From {inputs.rows_in(export):,} rows to behaviour features")
        costs.append(import_and_measure(work, export))
    for name, small, large in zip(("import", "features"), *costs, strict=True):
        judge(f"{name}, times as long", large.seconds / small.seconds, most=12)
        judge(f"{name}, megabytes", large.megabytes, most=3072)


def _repeat(export: Path, path: Path) -> None:
    """The same weeks in each of ten years."""
    last = inputs.LAST_DAY.year
    with export.open("rb") as source, path.open("wb") as target:
        target.write(source.readline())
        start = source.tell()
        for year in range(last - 9, last + 1):
            source.seek(start)
            while rows := source.read(1024**2) + source.readline():
                target.write(rows.replace(b",%d-" % last, b",%d-" % year))
