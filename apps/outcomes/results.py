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
from apps.campus.rounds import hold_open
from apps.committee.models import CommitteeList, Listing
from apps.outcomes.models import Release
from apps.questionnaires.applying.rules import require_over
from apps.questionnaires.evidence import describe
from apps.questionnaires.models import COUNTED, Application
from apps.review.course import final_decision
from apps.screening import wording
from apps.screening.applicants import left_out, undecided

APPLIED = Q(application__status__in=COUNTED)
RECOGNISED = Q(listing__level__isnull=False)


@dataclass(frozen=True)
class OwnResult:
    level: Level | None


def with_result(round: Round) -> QuerySet[Enrolment]:
    """A student who did not apply and was not recognised has none: they never learn that anyone looked."""
    settled = RECOGNISED | (APPLIED & Q(listing__isnull=False))
    if not round.is_open:
        settled |= Q(pk__in=left_out(round).values("enrolment"))
    return round.enrolments.filter(settled)


def without_result(round: Round) -> QuerySet[Application]:
    """Before the release, only those who would still have none after it."""
    untold = round.is_open and is_released(round)
    return undecided(round) | left_out(round) if untold else undecided(round)


def is_released(round: Round) -> bool:
    return Release.objects.filter(round=round).exists()


@transaction.atomic
def release(actor: User, round: Round, answer_days: int | None = None) -> None:
    """From now on each student sees their result as soon as it is final. Again, this only sets the days."""
    require(actor, Role.OFFICE)
    if round.is_open:
        hold_open(round)
    settings: dict[str, Any] = {"answer_days": answer_days} if answer_days else {}
    _, created = Release.objects.update_or_create(round=round, defaults=settings)
    if created:
        _list_as_not_recognised(round)
        tell(with_result(round))
        audit.record(actor, gettext_noop("Released the results"), round, **settings)
    elif settings:
        audit.record(actor, gettext_noop("Changed the time for answering appeals"), round, **settings)


@transaction.atomic
def tell_left_out(actor: User, round: Round) -> int:
    """For a list imported after the release. It may be one college's, so the office says when it is whole."""
    require(actor, Role.OFFICE)
    hold_open(round)
    ids = _list_as_not_recognised(round)
    tell_if_released(round, ids)
    audit.record(
        actor, gettext_noop("Told the applicants whom the list leaves out"), round, students=len(ids)
    )
    return len(ids)


def _list_as_not_recognised(round: Round) -> list[int]:
    """Nobody decided these here, so a corrected list can still recognise them."""
    # An import holds this row too. Without taking turns, it would lose a level to a row written here.
    CommitteeList.objects.select_for_update().filter(round=round).first()
    ids = list(left_out(round).values_list("enrolment", flat=True))
    Listing.objects.bulk_create((Listing(enrolment_id=pk) for pk in ids), ignore_conflicts=True)
    return ids


def tell(enrolments: QuerySet[Enrolment]) -> None:
    students = User.objects.filter(student__enrolments__in=enrolments)
    notify(students, gettext_noop("There is news for you on your home page."), reverse("home"))


def tell_if_released(round: Round, enrolment_ids: list[int], **_signal: Any) -> None:
    if is_released(round):
        tell(with_result(round).filter(pk__in=enrolment_ids))


def on_levels_imported(round: Round, enrolment_ids: list[int], **_signal: Any) -> None:
    """Each of them had a result or has one now."""
    if is_released(round):
        tell(round.enrolments.filter(pk__in=enrolment_ids))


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
