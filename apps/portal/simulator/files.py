"""Writes a whole campus into a folder."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np

from .academic_year import DAY, Calendar
from .answers import agency_rows, answer_rows, applicants, special_groups
from .card_exports import by_card_number, by_student_number, csv_appender
from .grades import grade_rows
from .habits import Holders, make_holders
from .ledger import make_ledger
from .office_tables import card_number_rows, committee_rows, roster_rows, staff_rows, write_csv
from .people import make_campus
from .samples import write_supplementary_list, write_updated_roster

Item = TypeVar("Item")

OVERLAP_DAYS = 3
LATE_EVERY = 25  # One application or agency record in so many comes late, in a sample.


@dataclass(frozen=True)
class SampleFiles:
    """Later files from the same campus, for trying uploads. Each name begins with its kind of import."""

    folder: Path
    cards: Path
    roster: Path
    committee: Path
    answers: Path
    special_groups: Path


@dataclass(frozen=True)
class CampusFiles:
    roster: Path
    staff: Path
    card_numbers: Path
    cards: Path
    grades: Path
    committee: Path
    answers: Path
    special_groups: Path
    round_name: str
    samples: SampleFiles


def write_campus(
    folder: Path,
    students: int = 2000,
    days: int = 365,
    last_day: date | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    year: int | None = None,
) -> CampusFiles:
    """Write the exports of a campus whose card history ends on `last_day`, by default yesterday.

    Its youngest students entered in `year`, by default the academic year of most of that history.
    The same arguments give the same files.
    """
    if students < 1 or days < 1:
        raise ValueError("A campus needs at least one student and one day.")
    rng = np.random.default_rng(seed)
    calendar = Calendar(last_day or date.today() - timedelta(1), days, year)
    campus = make_campus(students, calendar.year, rng)
    holders = make_holders(campus, calendar, rng)

    later = folder / "samples"
    later.mkdir(parents=True, exist_ok=True)
    listed = zip(campus.students, campus.levels.tolist(), strict=True)
    random = Random(f"answers {seed}")
    groups = special_groups(campus, random)
    applying, late = _on_time_and_late(applicants(campus, random))
    members, late_members = _on_time_and_late(list(groups.items()))
    files = CampusFiles(
        roster=write_csv(folder / "roster.csv", roster_rows(campus.students), encoding),
        staff=write_csv(folder / "staff.csv", staff_rows(campus), encoding),
        card_numbers=write_csv(
            folder / "card-numbers.csv", card_number_rows(campus, holders, calendar), encoding
        ),
        cards=folder / "cards.csv",
        grades=write_csv(folder / "grades.csv", grade_rows(campus, calendar, Random(seed)), encoding),
        committee=write_csv(folder / "committee.csv", committee_rows(listed), encoding),
        answers=write_csv(
            folder / "answers.csv", answer_rows(campus, applying, groups, calendar, random), encoding
        ),
        special_groups=write_csv(folder / "special-groups.csv", agency_rows(campus, members), encoding),
        round_name=calendar.round_name,
        samples=SampleFiles(
            folder=later,
            cards=later / "cards-next-two-weeks.csv",
            roster=write_updated_roster(later / "roster-updated.xlsx", campus, calendar, Random(seed)),
            committee=write_supplementary_list(later / "committee-supplement.csv", campus),
            answers=write_csv(
                later / "answers-late.csv", answer_rows(campus, late, groups, calendar, random), "utf-8-sig"
            ),
            special_groups=write_csv(
                later / "special-groups-supplement.csv", agency_rows(campus, late_members), "gbk"
            ),
        ),
    )
    _write_cards(files, holders, calendar, encoding, rng)
    return files


def _on_time_and_late(items: list[Item]) -> tuple[list[Item], list[Item]]:
    on_time = [item for at, item in enumerate(items) if at % LATE_EVERY != 1]
    return on_time, items[1::LATE_EVERY]


def _write_cards(
    files: CampusFiles, holders: Holders, calendar: Calendar, encoding: str, rng: np.random.Generator
) -> None:
    end = calendar.exported_days * DAY
    with csv_appender(files.cards, encoding) as export, csv_appender(files.samples.cards, "gbk") as sample:
        for habits in holders.blocks(len(calendar.dates)):
            rows = make_ledger(habits, calendar, rng)
            export(by_student_number(rows[rows["second"] < end], habits, calendar))
            sample(by_card_number(rows[rows["second"] >= end - OVERLAP_DAYS * DAY], habits, calendar))
