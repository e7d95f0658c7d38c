"""What a list file says of each student."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.utils.translation import gettext_noop

from apps.campus.imports.known import NAME, leave_out_repeats, leave_out_stranger
from apps.campus.imports.words import NO, YES, ask_meanings, plain
from apps.campus.models import Student
from apps.campus.models.rounds import DEFAULT_LEVELS
from apps.committee.spellings import NOT_RECOGNISED, is_refusal, recognise
from apps.tables.cleaning import unformatted
from apps.tables.importer import STUDENT_NUMBER, Field
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row


def _year(cell: str) -> str:
    """One spelling for 2024-2025, 2024—2025 and 2024-2025学年."""
    bare = re.sub(r"(?<=\d) ?(学年度?|年度?)$", "", unformatted(cell))
    return re.sub(r"(?<=\d) ?[—–~/至-] ?(?=\d)", "-", bare)[:100]


_LEVEL = (
    *("学校认定等级", "最终认定等级", "认定等级", "困难认定等级", "认定困难等级", "认定级别", "认定档次"),
    *("困难等级", "困难级别", "困难档次", "困难程度", "家庭经济困难等级", "贫困等级", "困难类别", "认定结果"),
    *("等级", "档次", "committee level", "hardship level", "level", "tier"),
)
_RECOGNISED = (
    *("是否认定", "是否困难生", "是否困难", "是否贫困生", "审核结果", "审核状态", "认定结果"),
    *("recognized", "approved"),
)
_YEAR = ("认定学年", "学年", "认定年度", "认定批次", "academic year", "round")
FIELDS = (
    STUDENT_NUMBER,
    NAME,
    Field("level", _("Level"), _LEVEL),
    Field("recognised", _("Whether recognised"), _RECOGNISED),
    Field("year", _("Academic year"), _YEAR, _year),
)
_APPROVED = YES | {
    *("通过", "已通过", "审核通过", "认定通过", "已认定", "同意"),
    *("approved", "recognised", "recognized"),
}


def read_levels(reading: Reading, level_names: Sequence[str], in_round: Collection[str]) -> dict[str, str]:
    """Each student's level by name, or `NOT_RECOGNISED`."""
    rows = _of_members(reading, _of_one_year(reading, list(reading.rows())), in_round)
    _settle_levels(reading, rows, level_names)
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[row["number"]].append(row)
    order = [NOT_RECOGNISED, *level_names]
    return {number: _one_row(reading, own, order)["level"] for number, own in rows_of.items()}


def level_label(name: str) -> Text:
    return _("Not recognised") if name == NOT_RECOGNISED else DEFAULT_LEVELS.get(name, name)


def _of_one_year(reading: Reading, rows: list[Row]) -> list[Row]:
    years = sorted({row["year"] for row in rows if row["year"]}, reverse=True)
    if len(years) == 1:
        _confirm_year(reading, years[0])
    if len(years) < 2:
        return rows
    text = _("The file covers several years. Which rows belong to round %(name)s?")
    choices = {year: year for year in years[:20]} | {"all": _("All of them")}
    year = reading.ask("year", text % {"name": reading.round_name}, choices)
    kept = []
    for row in rows:
        if year in ("all", row["year"]) or not row["year"]:
            kept.append(row)
        else:
            reading.leave_out(row, _("This row is for another year."))
    return kept


def _confirm_year(reading: Reading, year: str) -> None:
    start = re.search(r"20\d\d", year)
    named = re.findall(r"20\d\d", reading.round_name)
    # A lone year, such as 2025, may be either end of 2024-2025.
    if start and named and start[0] not in (named if year == start[0] else named[:1]):
        text = _("The file is for %(year)s, but the round is %(name)s. Check that both are the right ones.")
        choices = {"all": _("Import it into this round all the same")}
        reading.ask("year", text % {"year": year, "name": reading.round_name}, choices)


def _of_members(reading: Reading, rows: list[Row], in_round: Collection[str]) -> list[Row]:
    names = dict(Student.objects.order_by().values_list("number", "name"))
    kept, strangers, misnamed = [], [], []
    for row in rows:
        number = row["number"]
        if number not in names:
            leave_out_stranger(reading, row)
            strangers.append(number)
        elif number not in in_round:
            reason = _("Student %(number)s has left, and is not in this round.")
            reading.leave_out(row, reason % {"number": number})
        else:
            kept.append(row)
            if row["name"] and names[number] and plain(row["name"]) != plain(names[number]):
                misnamed.append(f"{number}: {row['name']} ≠ {names[number]}")
    if strangers:
        reading.count(gettext_noop("Students not on the roster"), len(strangers), strangers)
    if misnamed:
        reading.count(gettext_noop("Names that differ from the roster's"), len(misnamed), misnamed)
    if len(strangers) > len(kept) > 0:
        text = _("Most of the file's students are not on the roster, such as %(number)s.")
        reading.ask("strangers", text % {"number": strangers[0]}, {"skip": _("Import the list without them")})
    return kept


def _settle_levels(reading: Reading, rows: list[Row], level_names: Sequence[str]) -> None:
    choices = {name: level_label(name) for name in (*level_names, NOT_RECOGNISED)}
    words = {row["level"] for row in rows if row["level"]}
    meanings = recognise(words, level_names)
    meanings |= ask_meanings(reading, "level", words - meanings.keys(), choices)
    refusals = _refusals(reading, {row["recognised"] for row in rows if row["recognised"]})
    for row in rows:
        if row["recognised"] in refusals:
            row.values["level"] = NOT_RECOGNISED
        elif row["level"]:
            row.values["level"] = meanings[row["level"]]
    if blank := [row for row in rows if not row["level"]]:
        if blank[0].has("level"):
            text = _("Some rows have no level, such as line %(line)s. What level do those students have?")
            text %= {"line": blank[0].line}
        else:
            text = _(
                "No column of levels was found. Choose that column, or say what level these students have."
            )
        level = reading.ask("level", text, choices)
        for row in blank:
            row.values["level"] = level


def _refusals(reading: Reading, verdicts: set[str]) -> set[str]:
    refusals = {word for word in verdicts if plain(word) in NO or is_refusal(word)}
    approvals = {word for word in verdicts if plain(word) in _APPROVED}
    choices = {"yes": _("Recognised"), "no": _("Not recognised")}
    asked = ask_meanings(reading, "recognised", verdicts - refusals - approvals, choices)
    return refusals | {word for word, answer in asked.items() if answer == "no"}


def _one_row(reading: Reading, rows: list[Row], order: list[str]) -> Row:
    kept = rows[0]
    if any(row["level"] != kept["level"] for row in rows):
        text = _(
            "Some students appear more than once with different levels, such as %(number)s on lines "
            "%(lines)s. Which level counts?"
        )
        text %= {"number": kept["number"], "lines": ", ".join(str(row.line) for row in rows[:5])}
        choices = {
            "highest": _("The highest"),
            "lowest": _("The lowest"),
            "last": _("That of the last row"),
        }
        by_level = sorted(rows, key=lambda row: order.index(row["level"]))
        kept = {"highest": by_level[-1], "lowest": by_level[0], "last": rows[-1]}[
            reading.ask("twice", text, choices)
        ]
    leave_out_repeats(reading, rows, kept)
    return kept
