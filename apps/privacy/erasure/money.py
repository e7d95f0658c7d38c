"""Money that has gone out stays in the books, under no name."""

import uuid

from django.db.models import F

from apps.awards.models import Award, Nominee, Quota
from apps.awards.subsidy.places import withdraw
from apps.campus.models import Enrolment, Status, Student


def blank_number() -> str:
    return f"erased-{uuid.uuid4().hex[:12]}"


def settle(student: Student) -> None:
    """Give unpaid places back, and move each round's paid lines to a blank leaver of the same college."""
    withdraw(student)
    awards = Award.objects.filter(enrolment__student=student)
    for award in awards.approved().filter(payment=None).select_related("programme"):
        Quota.objects.filter(awards=award).update(used=F("used") - award.programme.cost(award.fen))
    for enrolment in student.enrolments.all():
        paid_awards = awards.filter(enrolment=enrolment).exclude(payment=None)
        paid_subsidies = Nominee.objects.filter(enrolment=enrolment).exclude(payment=None)
        if paid_awards.exists() or paid_subsidies.exists():
            placement = {"college_id": enrolment.college_id, "status": Status.LEFT}
            blank = Student.objects.create(number=blank_number(), **placement)
            place = Enrolment.objects.create(round_id=enrolment.round_id, student=blank, **placement)
            payee = {"enrolment": place, "payee_number": blank.number, "payee_name": ""}
            paid_awards.update(**payee, level=None, reason="", revoked_because="")
            paid_subsidies.update(**payee)
