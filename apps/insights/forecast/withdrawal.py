"""A student who declines card analysis keeps a forecast, made without their cards."""

from typing import Any

from django.db.models import QuerySet

from apps.campus.models import Student
from apps.insights.models import Outlook


def on_student_saved(instance: Student, **_signal: Any) -> None:
    if instance.declined_cards:
        erase_card_findings(Outlook.objects.filter(enrolment__student=instance))


def erase_card_findings(outlooks: QuerySet[Outlook]) -> None:
    for pk, fields in outlooks.filter(without_cards__isnull=False).values_list("pk", "without_cards"):
        Outlook.objects.filter(pk=pk).update(**fields or {}, without_cards=None)
    outlooks.update(miss=None, naive_miss=None)
