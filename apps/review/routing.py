"""Whose a case is. Worked out from today's staff and roster, so that no case is left with nobody.

A case belongs to the staff of its stage's role who can see it and have not stepped aside. If there are none,
it falls to the next role up, and in the end to the office.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import College, Enrolment, Round, SchoolClass
from apps.committee.models import Listing
from apps.questionnaires.models import Application
from apps.review.models import HIGHEST_STAGE, ROLES, Decision, Outcome, Progress, Stage


def waiting_at(stage: Stage, stages: Sequence[Stage]) -> Q:
    """An applicant waits at the first stage unless an imported list has already settled their level."""
    moved = Q(progress__stage=stage.number)
    if stage.number != stages[0].number:
        return moved
    return moved | _unsettled_applicant()


@cache
def _unsettled_applicant() -> Q:
    """As joins, these would be looked up for every case, and PostgreSQL would expect none to pass."""
    moved, applied, listed = (
        Q(Exists(rows.filter(enrolment=OuterRef("pk"))))
        for rows in (Progress.objects.all(), Application.objects.counted(), Listing.objects.all())
    )
    return ~moved & applied & ~listed


def waiting_for(user: User, stages: Sequence[Stage]) -> Q:
    """Among the cases that the user can see. Going up the roles, each passes on those it has nobody for."""
    own, found = HIGHEST_STAGE.get(user.role, 0), Q(pk__in=[])
    at = {stage.number: waiting_at(stage, stages) for stage in stages}
    for number in range(stages[0].number, own + 1):
        found = at.get(number, Q()) | found
        if number < own:
            found &= ~_has_staff(ROLES[number])
    return found & ~entered_by(user, Outcome.STEP_ASIDE)


def near_office(round: Round, stages: Sequence[Stage]) -> list[QuerySet[Any]] | None:
    """A few rows whose `enrolment`s include every case that waits for the office, if there are such.

    There are while every college has staff, who take whatever a counsellor does not.
    """
    staffed = _staffing(College.staff.through, Role.COLLEGE).values("college")
    has_students = Exists(round.enrolments.filter(college=OuterRef("pk")))
    unstaffed = College.objects.exclude(pk__in=staffed).filter(has_students)
    if stages[0].role == Role.OFFICE or unstaffed.exists():
        return None
    return [
        Progress.objects.filter(stage=HIGHEST_STAGE[Role.OFFICE]),
        Decision.objects.filter(outcome=Outcome.STEP_ASIDE).order_by(),
        round.enrolments.filter(college=None).annotate(enrolment=F("pk")),
    ]


def entered_by(user: User, outcome: Outcome) -> Q:
    return Q(pk__in=entries_by(user, outcome).values("enrolment"))


def entries_by(user: User, outcome: Outcome) -> QuerySet[Decision]:
    return Decision.objects.filter(outcome=outcome, actor=user.pk or 0)


def require_involved(user: User, cases: QuerySet[Enrolment]) -> None:
    """For the apps above: whoever stepped aside from a case has no say in that student's money either."""
    if cases.filter(entered_by(user, Outcome.STEP_ASIDE)).exists():
        raise Refusal(gettext("You have stepped aside from this case."))


def holders(cases: QuerySet[Enrolment], stage: int) -> QuerySet[User]:
    """Everyone who has at least one of these cases, if they are waiting at this stage."""
    found = Q(pk__in=[])
    for role in list(ROLES.values())[stage - 1 :]:
        if role == Role.OFFICE:
            found |= Q(Exists(cases), role=role)
            break
        theirs = cases.filter(_has_staff(role))
        in_college = Q(
            pk__in=College.staff.through.objects.filter(college__in=theirs.values("college")).values("user")
        )
        in_class = SchoolClass.counsellors.through.objects.filter(
            schoolclass__in=theirs.values("school_class")
        )
        found |= Q(in_college | Q(pk__in=in_class.values("user")), role=role)
        cases = cases.filter(~_has_staff(role))
    return User.objects.filter(found, is_active=True)


@cache
def _has_staff(role: Role) -> Q:
    asides = Decision.objects.filter(outcome=Outcome.STEP_ASIDE)
    stayed = ~Exists(asides.filter(actor=OuterRef("user"), enrolment=OuterRef(OuterRef("pk"))))
    units: list[tuple[type[Model], str, str]] = [(College.staff.through, "college", "college")]
    if role == Role.COUNSELLOR:
        units.insert(0, (SchoolClass.counsellors.through, "schoolclass", "school_class"))
    staffed, remaining = Q(), Q()
    for through, unit, field in units:
        links = _staffing(through, role)
        staffed |= Q((f"{field}__in", links.values(unit)))
        remaining |= Q(Exists(links.filter(stayed, **{unit: OuterRef(field)})))
    # Staff are looked up case by case only for the few cases from which someone has stepped aside.
    return staffed & (~Q(pk__in=asides.values("enrolment")) | remaining)


def _staffing(through: type[Model], role: Role) -> QuerySet[Any]:
    return through._default_manager.filter(user__role=role, user__is_active=True)
