"""Study measures: any numbers that the office holds by student and term, such as attendance."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.imports.known import CLASS_HEADINGS, COLLEGE, NAME, leave_out_stranger, student_ids
from apps.grades import cleaning as grades
from apps.grades.columns import FIELDS
from apps.insights.models import Outlook, Report, StudyMeasures, Topic
from apps.tables import cleaning
from apps.tables.importer import STUDENT_NUMBER, Field, Importer
from apps.tables.models import Import
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

# By student number, term and measure.
Plan = dict[str, dict[str, dict[str, float]]]

MOST_MEASURES = 20
LARGEST = 10**7  # Larger numbers are dates and IDs.
# Numbers that say who a student is, and nothing of how they study.
_NOT_MEASURES = (
    *("序号", "编号", "年级", "性别", "民族", "身份证", "证件", "电话", "手机", "卡号", "出生", "代码"),
    *("sex", "gender", "ethnic", "phone", "national id", "birth", "year of entry"),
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
        measures = _measures([cells for _row, cells in rows])
        plan: Plan = defaultdict(dict)
        for row, cells in rows:
            if row["number"] not in reading.known_numbers:
                leave_out_stranger(reading, row)
                continue
            try:
                term = _term(row)
                values = {name: _number(cells[name]) for name in measures if cells.get(name)}
            except cleaning.Unreadable as error:
                reading.reject(row.layout, row.line, error)
                continue
            held = plan[row["number"]].setdefault(term, {})
            if any(held.get(name, value) != value for name, value in values.items()):
                reading.leave_out(row, _("An earlier row gives this student other figures for this term."))
            else:
                held |= values
        terms = sorted({term for own in plan.values() for term in own})
        ignored = sorted({name for _row, cells in rows for name in cells} - set(measures))
        reading.count(gettext_noop("Students"), len(plan))
        reading.count(gettext_noop("Terms"), len(terms), terms)
        reading.count(gettext_noop("Study measures"), len(measures), measures)
        reading.count(gettext_noop("Columns that are not measures"), len(ignored), ignored)
        reading.note(_("The forecast uses a measure once it is held for both of the last two graded terms."))
        return plan

    def commit(self, actor: User, upload: Import, plan: Plan) -> None:
        ids = student_ids()
        rows = (
            StudyMeasures(upload=upload, student_id=ids[number], terms=terms)
            for number, terms in plan.items()
            if number in ids
        )
        StudyMeasures.objects.bulk_create(rows, batch_size=1000)

    def undo(self, actor: User, upload: Import) -> None:
        StudyMeasures.objects.filter(upload=upload).delete()
        # A forecast's reasons quote the measures.
        Report.objects.filter(topic=Topic.FORECAST).delete()
        Outlook.objects.all().delete()


def _measures(rows: list[dict[str, str]]) -> list[str]:
    """The columns that mostly hold numbers."""
    columns = defaultdict(list)
    for cells in rows:
        for name, cell in cells.items():
            if cell:
                columns[name].append(cell)
    names = [
        name
        for name, cells in columns.items()
        if not any(word in name.lower() for word in _NOT_MEASURES)
        and 2 * sum(map(_is_number, cells)) > len(cells)
    ]
    if not names:
        raise Refusal(
            _("This file has no column of numbers, such as attendance, besides the student and term.")
        )
    if len(names) > MOST_MEASURES:
        message = _("This file has %(count)s measures. Keep the %(most)s that matter most.")
        raise Refusal(message % {"count": len(names), "most": MOST_MEASURES})
    return names


def _term(row: Row) -> str:
    if term := grades.term(row["year"], row["term"]):
        return term
    raise cleaning.Unreadable(_("This row has no term."))


@lru_cache(maxsize=10_000)
def _number(cell: str) -> float:
    """95% is 0.95, which is also what a spreadsheet holds for it."""
    digits = cleaning.narrow(cell)
    return float(cleaning.decimal(digits.removesuffix("%")) / (100 if digits.endswith("%") else 1))


def _is_number(cell: str) -> bool:
    try:
        return abs(_number(cell)) < LARGEST
    except cleaning.Unreadable:
        return False
