"""The behaviour export. It loads DuckDB, so only commands import it."""

from django.utils.translation import gettext, gettext_noop, pgettext

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.campus.models import Round, Status, Student
from apps.cards.numbers import roster_numbers
from apps.cards.spending import spending_of
from apps.screening.inputs import card_dates
from apps.tables.export import Column, Table
from hardship.vocabulary import MealHours


def behaviour_table(actor: User, round: Round | None) -> Table:
    require(actor, Role.OFFICE)
    if round:
        students = Student.objects.filter(enrolments__in=round.enrolments.current())
    else:
        students = Student.objects.filter(status=Status.ENROLLED)
    numbers, known = sorted(students.values_list("number", flat=True)), {}
    if dates := card_dates(round):
        # The whole roster is summarised, so that one set of summaries serves every round.
        known = spending_of(roster_numbers(), dates, round.hours if round else MealHours())
    columns = [
        Column("student_id", gettext("Student number")),
        Column("spend", gettext("Spending, ¥")),
        Column("meals", pgettext("count", "Meals")),
        Column("meal_price", gettext("Mean lunch or dinner, ¥")),
    ]
    audit.record(actor, gettext_noop("Exported behaviour"), round, rows=len(numbers))
    return Table(columns, [[number, *known.get(number, [None] * 3)] for number in numbers])
