"""The behaviour export. It loads pandas, so only commands import it."""

from django.utils.translation import gettext, gettext_noop, pgettext

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.campus.models import Round, Status, Student
from apps.cards.behaviour import spending_of
from apps.screening.inputs import card_dates
from apps.tables.export import Column, Table
from hardship.vocabulary import MealHours


def behaviour_table(actor: User, round: Round | None) -> Table:
    require(actor, Role.OFFICE)
    if round:
        students = Student.objects.filter(enrolments__in=round.enrolments.current())
    else:
        students = Student.objects.filter(status=Status.ENROLLED)
    declined = dict(students.values_list("number", "declined_cards"))
    known = {}
    if dates := card_dates(round):
        consenting = [number for number in declined if not declined[number]]
        spending = spending_of(consenting, dates, round.hours if round else MealHours())
        spending = spending[["spend", "meals", "meal_price"]].round(2)
        known = {
            number: row for number, *row in spending.astype(object).where(spending.notna(), None).itertuples()
        }
    columns = [
        Column("student_id", gettext("Student number")),
        Column("spend", gettext("Spending, ¥")),
        Column("meals", pgettext("count", "Meals")),
        Column("meal_price", gettext("Mean lunch or dinner, ¥")),
    ]
    audit.record(actor, gettext_noop("Exported behaviour"), round, rows=len(declined))
    return Table(columns, [[number, *known.get(number, [None] * 3)] for number in sorted(declined)])
