"""Whose a case is. Worked out from today's staff and roster, so that no case is left with nobody.

A case belongs to the staff of its stage's role who can see it and have not stepped aside. If there are none,
it falls to the next role up, and in the end to the office.
"""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import College, Enrolment, SchoolClass
from apps.questionnaires.models import COUNTED
from apps.review.models import HIGHEST_STAGE, ROLES, Decision, Outcome, Progress, Stage


def waiting_at(stage: Stage, stages: Sequence[Stage]) -> Q:
    """An applicant waits at the first stage unless an imported list has already settled their level."""
    moved = Q(progress__stage=stage.number)
    if stage.number != stages[0].number:
        return moved
    return moved | Q(application__status__in=COUNTED, progress=None, listing=None)


def waiting_for(user: User, stage: Stage, stages: Sequence[Stage]) -> Q:
    """Among the cases that the user can see."""
    own = HIGHEST_STAGE.get(user.role, 0)
    if own < stage.number:
        return Q(pk__in=[])
    condition = waiting_at(stage, stages) & ~entered_by(user, Outcome.STEP_ASIDE)
    for lower in range(stage.number, own):
        condition &= ~_has_staff(ROLES[lower])
    return condition


def may_reach_office(stages: Sequence[Stage]) -> Q:
    """True of every case that waits for the office, and quick to rule out most others."""
    if stages[0].role == Role.OFFICE:
        return Q()
    arrived = Progress.objects.filter(stage=HIGHEST_STAGE[Role.OFFICE]).values("enrolment")
    return Q(pk__in=arrived) | ~_has_staff(Role.COLLEGE)


def entered_by(user: User, outcome: Outcome) -> Q:
    return Q(pk__in=Decision.objects.filter(outcome=outcome, actor=user.pk or 0).values("enrolment"))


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


def _has_staff(role: Role) -> Q:
    asides = Decision.objects.filter(outcome=Outcome.STEP_ASIDE)

    def anyone(links: QuerySet[Any], unit: str, field: str) -> Q:
        links = links.filter(user__role=role, user__is_active=True)
        aside = asides.filter(actor=OuterRef("user"), enrolment=OuterRef(OuterRef("pk")))
        remaining = Exists(links.filter(~Exists(aside), **{unit: OuterRef(field)}))
        # Staff are looked up case by case only for the few cases from which someone has stepped aside.
        staffed = Q((f"{field}__in", links.values(unit)))
        return staffed & (~Q(pk__in=asides.values("enrolment")) | Q(remaining))

    in_college = anyone(College.staff.through.objects.all(), "college", "college")
    if role == Role.COLLEGE:
        return in_college
    return anyone(SchoolClass.counsellors.through.objects.all(), "schoolclass", "school_class") | in_college
