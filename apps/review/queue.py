"""A user's cases in one round, narrowed and put in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.db.models import Case, F, OrderBy, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Status, Student
from apps.committee.models import Listing
from apps.questionnaires import models as applications
from apps.questionnaires.evidence import applications_in
from apps.review import cases, loading, routing
from apps.review.flags import LEADING, OPEN, Flags
from apps.review.models import Outcome, Progress, Stage
from apps.review.selection import Selection
from apps.review.stages import stages_of
from apps.screening.wording import FLAGS
from hardship.vocabulary import Flag

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

VIEWS: dict[str, "StrOrPromise"] = {
    "waiting": _("Waiting for you"),
    "todo": _("Open flags"),
    "later": _("Left for later"),
    "flagged": _("Flagged"),
    "listed": _("On the list"),
    "applied": _("Applied"),
    "agreed": _("Agreed"),
    **{flag: words.label for flag, words in FLAGS.items()},
    "unknown": _("Too little evidence"),
    "all": _("Everyone"),
}
# Belonging to one of these gives away what the run thinks.
REVEALING = ("agreed", *LEADING)
# The views that depend on no flag and no user.
CONDITIONS = {
    "listed": Q(listing__level__isnull=False),
    "applied": Q(application__status__in=applications.COUNTED),
    "unknown": Q(result__rank__isnull=True),
    "all": Q(),
}


@dataclass(frozen=True)
class Queue(Selection):
    @cached_property
    def flags(self) -> Flags:
        return Flags(self.round, self.run, self._narrowed)

    @cached_property
    def stages(self) -> list[Stage]:
        return stages_of(self.round)

    @property
    def is_veiled(self) -> bool:
        return cases.hides_suggestions(self.round, self.user)

    def enrolments(self, view: str) -> QuerySet[Enrolment]:
        """Applicants and then the others, each by rank; on the list, the highest level first."""
        return self.members(view).order_by(*self._order(view))

    def ids(self, view: str) -> "QuerySet[Enrolment, int]":
        return self.enrolments(view).values_list("pk", flat=True)

    def in_order(self, view: str, members: list[int]) -> "QuerySet[Enrolment, int]":
        return self._with_ids(members).order_by(*self._order(view)).values_list("pk", flat=True)

    def load(self, ids: Iterable[int]) -> list[cases.Case]:
        return list(loading.load(self.round, self.run, ids, self.user))

    def first(self, view: str, limit: int) -> list[cases.Case]:
        return self.load(self.ids(view)[:limit])

    def count(self, view: str) -> int:
        return self.members(view).count()

    def listings(self) -> QuerySet[Listing]:
        """Of the recognised, leavers included."""
        found = Listing.objects.filter(level__in=self.round.levels.all())
        return found if self._narrowed is None else found.filter(enrolment__in=self._narrowed)

    def agreed_ranks(self, ids: Iterable[int]) -> dict[int, int]:
        """For those of the cases that can be confirmed in one step."""
        rank = Coalesce("progress__agreed_rank", "result__suggested_rank")
        return dict(self.members("unanimous").filter(pk__in=ids).values_list("pk", rank))

    def at(self, stage: Stage) -> QuerySet[Enrolment]:
        """The cases that wait there, whoever's they are."""
        return self._under_way(stage).filter(routing.waiting_at(stage, self.stages))

    def _under_way(self, *stages: Stage) -> QuerySet[Enrolment]:
        """All who have a case at these stages, and some who have not."""
        numbers = [stage.number for stage in stages]
        applied = [applications_in(self.round)] if self.stages[0].number in numbers else []
        return self._among(Progress.objects.filter(stage__in=numbers), *applied)

    def members(self, view: str) -> QuerySet[Enrolment]:
        if view == "waiting":
            return self._waiting
        if view == "unanimous":
            return self._waiting.filter(self._unanimous())
        members = self._start(view).filter(self._condition(view))
        if self.is_veiled and view in REVEALING:
            members = members.filter(routing.entered_by(self.user, Outcome.LEVEL))
        # Leavers leave the queues, but can still be looked up.
        return members if self.search else members.filter(status=Status.ENROLLED)

    def _start(self, view: str) -> QuerySet[Enrolment]:
        if view in ("listed", "agreed"):
            return self._among(self.listings())
        return self._among(applications_in(self.round)) if view == "applied" else self.scope()

    @cached_property
    def _waiting(self) -> QuerySet[Enrolment]:
        """A case that is under way is seen to its end, even if the student has left."""
        near = routing.near_office(self.round, self.stages) if self.is_whole_campus else None
        start = self._among(*near) if near else self._under_way(*self.stages)
        return start.filter(routing.waiting_for(self.user, self.stages))

    def _order(self, view: str) -> list[OrderBy]:
        if view in ("waiting", "unanimous"):
            return [F("school_class__name").asc(nulls_last=True), F("student__number").asc()]
        by_level = [F("listing__level__rank").desc()] if view == "listed" else []
        if self.is_veiled:
            return [*by_level, F("student__number").asc()]
        # The roster is read only for the few who have no rank.
        number = Student.objects.filter(pk=OuterRef("student")).values("number")
        unranked = Case(When(result__rank=None, then=Subquery(number)))
        by_need = (NullIf("result__pool", Value("")), F("result__rank"), unranked, F("pk"))
        return [*by_level, *(each.asc(nulls_last=True) for each in by_need)]

    def _condition(self, view: str) -> Q:
        match view:
            case "todo":
                return self.flags.where(state=OPEN) & ~routing.entered_by(self.user, Outcome.STEP_ASIDE)
            case "later":
                return self.flags.where(state=Outcome.LATER)
            case "flagged":
                return self.flags.where()
            case "agreed":
                return CONDITIONS["listed"] & Q(result__suggested_rank__gt=0) & ~self.flags.where()
        return CONDITIONS[view] if view in CONDITIONS else self.flags.where(flag=view)

    def _unanimous(self) -> Q:
        """Every stage so far gave one level, the run does not differ, and nothing calls for care."""
        unsettled = (applications.Status.RETURNED, applications.Status.WITHDRAWN)
        agreed = Q(progress__agreed_rank__isnull=False)
        if not self.is_veiled:
            agreed &= Q(result__suggested_rank=None) | Q(result__suggested_rank=F("progress__agreed_rank"))
            if len(self.stages) == 1:
                agreed |= self._as_last_round()
        return agreed & Q(status=Status.ENROLLED) & ~Q(application__status__in=unsettled)

    def _as_last_round(self) -> Q:
        """With no earlier stage, the two who can agree are last round's list and the run."""
        last = Listing.objects.filter(
            enrolment__round__in=loading.round_before(self.round),
            enrolment__student=OuterRef("student"),
            level__rank__in=self.round.levels.values("rank"),
        )
        same = Q(progress=None, result__suggested_rank=Subquery(last.values("level__rank")))
        return same & ~self.flags.where(flag=Flag.CHECK_ANSWERS)
