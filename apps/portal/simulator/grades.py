"""Exam attempts. Grades here are independent of hardship."""

from collections.abc import Iterator
from random import Random

from .academic_year import Calendar
from .people import Campus

HEADINGS = ("学号", "学年学期", "课程名称", "学分", "成绩", "考试性质", "是否作废")

# (course, credit)
MARKED_COURSES = (
    ("高等数学", 5),
    ("大学英语", 3),
    ("专业基础", 4),
    ("专业方向", 3),
    ("程序设计", 2.5),
    ("通识选修", 2),
    ("体育", 1),
)
COURSE_MARKED_IN_WORDS = ("实践", 1)
WORDS = ((90, "优秀"), (80, "良好"), (70, "中等"), (60, "及格"), (0, "不及格"))
PASS_MARK = 60
MISSED_SHARE = 0.01
VOIDED_SHARE = 0.005


def grade_rows(campus: Campus, calendar: Calendar, random: Random) -> Iterator[tuple[object, ...]]:
    yield HEADINGS
    terms = calendar.examined_terms()
    for student in campus.students:
        ability = random.gauss(78, 6)
        for year, half in terms:
            terms_studied = 2 * (year - student.school_class.entry_year) + half
            if terms_studied < 1:
                continue
            for course, credit in (*MARKED_COURSES, COURSE_MARKED_IN_WORDS):
                row = (student.number, f"{year}-{year + 1}-{half}", f"{course}{terms_studied}", credit)
                in_words = (course, credit) == COURSE_MARKED_IN_WORDS
                yield from ((*row, *attempt) for attempt in _attempts(ability, in_words, random))


def _attempts(ability: float, in_words: bool, random: Random) -> Iterator[tuple[int | str, str, str]]:
    score = max(0, min(100, round(random.gauss(ability, 8))))
    if random.random() < VOIDED_SHARE:
        yield 0, "正常考试", "是"
    if random.random() < MISSED_SHARE:
        yield random.choice(("缓考", "缺考")), "正常考试", "否"
        yield score, "补考", "否"
        return
    yield next(word for least, word in WORDS if score >= least) if in_words else score, "正常考试", "否"
    if score < PASS_MARK:
        yield random.randint(55, 75), random.choice(("补考", "重修")), "否"
