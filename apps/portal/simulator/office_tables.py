"""The small tables that an office keeps, as rows under their headings."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .academic_year import Calendar
from .habits import Holders
from .people import LEVEL_NAMES, Campus, Student

Row = Sequence[object]


def write_csv(path: Path, rows: Iterable[Row], encoding: str) -> Path:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def roster_rows(students: Iterable[Student]) -> Iterator[Row]:
    yield "学号", "姓名", "性别", "学院", "专业", "班级", "年级"
    for student in students:
        group = student.school_class
        yield (
            student.number,
            student.name,
            student.sex,
            group.college,
            group.major,
            group.name,
            group.entry_year,
        )


def staff_rows(campus: Campus) -> Iterator[Row]:
    yield "工号", "姓名", "角色", "学院", "班级"
    for member in campus.staff:
        yield member.number, member.name, member.role, member.college, "、".join(member.classes)


def card_number_rows(campus: Campus, holders: Holders, calendar: Calendar) -> Iterator[Row]:
    yield "学号", "卡号"
    students = holders.habits.head(len(campus.students))
    replaced = students[students["card_lost_on"] < len(calendar.dates)]
    yield from zip(students["number"], students["card"], strict=True)
    yield from zip(replaced["number"], replaced["second_card"], strict=True)


def committee_rows(listed: Iterable[tuple[Student, int]]) -> Iterator[Row]:
    yield "学号", "姓名", "认定等级"
    for student, level in listed:
        if level:
            yield student.number, student.name, LEVEL_NAMES[level - 1]
