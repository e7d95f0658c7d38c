"""Opening, answering and withdrawing from the follow-up survey."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Round, Status
from apps.insights.models import Response, Survey
from apps.insights.scope import AIDED, Scope
from apps.insights.segments.questions import SURVEY
from apps.outcomes.results import is_released
from apps.questionnaires.applying.reading import Draft, Reading
from hardship.evaluation.shares import SMALLEST_GROUP

# How many responses each calculation leaves out. See `job._counted`.
SET_ASIDE = 5
FEWEST_RESPONSES = 2 * SMALLEST_GROUP + SET_ASIDE
INVITED = AIDED & Q(round__survey__is_open=True, status=Status.ENROLLED)


def responses(scope: Scope) -> QuerySet[Response]:
    return Response.objects.filter(enrolment__in=scope.enrolments.filter(AIDED))


def is_open(round: Round) -> bool:
    return Survey.objects.filter(round=round, is_open=True).exists()


def own_surveys(user: User) -> QuerySet[Enrolment]:
    """A student's enrolments with a survey to answer, or with answers that they may take back."""
    if not user.is_student:
        return Enrolment.objects.none()
    own = Enrolment.objects.visible_to(user).filter(INVITED | Q(survey_response__isnull=False))
    return own.select_related("round", "survey_response").order_by("-round__year")


def is_invited(enrolment: Enrolment) -> bool:
    return Enrolment.objects.filter(INVITED, pk=enrolment.pk).exists()


@transaction.atomic
def set_open(actor: User, round: Round, *, is_open: bool) -> None:
    require(actor, Role.OFFICE)
    if is_open and not is_released(round):
        raise Refusal(
            gettext(
                "Release the results first. Only students on the list see the survey, so it would tell them."
            )
        )
    Survey.objects.update_or_create(round=round, defaults={"is_open": is_open})
    audit.record(actor, gettext_noop("Opened or closed the follow-up survey"), round, is_open=is_open)


@transaction.atomic
def answer(actor: User, enrolment: Enrolment, draft: Draft) -> Reading:
    """Saves the answers, unless the reading has faults."""
    _require_own(actor, enrolment)
    if not is_invited(enrolment):
        raise Refusal(gettext("This survey is closed."))
    reading = Reading(SURVEY, draft)
    if not reading.faults:
        Response.objects.update_or_create(enrolment=enrolment, defaults={"answers": reading.answers})
        audit.record(actor, gettext_noop("Answered the follow-up survey"), enrolment.round)
    return reading


@transaction.atomic
def withdraw(actor: User, enrolment: Enrolment) -> None:
    _require_own(actor, enrolment)
    if Response.objects.filter(enrolment=enrolment).delete()[0]:
        audit.record(actor, gettext_noop("Withdrew from the follow-up survey"), enrolment.round)


def _require_own(actor: User, enrolment: Enrolment) -> None:
    require(actor, Role.STUDENT)
    if not Enrolment.objects.visible_to(actor).filter(pk=enrolment.pk).exists():
        raise PermissionDenied
