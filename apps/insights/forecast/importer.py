"""Study measures: any numbers that the office holds by student and term, such as attendance."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.imports.known import CLASS_HEADINGS, COLLEGE, NAME, leave_out_stranger, student_ids
from apps.campus.imports.words import plain
from apps.grades import cleaning as grades
from apps.grades.columns import FIELDS
from apps.insights.models import Outlook, Report, StudyMeasures, Topic
from apps.tables import cleaning
from apps.tables.importer import STUDENT_NUMBER, Field, Importer
from apps.tables.marks import respelt_numbers
from apps.tables.models import Import, Stage
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

# By student number, term and measure.
Plan = dict[str, dict[str, dict[str, float]]]

MOST_MEASURES = 20
LARGEST = 10**7  # Larger numbers are dates and IDs.
# Numbers that say who a student is or when, and nothing of how they study.
_UNIT = re.compile("[次天本册节个]$")  # Only those of counts: a column may mix hours with minutes.
_NOT_A_MEASURE = re.compile(
    "序号|编号|年级|性别|民族|身份证|证件|电话|手机|卡号|出生|代码|日期|"
    r"sex|gender|ethnic|phone|national id|birth|year of entry|(?<![a-z])date(?![a-z])|^(id|no\.?|#|index)$",
    re.IGNORECASE,
)


class MeasuresImporter(Importer[Plan]):
    title = _("Study measures")
    description = _(
        "A row for each student and term, with numbers such as attendance or work handed in. "
        "They help the grade forecast, and never enter the need estimate."
    )
    symbol = "trending-up"
    position = 65
    undone_in_order = False
    related_pages = {"insights:forecast": _("Grade forecast")}
    fields = (
        STUDENT_NUMBER,
        *(each for each in FIELDS if each.key in ("year", "term")),
        NAME,
        COLLEGE,
        Field("class", _("Class"), CLASS_HEADINGS),
    )

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        return [*super().missing(fields, found), *([] if {"year", "term"}.intersection(found) else ["term"])]

    def known_numbers(self) -> Collection[str]:
        return student_ids()

    def prepare(self, reading: Reading) -> Plan:
        rows = [(row, row.others) for row in reading.rows()]
        if not rows:
            return {}
        columns: dict[str, Counter[str]] = defaultdict(Counter)
        for _row, cells in rows:
            for heading, cell in cells.items():
                columns[heading][cell] += bool(cell)
        names = _names(reading, _measures(columns))
        respelt = respelt_numbers(reading, {heading: columns[heading] for heading in names})
        percentages = {
            heading for heading in names if any(cell.endswith(("%", "％")) for cell in columns[heading])
        }
        number, term_of = cache(_number), cache(_term)
        plan: Plan = defaultdict(dict)
        for row, cells in rows:
            if row["number"] not in reading.known_numbers:
                leave_out_stranger(reading, row)
                continue
            try:
                term = term_of(row["year"], row["term"])
                values = {
                    names[heading]: number(respelt[heading].get(cell, cell), heading in percentages)
                    for heading, cell in cells.items()
                    if cell and heading in names
                }
            except cleaning.Unreadable as error:
                reading.reject(row.layout, row.line, error)
                continue
            held = plan[row["number"]].setdefault(term, {})
            if any(held.get(name, value) != value for name, value in values.items()):
                reading.leave_out(row, _("An earlier row gives this student other figures for this term."))
            else:
                held |= values
        _summarise(reading, plan, list(dict.fromkeys(names.values())), sorted(columns.keys() - names.keys()))
        return plan

    def commit(self, actor: User, upload: Import, plan: Plan) -> list[str]:
        """Returns the measures' names."""
        ids = student_ids()
        rows = (
            StudyMeasures(upload_id=upload.pk, student_id=ids[number], terms=terms)
            for number, terms in plan.items()
            if number in ids
        )
        StudyMeasures.objects.bulk_create(rows, batch_size=1000)
        return sorted({name for terms in plan.values() for values in terms.values() for name in values})

    def undo(self, actor: User, upload: Import) -> None:
        StudyMeasures.objects.filter(upload=upload).delete()
        # A forecast's reasons quote the measures.
        Report.objects.filter(topic=Topic.FORECAST).delete()
        Outlook.objects.all().delete()


def _measures(columns: Mapping[str, Counter[str]]) -> list[str]:
    """The columns that mostly hold numbers."""
    names = [
        name
        for name, cells in columns.items()
        if not _NOT_A_MEASURE.search(name)
        and 2 * sum(count for cell, count in cells.items() if _is_number(cell)) > cells.total()
    ]
    if not names:
        raise Refusal(
            _("This file has no column of numbers, such as attendance, besides the student and term.")
        )
    if len(names) > MOST_MEASURES:
        message = _("This file has %(count)s measures. Keep the %(most)s that matter most.")
        raise Refusal(message % {"count": len(names), "most": MOST_MEASURES})
    return names


def _names(reading: Reading, headings: list[str]) -> dict[str, str]:
    """Each heading's measure, spelt as in the first file that had it: the forecast joins terms by name."""
    earlier = Import.objects.filter(kind=reading.upload.kind, stage=Stage.DONE).values_list(
        "receipt", flat=True
    )
    spellings = {plain(name): name for names in earlier for name in names or ()}
    return {heading: spellings.setdefault(plain(heading), heading) for heading in headings}


def _summarise(reading: Reading, plan: Plan, measures: list[str], ignored: list[str]) -> None:
    terms = sorted({term for own in plan.values() for term in own})
    reading.count(gettext_noop("Students"), len(plan))
    reading.count(gettext_noop("Terms"), len(terms), terms)
    reading.count(gettext_noop("Study measures"), len(measures), measures)
    reading.count(gettext_noop("Columns that are not measures"), len(ignored), ignored)
    reading.note(_("The forecast uses a measure once it is held for both of the last two graded terms."))


def _term(year_cell: str | None, term_cell: str | None) -> str:
    if term := grades.term(year_cell, term_cell):
        return term
    raise cleaning.Unreadable(_("This row has no term."))


def _number(cell: str, among_percentages: bool = False) -> float:
    """95% is 0.95, which is also what a spreadsheet holds for it."""
    digits = _UNIT.sub("", cleaning.narrow(cell))
    value = cleaning.decimal(digits.removesuffix("%"))
    if digits.endswith("%"):
        return float(value / 100)
    if among_percentages and value > 1:
        message = _("“%(value)s” has no percent sign, unlike other cells in its column.")
        raise cleaning.Unreadable(message % cleaning.quoted(cell))
    return float(value)


def _is_number(cell: str) -> bool:
    try:
        return abs(_number(cell)) < LARGEST
    except cleaning.Unreadable:
        return False
