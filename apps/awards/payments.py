"""Payment files. Making one fixes its lines; downloading it changes nothing."""

from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.awards.models import Payment, Programme
from apps.awards.money import in_yuan
from apps.awards.programmes import begin_change
from apps.awards.telling import tell_of
from apps.campus.models import Student
from apps.tables.export import Column, Table

COLUMNS = [
    Column("student_id", _("Student number")),
    Column("name", _("Name")),
    Column("amount", _("Amount (yuan)")),
    Column("amount_fen", _("Amount (fen)")),
    Column("purpose", _("Paid for")),
    Column("reference", _("Payment reference")),
]


@transaction.atomic
def pay_awards(actor: User, programme: Programme) -> Payment:
    begin_change(actor, programme)
    payment = Payment(programme=programme, purpose=f"{programme.round} {programme}")
    issue(actor, payment, programme.awards.payable())
    tell_of(payment=payment)
    return payment


def issue(actor: User, payment: Payment, due: QuerySet[Any]) -> Payment:
    """Called inside the caller's transaction. A line that is in one file can never enter another."""
    payment.actor_id = actor.pk
    payment.save()
    payee = Student.objects.filter(enrolments=OuterRef("enrolment"))
    payment.count = due.filter(payment=None).update(
        payment=payment,
        payee_number=Subquery(payee.values("number")),
        payee_name=Subquery(payee.values("name")),
    )
    if not payment.count:
        raise Refusal(gettext("Nobody is waiting to be paid."))
    payment.fen = _lines(payment).aggregate(total=Sum("fen"))["total"]
    payment.save()
    audit.record(actor, gettext_noop("Made a payment file"), payment, count=payment.count, fen=payment.fen)
    return payment


def payment_table(actor: User, payment: Payment) -> Table:
    require(actor, Role.OFFICE)
    audit.record(actor, gettext_noop("Downloaded a payment file"), payment)
    lines = sorted(_lines(payment).values_list("payee_number", "payee_name", "fen"))
    rows = [
        (number, name, in_yuan(fen), fen, payment.purpose, f"P{payment.pk}-{number}")
        for number, name, fen in lines
    ]
    return Table(COLUMNS, rows)


def _lines(payment: Payment) -> QuerySet[Any]:
    return payment.awards.all() if payment.programme_id else payment.nominees.all()
