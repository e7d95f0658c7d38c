"""Appeals, changes of circumstances and objections: making them, and who answers."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import Role, User
from apps.accounts.notifications import notify
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Level, Round
from apps.campus.rounds import require_open
from apps.outcomes import notices, results
from apps.outcomes.models import ANSWER_DAYS, Appeal, Kind, Notice, Release, Verdict
from apps.questionnaires.applying.rules import require_over
from apps.review.course import final_decision
from apps.review.models import Decision, Outcome
from apps.review.services import reopen_case, set_final_level
from apps.review.stages import stages_of

LONGEST = 2000


def answer_days(round: Round) -> int:
    return Release.objects.filter(round=round).values_list("answer_days", flat=True).first() or ANSWER_DAYS


@transaction.atomic
def appeal(student: User, enrolment: Enrolment, text: str) -> Appeal:
    if results.own_result(student, enrolment) is None:
        raise Refusal(gettext("There is no result to appeal against yet."))
    require_open(enrolment.round)
    return _file(student, enrolment, Kind.APPEAL, text)


@transaction.atomic
def report_change(student: User, enrolment: Enrolment, text: str) -> Appeal:
    """Open to every enrolled student all year: misfortune does not wait for a round to open."""
    require_over(student, enrolment, Role.STUDENT)
    if enrolment.has_left:
        raise Refusal(gettext("Only enrolled students can apply."))
    return _file(student, enrolment, Kind.CHANGE, text)


@transaction.atomic
def object_to(reader: User, notice: Notice, enrolment: Enrolment, text: str) -> Appeal:
    if not notices.readable(reader, notice).filter(pk=enrolment.pk).exists():
        raise PermissionDenied
    return _file(reader, enrolment, Kind.OBJECTION, text)


@transaction.atomic
def withdraw(author: User, appeal: Appeal) -> None:
    """Erases it, unless it has been answered."""
    if not author.appeals.filter(pk=appeal.pk, verdict="").delete()[0]:
        raise _already_answered()
    audit.record(author, gettext_noop("Withdrew a request"), appeal)


def for_answerer(user: User, round: Round) -> QuerySet[Appeal]:
    """Those that this user may answer, or could have.

    The office may, and so may a college unless the last word was the office's. Nobody answers for their own
    decision or objection, or on a case from which they stepped aside.
    """
    if not (user.is_office or (user.role == Role.COLLEGE and stages_of(round)[-1].role != Role.OFFICE)):
        return Appeal.objects.none()
    appeals = _about_own_students(user, round)
    if user.pk is None:
        return appeals
    aside = Decision.objects.filter(enrolment=OuterRef("enrolment"), outcome=Outcome.STEP_ASIDE, actor=user)
    return appeals.exclude(decider=user).exclude(author=user).exclude(Exists(aside))


def visible_to(user: User, round: Round) -> QuerySet[Appeal]:
    """The office sees them all, so that one which nobody can answer stays in sight."""
    if user.is_office:
        return _about_own_students(user, round)
    return for_answerer(user, round)


def may_answer(user: User, appeal: Appeal) -> bool:
    return for_answerer(user, appeal.enrolment.round).filter(pk=appeal.pk).exists()


def answerers(appeal: Appeal) -> list[User]:
    near = Q(role=Role.OFFICE) | Q(role=Role.COLLEGE, colleges=appeal.enrolment.college_id or 0)
    return [user for user in User.objects.filter(near, is_active=True).distinct() if may_answer(user, appeal)]


@transaction.atomic
def answer(
    actor: User, appeal: Appeal, verdict: Verdict, text: str, level: Level | None = None, ground: str = ""
) -> None:
    if not may_answer(actor, appeal):
        raise PermissionDenied
    text, enrolment = _checked(text), appeal.enrolment
    waiting = Appeal.objects.filter(pk=appeal.pk, verdict="")
    if not waiting.update(verdict=verdict, answer=text, answerer_id=actor.pk, answered_at=timezone.now()):
        raise _already_answered()
    # A case's comments are printed and exported, and the words on an objection could identify its author.
    reason = gettext("After an objection to the notice.") if appeal.is_objection else text
    if verdict == Verdict.CHANGED:
        if Enrolment.objects.filter(pk=enrolment.pk, listing__level=level).exists():
            raise Refusal(gettext("That is the present level. Choose another, or “No change”."))
        set_final_level(actor, enrolment, level, reason, ground)
        if results.is_released(enrolment.round):
            results.tell(Enrolment.objects.filter(pk=enrolment.pk))
    elif verdict == Verdict.REOPENED:
        reopen_case(actor, enrolment, reason)
    notify([appeal.author], gettext_noop("Your request has been answered."), reverse("outcomes:own"))
    audit.record(actor, gettext_noop("Answered a request"), appeal, verdict=verdict)


def _about_own_students(user: User, round: Round) -> QuerySet[Appeal]:
    """There are far fewer appeals than students, so each is asked whose it is."""
    return Appeal.objects.filter(Exists(round.enrolments.visible_to(user).filter(pk=OuterRef("enrolment"))))


def _file(author: User, enrolment: Enrolment, kind: Kind, text: str) -> Appeal:
    text, decision = _checked(text), final_decision(enrolment)
    appeal, created = Appeal.objects.get_or_create(
        enrolment=enrolment,
        kind=kind,
        author=author,
        verdict="",
        defaults={
            "text": text,
            "decider_id": decision.actor_id if decision else None,
            "due_on": timezone.localdate() + timedelta(days=answer_days(enrolment.round)),
        },
    )
    if created:
        told = answerers(appeal) or User.objects.filter(role=Role.OFFICE)
        href = reverse("outcomes:appeals", query={"round": enrolment.round_id})
        notify(told, gettext_noop("A request is waiting for an answer."), href)
        audit.record(author, gettext_noop("Made a request"), appeal, kind=kind)
    elif appeal.text != text:
        raise Refusal(gettext("Your earlier request is still waiting. Withdraw it to send this one instead."))
    return appeal


def _checked(text: str) -> str:
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    if not 0 < len(text) <= LONGEST:
        raise Refusal(gettext("Write between 1 and 2,000 characters."))
    return text


def _already_answered() -> Refusal:
    return Refusal(gettext("This request has already been answered or withdrawn."))
