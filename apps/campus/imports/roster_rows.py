"""What a roster file says of each student. An odd detail never costs a student their place on it."""

import re
from collections import defaultdict
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.campus.imports.known import CLASS_HEADINGS, COLLEGE, NAME, NATIONAL_ID, leave_out_repeats
from apps.campus.imports.words import NO, YES, ask_meanings, plain, vocabulary
from apps.campus.models import Sex, Status
from apps.tables.cleaning import quoted, unformatted
from apps.tables.importer import STUDENT_NUMBER, Field
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

# Only the details that the file gives, by field.
Details = dict[str, Any]

_SEXES = vocabulary({Sex.FEMALE: "女 女性 女生 f female woman", Sex.MALE: "男 男性 男生 m male man"})
# Whether a suspended student (休学, 保留学籍) is still the office's concern is for the office to say.
_STATUSES = vocabulary(
    {
        Status.ENROLLED: "在读 在校 在籍 在学 在册 正常 注册 已注册 注册学籍 有学籍 复学 延期 "
        "延期毕业 延毕 留级 enrolled active current registered studying",
        Status.LEFT: "毕业 已毕业 结业 肄业 退学 已退学 开除 开除学籍 转出 离校 已离校 注销 "
        "注销学籍 取消学籍 不在籍 无学籍 死亡 left graduated withdrawn expelled dropped_out deceased",
    }
)
_YES_IS_ENROLLED = ("是否在籍", "是否在读", "是否在校", "enrolled", "active")
_YEAR = re.compile(
    r"(?P<full>(19|20)\d\d)(\d\d|\d{4})?(\D.*)?|(?P<short>\d\d)(级.*)?|\D*(\d\d?\D+){1,2}(?P<last>\d{4})(\s.*)?"
    r"|[a-z]+\W*(?P<named>\d{4})",
    re.IGNORECASE,
)
_EARLIEST_YEAR = 1980


def entry_year(cell: str) -> int | str:
    """The year, or the cell as it was. “2025届” and “Class of 2025” name the year of leaving."""
    found = _YEAR.fullmatch(unformatted(cell))
    if not found or "届" in cell:
        return cell
    year = int(found["full"] or found["last"] or found["named"] or f"20{found['short']}")
    return year if _EARLIEST_YEAR <= year <= 2099 else cell


def _sex(cell: str) -> str:
    return _SEXES.get(plain(cell), cell)


def _status(cell: str) -> str:
    return _STATUSES.get(plain(cell), cell)


FIELDS = (
    STUDENT_NUMBER,
    NAME,
    Field("sex", _("Sex"), ("性别", "sex", "gender", "xb"), _sex),
    COLLEGE,
    Field("major", _("Major"), ("专业", "专业名称", "所学专业", "major", "programme", "program", "zymc")),
    Field("class", _("Class"), CLASS_HEADINGS),
    Field(
        "entry_year",
        _("Year of entry"),
        (
            *("入学年份", "入学年级", "入学年度", "年级", "所在年级", "当前所在级", "入学年月"),
            *("入学日期", "入学时间"),
            *("year of entry", "entry year", "intake", "cohort", "admission year", "enrolment year"),
            *("enrollment year", "entry date", "admission date", "year", "nj"),
        ),
        entry_year,
    ),
    Field(
        "status",
        _("Status"),
        ("学籍状态", "学生状态", "在校状态", "当前状态", "状态", "status", *_YES_IS_ENROLLED),
        _status,
    ),
    NATIONAL_ID,
)


def read_students(reading: Reading) -> dict[str, Details]:
    rows = list(reading.rows())
    _settle_statuses(reading, rows)
    _drop_odd_years(reading, rows)
    _digest_national_ids(reading, rows)
    odd_sexes = _drop("sex", [row for row in rows if row["sex"] and not isinstance(row["sex"], Sex)])
    if odd_sexes:
        reading.count(
            gettext_noop("Values of sex that are not understood, and not used"),
            len(odd_sexes),
            dict.fromkeys(odd_sexes),
        )
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[row["number"]].append(row)
    return {number: _merged(reading, own) if own[1:] else _given(own[0]) for number, own in rows_of.items()}


def _given(row: Row) -> Details:
    return {key: value for key, value in row.values.items() if value is not None and key != "number"}


def _drop(key: str, rows: list[Row]) -> list[str]:
    dropped = [row[key] for row in rows]
    for row in rows:
        row.values[key] = None
    return dropped


def _settle_statuses(reading: Reading, rows: list[Row]) -> None:
    odd = [row for row in rows if row["status"] and not isinstance(row["status"], Status)]
    for row in odd:
        word = plain(row["status"])
        if plain(row.layout.heading("status")) in _YES_IS_ENROLLED and word in YES | NO:
            row.values["status"] = Status.ENROLLED if word in YES else Status.LEFT
    odd = [row for row in odd if not isinstance(row["status"], Status)]
    meanings = ask_meanings(reading, "status", {row["status"] for row in odd}, dict(Status.choices))
    for row in odd:
        row.values["status"] = Status(meanings[row["status"]])


def _drop_odd_years(reading: Reading, rows: list[Row]) -> None:
    latest = timezone.localdate().year + 1
    odd = [row for row in rows if isinstance(row["entry_year"], str) or (row["entry_year"] or 0) > latest]
    if not odd:
        return
    values = [str(value) for value in _drop("entry_year", odd)]
    reading.count(
        gettext_noop("Years of entry that are not understood, and not used"), len(odd), dict.fromkeys(values)
    )
    if len(odd) > len(rows) / 10:
        text = _("Line %(line)s: “%(value)s” is not a year of entry, such as 2021 or 21级.")
        choices = {"skip": _("Import such students without their year")}
        reading.ask("years", text % {"line": odd[0].line, **quoted(values[0])}, choices)


def _digest_national_ids(reading: Reading, rows: list[Row]) -> None:
    given = [row for row in rows if row["national_id"]]
    for row in given:
        row.values["national_id"] = row["national_id"].digest or None
    if odd := [row["number"] for row in given if not row["national_id"]]:
        reading.count(gettext_noop("National IDs that are not valid, and not used"), len(odd), odd)


def _merged(reading: Reading, rows: list[Row]) -> Details:
    """One student's several rows. They may complete each other; where they disagree, the office chooses."""
    given = [_given(row) for row in rows]
    merged = {key: value for details in reversed(given) for key, value in details.items()}
    disputed = {key for each in given for key in each if plain(str(each[key])) != plain(str(merged[key]))}
    kept = rows[0]
    if disputed:
        text = _(
            "Some students appear more than once with different details, such as %(number)s on lines "
            "%(lines)s. Which details should be used?"
        )
        text %= {"number": kept["number"], "lines": ", ".join(str(row.line) for row in rows[:5])}
        choices = {
            "agreed": _("Only those on which the rows agree"),
            "first": _("Those of the first row"),
            "last": _("Those of the last row"),
        }
        answer = reading.ask("twice", text, choices)
        if "college" in disputed:
            disputed.add("class")
        merged = {key: value for key, value in merged.items() if key not in disputed}
        if answer != "agreed":
            kept = rows[0 if answer == "first" else -1]
            merged |= _given(kept)
    leave_out_repeats(reading, rows, kept)
    return merged
