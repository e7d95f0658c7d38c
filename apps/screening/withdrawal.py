"""A student's withdrawal, of card consent or of an application, wins over history.

Findings are erased, not filtered, so that no page or export can forget to hide them. What remains looks like
any student who lacks that evidence: staff cannot tell who declined.
"""

from typing import Any

from django.db.models import QuerySet

from apps.campus.models import Enrolment, Student
from apps.screening.models import RaisedFlag, Result, StandIn
from hardship.vocabulary import Flag


def on_student_saved(instance: Student, **_signal: Any) -> None:
    if instance.declined_cards:
        erase_card_findings(Result.objects.filter(enrolment__student=instance))


def on_application_withdrawn(enrolment: Enrolment, **_signal: Any) -> None:
    erase_answer_findings(enrolment.results.all())


def erase_card_findings(results: QuerySet[Result]) -> None:
    for result in results:
        result.figures, result.monthly = {}, []
        _fall_back(result, StandIn.WITHOUT_CARDS)


def erase_answer_findings(results: QuerySet[Result]) -> None:
    for result in results.filter(stand_ins__has_key=StandIn.WITHOUT_CARDS):
        _fall_back(result, StandIn.WITHOUT_ANSWERS)


def _fall_back(result: Result, to: StandIn) -> None:
    # The other stand-in was made from what is now withdrawn.
    result.stand_ins = {key: value for key, value in result.stand_ins.items() if key == to}
    findings, unknown = result.stand_ins.get(to, {}), Result()
    for name in Result.FINDINGS:
        setattr(result, name, findings.get(name, getattr(unknown, name)))
    result.save()
    result.flags.exclude(flag__in=[Flag.NOT_REAPPLIED, Flag.RANDOM_SAMPLE]).delete()
    RaisedFlag.objects.bulk_create(RaisedFlag.on(result, flag) for flag in findings.get("flags", []))
