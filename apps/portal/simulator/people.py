"""Colleges, classes, students and staff. Names are placeholders: nobody here is a person."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

MAJORS = {
    "计算机学院": ("软件工程", "网络工程"),
    "经济学院": ("金融学", "国际贸易"),
    "机械学院": ("机械工程", "车辆工程"),
    "文学院": ("汉语言文学", "新闻学"),
    "理学院": ("应用数学", "应用物理"),
    "农学院": ("农学", "园艺"),
    "法学院": ("法学", "知识产权"),
    "外国语学院": ("英语", "日语"),
    "化工学院": ("化学工程", "制药工程"),
    "土木学院": ("土木工程", "工程管理"),
    "管理学院": ("会计学", "工商管理"),
    "电子学院": ("电子信息", "通信工程"),
    "材料学院": ("材料科学", "高分子材料"),
    "教育学院": ("教育学", "学前教育"),
    "艺术学院": ("视觉传达", "音乐学"),
    "环境学院": ("环境工程", "生态学"),
    "生命学院": ("生物科学", "生物技术"),
    "历史学院": ("历史学", "考古学"),
    "电气学院": ("电气工程", "自动化"),
    "建筑学院": ("建筑学", "城乡规划"),
}
YEAR_GROUPS = 4
CLASS_SIZE = 35
CLASSES_PER_COUNSELLOR = 5

LEVEL_NAMES = ("一般困难", "困难", "特别困难")
LEVEL_SHARES = (0.135, 0.085, 0.06)
# The committee sees hardship through noise, so it misses some students and lists others wrongly.
COMMITTEE_NOISE = 0.6


@dataclass(frozen=True)
class SchoolClass:
    college: str
    entry_year: int
    major: str
    name: str


@dataclass(frozen=True, slots=True)
class Student:
    number: str
    name: str
    sex: str
    school_class: SchoolClass


@dataclass(frozen=True)
class StaffMember:
    number: str
    name: str
    role: str
    college: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Campus:
    students: list[Student]
    staff: list[StaffMember]
    # One for each student: the truth, as a standard normal score, and the committee's level (0 is none).
    hardship: NDArray[np.float64]
    levels: NDArray[np.int64]


def make_campus(size: int, year: int, rng: np.random.Generator) -> Campus:
    classes = _classes(size, year)
    sexes = rng.choice(["男", "女"], size).tolist()
    students = [
        make_student(index + 1, sex, classes[index * len(classes) // size]) for index, sex in enumerate(sexes)
    ]
    hardship = rng.standard_normal(size)
    return Campus(students, _staff(classes), hardship, _committee_levels(hardship, rng))


def make_student(serial: int, sex: str, school_class: SchoolClass) -> Student:
    return Student(f"{school_class.entry_year}{serial:06d}", f"学生{serial:04d}", sex, school_class)


def _classes(size: int, year: int) -> list[SchoolClass]:
    count = max(round(size / CLASS_SIZE), min(size, YEAR_GROUPS))
    colleges = list(MAJORS)[: math.ceil(math.sqrt(size) / 8)]
    classes = []
    for index in range(count):
        turn, seniority = divmod(index, YEAR_GROUPS)
        turn, college_index = divmod(turn, len(colleges))
        college, entry_year = colleges[college_index], year - seniority
        serial, major_index = divmod(turn, len(MAJORS[college]))
        major = MAJORS[college][major_index]
        classes.append(
            SchoolClass(college, entry_year, major, f"{major}{entry_year % 100:02d}{serial + 1:02d}班")
        )
    return sorted(classes, key=lambda each: (colleges.index(each.college), each.entry_year, each.name))


def _staff(classes: list[SchoolClass]) -> list[StaffMember]:
    counsellors: list[StaffMember] = []
    college_staff: list[StaffMember] = []
    for college, group in groupby(classes, key=lambda each: each.college):
        names = [each.name for each in group]
        for share in np.array_split(names, max(1, round(len(names) / CLASSES_PER_COUNSELLOR))):
            serial = len(counsellors) + 1
            counsellors.append(
                StaffMember(f"T{serial:04d}", f"辅导员{serial:02d}", "辅导员", college, tuple(share.tolist()))
            )
        serial = len(college_staff) + 1
        college_staff.append(
            StaffMember(f"C{serial:04d}", f"学院老师{serial:02d}", "学院管理员", college, ())
        )
    return counsellors + college_staff


def _committee_levels(hardship: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.int64]:
    impression = hardship + rng.normal(0, COMMITTEE_NOISE, len(hardship))
    shares_at_or_above = np.cumsum(LEVEL_SHARES[::-1])[::-1]
    return np.digitize(impression, np.quantile(impression, 1 - shares_at_or_above))
