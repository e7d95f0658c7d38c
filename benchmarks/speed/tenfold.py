"""The same students with ten times the transactions. The export takes 5 GB of disk."""

from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.features import import_and_measure
from benchmarks.speed.measuring import heading, judge

TENFOLD_DAYS = 850


def compare(work: Path) -> None:
    costs = []
    for campus in (inputs.campus(work), inputs.campus(work, TENFOLD_DAYS)):
        heading(f"From {inputs.rows_in(campus / 'cards.csv'):,} rows to behaviour features")
        costs.append(import_and_measure(work, campus))
    for name, usual, large in zip(("import", "features"), *costs, strict=True):
        judge(f"{name}, times as long", large.seconds / usual.seconds, most=12)
        judge(f"{name}, megabytes", large.megabytes, most=3072)
