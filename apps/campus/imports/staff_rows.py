"""What a staff file says of each person: their role, and the classes or colleges that go with it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from apps.accounts.models import Role, User
from apps.campus.imports.known import CLASS_HEADINGS, COLLEGE, NAME, student_ids
from apps.campus.imports.staff_units import UnitFinder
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


def _role(cell: str) -> str:
    return _ROLES.get(plain(cell), cell)


FIELDS = (
    Field(
        "number",
        _("Staff number"),
        (
            *("工号", "职工号", "教工号", "教职工号", "辅导员工号", "教师工号", "学工号", "人员编号"),
            *("用户名", "账号"),
            *("staff number", "staff id", "staff no", "employee id", "employee number", "username"),
            *("gh", "zgh"),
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
    members, finder = [], UnitFinder(reading)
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
