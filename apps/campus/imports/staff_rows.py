"""What a staff file says of each person: their role, and the classes or colleges that go with it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext_noop

from apps.accounts.models import Role, User
from apps.campus.imports.known import CLASS_HEADINGS, COLLEGE, NAME, student_ids
from apps.campus.imports.units import ClassName, Units
from apps.campus.imports.words import ask_meanings, plain, vocabulary
from apps.tables import cleaning
from apps.tables.importer import Field
from apps.tables.phrases import Phrase
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

_ROLES = vocabulary(
    {
        Role.COUNSELLOR: "辅导员 专职辅导员 兼职辅导员 班主任 counsellor counselor adviser advisor tutor",
        Role.COLLEGE: "学院管理员 院系管理员 院级管理员 学院负责人 学院工作人员 学院老师 "
        "学院资助专员 学院 院系 college college_staff college_admin",
        Role.OFFICE: "资助中心 资助中心管理员 学校管理员 校级管理员 系统管理员 超级管理员 "
        "office office_admin",
    }
)
_SEPARATORS = re.compile(r"[、,，;；|/]")


def _role(cell: str) -> str:
    return _ROLES.get(plain(cell), cell)


FIELDS = (
    Field(
        "number",
        _("Staff number"),
        (
            *(
                "工号",
                "职工号",
                "教工号",
                "教职工号",
                "辅导员工号",
                "教师工号",
                "学工号",
                "人员编号",
                "用户名",
                "账号",
            ),
            *(
                "staff number",
                "staff id",
                "staff no",
                "employee id",
                "employee number",
                "username",
                "gh",
                "zgh",
            ),
        ),
        cleaning.identifier,
        required=True,
    ),
    replace(
        NAME, headings=("辅导员姓名", "教师姓名", "姓名", "辅导员", "name", "staff name", "full name", "xm")
    ),
    Field("role", _("Role"), ("角色", "身份", "岗位", "职务", "role", "position"), _role),
    replace(COLLEGE, clean=cleaning.text(2000)),
    Field(
        "classes",
        _("Classes"),
        ("所带班级", "负责班级", "管理班级", "带班", "classes", *CLASS_HEADINGS),
        cleaning.text(5000),
    ),
)


@dataclass
class Member:
    account: User  # As it is held, or unsaved.
    name: str
    role: str
    classes: set[int] = field(default_factory=set)
    colleges: set[int] = field(default_factory=set)


def read_staff(reading: Reading) -> list[Member]:
    accounts = {user.username.casefold(): user for user in User.objects.exclude(role=Role.STUDENT)}
    students = {*student_ids(), *User.objects.filter(role=Role.STUDENT).values_list("username", flat=True)}
    students = {number.casefold() for number in students}
    rows_of = defaultdict(list)
    for row in _with_roles(reading):
        rows_of[row["number"].casefold()].append(row)
    members, finder = [], _Finder(reading)
    for key, rows in rows_of.items():
        account = accounts.get(key) or User(username=rows[0]["number"], role=Role.COUNSELLOR)
        if reason := _objection(account, rows, is_student=key in students):
            for row in rows:
                reading.leave_out(row, reason % {"number": row["number"]})
            continue
        name = account.name or next((row["name"] for row in rows if row["name"]), "")
        member = Member(account, name, next((row["role"] for row in rows if row["role"]), account.role))
        for row in rows:
            if member.role == Role.COUNSELLOR:
                member.classes |= finder.classes(row)
            elif row["role"] == Role.COLLEGE:
                member.colleges |= finder.colleges(row)
        members.append(member)
    finder.report()
    return members


def _with_roles(reading: Reading) -> list[Row]:
    rows = list(reading.rows())
    odd = [row for row in rows if row["role"] and not isinstance(row["role"], Role)]
    choices = {
        "skip": _("Leave these people out"),
        Role.COUNSELLOR.value: _("Counsellor, who sees their own classes"),
        Role.COLLEGE.value: _("College staff, who see their whole college"),
    }
    meanings = ask_meanings(reading, "role", {row["role"] for row in odd}, choices)
    for row in odd:
        row.values["role"] = meanings[row["role"]]
        if row["role"] == "skip":
            reading.leave_out(row, _("The office chose to leave this role out."))
    return [row for row in rows if row["role"] != "skip"]


def _objection(account: User, rows: list[Row], *, is_student: bool) -> Phrase | None:
    roles = {row["role"] for row in rows} - {None}
    names = {plain(row["name"]) for row in rows if row["name"]}
    if is_student:
        return _("%(number)s is a student's number, so it cannot be a staff account.")
    if account.is_office or Role.OFFICE in roles:
        return _("%(number)s is an office admin. These are made and changed only on the Staff page.")
    if len(roles) > 1 or len(names) > 1:
        return _("The file gives %(number)s more than one name or role.")
    if account.name and names - {plain(account.name)}:
        return _("The account %(number)s has another name. If that is wrong, correct it on the Staff page.")
    return None


class _Finder:
    """Finds the classes and colleges that rows name. It makes none: a misspelt one would hold no student."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._units = reading, Units()
        self._unknown: dict[str, None] = {}

    def colleges(self, row: Row) -> set[int]:
        names, ids = self._college_names(row), self._units.college_ids
        self._unknown |= dict.fromkeys(name for name in names if name not in ids)
        return {ids[name] for name in names if name in ids}

    def classes(self, row: Row) -> set[int]:
        found = (self._school_class(row, name) for name in self._class_names(row["classes"] or ""))
        return {self._units.class_ids[each] for each in found if each}

    def report(self) -> None:
        if self._unknown:
            self._reading.count(
                gettext_noop("Classes and colleges not on the roster"), len(self._unknown), self._unknown
            )
            self._reading.note(
                _(
                    "Nobody is given a class or college that is not on the roster. Correct its name or "
                    "import the roster, then import this file again."
                )
            )

    def _college_names(self, row: Row) -> list[str]:
        cell = row["college"] or ""
        parts = [cell] if self._units.college(cell) in self._units.college_ids else _parts(cell)
        return [self._units.college(part) for part in parts]

    def _class_names(self, cell: str) -> list[str]:
        if self._units.classes_named(cell):
            return [cell]
        return [name for part in _parts(cell) for name in self._run_together(part) or [part]]

    def _run_together(self, text: str) -> list[str]:
        """Classes with only spaces or line breaks between them, though a name may hold spaces too."""
        words, names = text.split(), []
        while words:
            lengths = range(min(len(words), 8), 0, -1)
            length = next((n for n in lengths if self._units.classes_named(" ".join(words[:n]))), 0)
            if not length and text.isascii():
                return []
            names.append(" ".join(words[: length or 1]))
            del words[: length or 1]
        return names

    def _school_class(self, row: Row, name: str) -> ClassName | None:
        namesakes, colleges = self._units.classes_named(name), self._college_names(row)
        own = [each for each in namesakes if each.college in colleges]
        candidates, about = own or namesakes, {"line": row.line, "name": name}
        if not candidates:
            self._unknown[name] = None
            return None
        skip = {"skip": _("Do not give such classes")}
        if len(candidates) > 1:
            text = _(
                "Line %(line)s: several colleges have a class named “%(name)s”. It is best to put the "
                "class's own college in each row."
            )
            self._reading.ask("namesakes", text % about, skip)
            return None
        if colleges and not own and candidates[0].college:
            text = _(
                "Line %(line)s: class “%(name)s” is in %(college)s, which is not the college in that row."
            )
            choices = skip | {"give": _("Give such classes all the same")}
            if (
                self._reading.ask("elsewhere", text % {**about, "college": candidates[0].college}, choices)
                == "skip"
            ):
                return None
        return candidates[0]


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in _SEPARATORS.split(cell) if part.strip()]
