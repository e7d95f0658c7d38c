"""Adding the next export to a year of cards, against importing the year. The exports take 5 GB of disk."""

from datetime import timedelta
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.installation import installed
from benchmarks.speed.measuring import heading, judge, show

WEEK = 7


def compare(work: Path) -> None:
    campus = inputs.campus(work, 365 + WEEK)
    parts = inputs.once(campus / "parts", lambda folder: _split(campus / "cards.csv", folder))
    export = ("export", "behaviour", "--to", work / "behaviour.csv")
    heading(f"Adding a week to a year of {inputs.rows_in(parts / 'year.csv'):,} rows")
    with installed(work, campus) as portal:
        year = show("importing the year", portal.command("import", "cards", parts / "year.csv"))
        show("exporting behaviour, the first time", portal.command(*export))
        week = show("importing the week", portal.command("import", "cards", parts / "week.csv"))
        refresh = show("exporting behaviour again", portal.command(*export))
        show("every feature, as a run measures them", portal.step("behaviour"))
    judge("share of the year's time", (week.seconds + refresh.seconds) / year.seconds, most=0.1)


def _split(export: Path, folder: Path) -> None:
    folder.mkdir()
    last_of_year = str(inputs.LAST_DAY - timedelta(WEEK)).encode()
    with (
        export.open("rb") as rows,
        (folder / "year.csv").open("wb") as year,
        (folder / "week.csv").open("wb") as week,
    ):
        headings = next(rows)
        year.write(headings)
        week.write(headings)
        for row in rows:
            (week if row.split(b",", 2)[1][:10] > last_of_year else year).write(row)
