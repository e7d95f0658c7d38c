"""Families' circumstances, as a survey tool's export of the shipped form and as an agency's list."""

import math
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

from apps.campus.national_ids import is_national_id
from apps.questionnaires.definition import Answers, Kind, Question
from apps.questionnaires.shipped import SHIPPED_FORM

from .academic_year import Calendar
from .office_tables import Row
from .people import Campus, Student

APPLY_IF_LISTED, APPLY_OTHERWISE = 0.85, 0.085
JUNK_SHARE, CONTRADICTORY_SHARE, SKIPPED_SHARE = 0.015, 0.02, 0.04
# Declared means follow the truth only so far.
DECLARATION_NOISE = 0.6
AGENCIES = {
    "lifted_from_poverty": "农业农村部门",
    "subsistence": "民政部门",
    "near_subsistence": "民政部门",
    "extreme_poverty": "民政部门",
    "disabled_parent": "残联",
}
ASKED = [
    question
    for question in SHIPPED_FORM.questions.values()
    if question.kind in (Kind.CHOICE, Kind.MULTIPLE, Kind.NUMBER)
]


def special_groups(campus: Campus, random: Random) -> dict[int, str]:
    """Each member's group, by their place among the students."""
    return {
        index: random.choices(list(AGENCIES), (10, 5, 2, 1, 2))[0]
        for index, hardship in enumerate(campus.hardship.tolist())
        if random.random() < 0.6 * _logistic(3 * (hardship - 1.5))
    }


def applicants(campus: Campus, random: Random) -> list[int]:
    """Most of the listed, and some others, the needier more often."""
    students = enumerate(zip(campus.levels.tolist(), campus.hardship.tolist(), strict=True))
    return [
        index
        for index, (level, hardship) in students
        if random.random() < (APPLY_IF_LISTED if level else 2.4 * APPLY_OTHERWISE * _logistic(hardship))
    ]


def agency_rows(campus: Campus, groups: Iterable[tuple[int, str]]) -> Iterator[Row]:
    yield "学号", "姓名", "特殊群体类型", "数据来源"
    for index, group in groups:
        student = campus.students[index]
        yield (
            student.number,
            student.name,
            _cell(SHIPPED_FORM.questions["special_groups"], group),
            AGENCIES[group],
        )


def answer_rows(
    campus: Campus, applying: Iterable[int], groups: dict[int, str], calendar: Calendar, random: Random
) -> Iterator[Row]:
    headings = (f"{place}、{question.label.zh}" for place, question in enumerate(ASKED, start=2))
    yield "序号", "提交答卷时间", "所用时间", "来源", "1、您的学号", *headings, f"{len(ASKED) + 2}、身份证号"
    moment = datetime.combine(calendar.last_day - timedelta(14), time(8))
    for serial, index in enumerate(applying, start=1):
        student, is_junk = campus.students[index], random.random() < JUNK_SHARE
        answers = _junk(random) if is_junk else _declared(campus.hardship[index], groups.get(index), random)
        answers["sex"] = "male" if student.sex == "男" else "female"
        moment += timedelta(seconds=random.randint(1, 200))
        seconds = random.randint(20, 50) if is_junk else random.randint(180, 900)
        cells = (
            _cell(question, answers.get(question.key)) if question.is_asked(answers) else "(跳过)"
            for question in ASKED
        )
        yield (
            serial,
            f"{moment:%Y/%m/%d %H:%M:%S}",
            f"{seconds}秒",
            "微信",
            student.number,
            *cells,
            _national_id(student, index),
        )


def _national_id(student: Student, index: int) -> str:
    """It passes the checksum and fits the student's sex, but no place has the code 999999."""
    serial, day = divmod(index, 365)
    born = date(student.school_class.entry_year - 18, 1, 1) + timedelta(day)
    body = f"999999{born:%Y%m%d}{2 * serial + (student.sex == '男'):03}"
    return next(body + check for check in "0123456789X" if is_national_id(body + check))


def _declared(hardship: float, group: str | None, random: Random) -> Answers:
    poor = float(hardship) + random.gauss(0, DECLARATION_NOISE)

    def chance(base: float, slope: float = 0.7) -> bool:
        return random.random() < _logistic(base + slope * poor)

    def yes(base: float, slope: float = 0.7) -> str:
        return "yes" if chance(base, slope) else "no"

    def amount(median: float, slope: float, spread: float, step: int) -> int:
        return step * max(1, round(median * math.exp(slope * poor + random.gauss(0, spread)) / step))

    is_rural, has_both = chance(0, 1), not chance(-2.4)
    children = {
        "children_preschool": int(chance(-3, 0.3)),
        "children_compulsory": int(chance(-1.5, 0.4)),
        "children_high_school": int(chance(-2, 0.4)),
        "children_university": 1 + chance(-2.2, 0.5),
    }
    parents, elderly = 1 + has_both, chance(-0.6, 0.4) + chance(-1.2, 0.4)
    size, idle = parents + sum(children.values()) + random.randint(0, elderly), int(chance(-2.2))
    answers: Answers = {
        **children,
        "household_type": "rural" if is_rural else "urban",
        "family_size": size,
        "family_type": "both_parents" if has_both else random.choice(("divorced", "single_parent")),
        "region": random.choice(("west", "central") if chance(0, 0.4) else ("east", "central", "northeast")),
        "home_town": random.choice(
            ("village", "village", "town") if is_rural else ("county", "city", "capital")
        ),
        "earners": parents - idle,
        "elderly_supported": elderly,
        "parents_health": random.choice(("chronic", "chronic", "serious", "disabled"))
        if chance(-1.6)
        else "good",
        "yearly_income": amount(17_000 * size, -0.55, 0.35, 1000),
        "monthly_allowance": amount(1500, -0.2, 0.18, 100),
        "housing_area": amount(100, -0.1, 0.3, 5),
        "farming": yes(0.4 if is_rural else -4),
        "special_groups": [group] if group and random.random() < 0.85 else None,
        "disaster": yes(-3.4),
        "accident": yes(-3),
        "unable_to_work": int(chance(-2)),
        "unemployed": idle,
        "in_debt": yes(-1.2),
        "debt": amount(30_000, 0.2, 0.8, 1000),
    }
    if random.random() < CONTRADICTORY_SHARE:
        answers |= random.choice(({"earners": size + 2}, {"yearly_income": random.randint(2, 9)}))
    return {
        key: answer
        for key, answer in answers.items()
        if SHIPPED_FORM.questions[key].required or random.random() > SKIPPED_SHARE
    }


def _junk(random: Random) -> Answers:
    def anything(question: Question) -> Any:
        if question.options:
            return random.choice(question.options).key
        return random.randint(1, 9) * (1 if question.whole else random.choice((10, 100)))

    return {question.key: anything(question) for question in ASKED}


def _cell(question: Question, answer: Any) -> object:
    if answer is None:
        return "(空)"
    keys = answer if isinstance(answer, list) else [answer]
    return "┋".join(each.label.zh for each in question.options if each.key in keys) or answer


def _logistic(score: float) -> float:
    return 1 / (1 + math.exp(-score))
