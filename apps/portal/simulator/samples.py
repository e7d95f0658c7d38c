"""Later tables from the same campus, for trying uploads."""

import math
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from random import Random

import numpy as np
import xlsxwriter

from .academic_year import Calendar
from .office_tables import committee_rows, roster_rows, write_csv
from .people import Campus, Student, make_student

CHANGED_SHARE = 0.005


def write_updated_roster(path: Path, campus: Campus, calendar: Calendar, random: Random) -> Path:
    with xlsxwriter.Workbook(path) as workbook:
        # Left alone, the creation time would make every run's file differ.
        workbook.set_properties({"created": datetime.combine(calendar.last_day, time())})
        sheet = workbook.add_worksheet("学生名册")
        sheet.set_column("A:G", 18)
        sheet.merge_range(
            "A1:G1", f"{calendar.round_name}学年在校学生名册", workbook.add_format({"bold": True})
        )
        for line, row in enumerate(roster_rows(_updated_students(campus, random)), start=1):
            sheet.write_row(line, 0, row)
    return path


def write_supplementary_list(path: Path, campus: Campus) -> Path:
    """The neediest of the students whom the committee missed."""
    missed = [index for index in np.argsort(-campus.hardship) if not campus.levels[index]]
    added = sorted(missed[: _few(campus)])
    return write_csv(path, committee_rows((campus.students[index], 1) for index in added), "utf-8-sig")


def _few(campus: Campus) -> int:
    return math.ceil(CHANGED_SHARE * len(campus.students))


def _updated_students(campus: Campus, random: Random) -> list[Student]:
    """A few leave, as many change class within their year, and as many join."""
    few, size = _few(campus), len(campus.students)
    classes = list(dict.fromkeys(student.school_class for student in campus.students))
    staying = random.sample(campus.students, size - few)
    for index, student in enumerate(staying[:few]):
        own = student.school_class
        others = [each for each in classes if each.entry_year == own.entry_year and each != own]
        staying[index] = replace(student, school_class=random.choice(others or [own]))
    joiners = [make_student(size + 1 + n, random.choice("男女"), random.choice(classes)) for n in range(few)]
    return sorted(staying + joiners, key=lambda student: student.number)
