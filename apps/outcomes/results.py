"""What a student may know of their own result, and when."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.notifications import notify
from apps.campus.models import Enrolment, Level, Round
from apps.outcomes.models import Release
from apps.questionnaires.applying.rules import require_over
from apps.questionnaires.evidence import describe
from apps.questionnaires.models import COUNTED
from apps.review.course import final_decision
from apps.screening import wording

APPLIED = Q(application__status__in=COUNTED)
RECOGNISED = Q(listing__level__isnull=False)
# Closing decides nothing. It only shows that an imported list, which left the student out, had the last word.
LEFT_OUT = Q(round__closed_at__isnull=False, round__committee_list__imported=True, progress=None)


@dataclass(frozen=True)
class OwnResult:
    level: Level | None


def with_result(round: Round) -> QuerySet[Enrolment]:
    """A student who did not apply and was not recognised has none: they never learn that anyone looked."""
    return round.enrolments.filter(RECOGNISED | (APPLIED & (Q(listing__isnull=False) | LEFT_OUT)))


def undecided(round: Round) -> QuerySet[Enrolment]:
    return round.enrolments.filter(APPLIED, listing=None).exclude(LEFT_OUT)


def is_released(round: Round) -> bool:
    return Release.objects.filter(round=round).exists()


@transaction.atomic
def release(actor: User, round: Round, answer_days: int | None = None) -> None:
    """From now on each student sees their result as soon as it is final. Again, this only sets the days."""
    require(actor, Role.OFFICE)
    settings: dict[str, Any] = {"answer_days": answer_days} if answer_days else {}
    _, created = Release.objects.update_or_create(round=round, defaults=settings)
    if created:
        tell(with_result(round))
        audit.record(actor, gettext_noop("Released the results"), round, **settings)
    elif settings:
        audit.record(actor, gettext_noop("Changed the time for answering appeals"), round, **settings)


def tell(enrolments: QuerySet[Enrolment]) -> None:
    students = User.objects.filter(student__enrolments__in=enrolments)
    notify(students, gettext_noop("There is news for you on your home page."), reverse("home"))


def tell_if_released(round: Round, enrolment_ids: list[int], **_signal: Any) -> None:
    if is_released(round):
        tell(with_result(round).filter(pk__in=enrolment_ids))


def own_result(student: User, enrolment: Enrolment) -> OwnResult | None:
    require_over(student, enrolment, Role.STUDENT)
    return result_for_student(enrolment)


def result_for_student(enrolment: Enrolment) -> OwnResult | None:
    if not is_released(enrolment.round):
        return None
    found = with_result(enrolment.round).filter(pk=enrolment.pk).select_related("listing__level").first()
    if found is None:
        return None
    return OwnResult(found.listing.level if hasattr(found, "listing") else None)


def own_reasons(student: User, enrolment: Enrolment) -> dict[str, Any] | None:
    """The facts that the decider had before them. Comments, flags and the estimate stay with staff."""
    if (result := own_result(student, enrolment)) is None:
        return None
    decision = final_decision(enrolment)
    found = enrolment.results.filter(run=decision.run_id).first() if decision and decision.run_id else None
    audit.record(student, gettext_noop("Asked for the reasons"), enrolment)
    return {
        "result": result,
        "decided_at": decision.at if decision else None,
        "ground": decision.get_ground_display() if decision else "",
        "reasons": wording.reasons(found.reasons, describe(enrolment.round)) if found else [],
    }
