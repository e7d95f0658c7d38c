"""A student's withdrawal from card analysis wins over history."""

from typing import Any

from django.db.models import QuerySet

from apps.campus.models import Student
from apps.screening.models import RaisedFlag, Result


def erase_on_withdrawal(instance: Student, **_signal: Any) -> None:
    if instance.declined_cards:
        erase_card_findings(Result.objects.filter(enrolment__student=instance))


def erase_card_findings(results: QuerySet[Result]) -> None:
    """Erased, not filtered, so that no page or export can forget to hide them.

    What remains looks like any student with too little data: staff cannot tell who declined.
    """
    RaisedFlag.objects.filter(result__in=results).delete()
    results.update(
        need=None,
        rank=None,
        suggested_rank=None,
        second_opinion=None,
        evidence=[],
        reasons=[],
        figures={},
        monthly=[],
    )
