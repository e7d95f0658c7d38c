"""A user's cases in one round, narrowed and put in order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING

from django.db.models import F, FilteredRelation, OrderBy, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.models import Enrolment, Round, Status
from apps.committee.models import Listing
from apps.questionnaires import models as applications
from apps.review import cases, routing
from apps.review.flags import LEADING, OPEN, Flags
from apps.review.models import Outcome, Progress, Stage
from apps.review.stages import stages_of
from apps.screening.models import Run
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


@dataclass(frozen=True)
class Queue:
    user: User
    round: Round
    college: int | None = None
    school_class: int | None = None
    search: str = ""

    @cached_property
    def run(self) -> Run | None:
        return self.round.runs.defer("report").first()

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
        return self._members(view).order_by(*self._order(view))

    def ids(self, view: str) -> "QuerySet[Enrolment, int]":
        return self.enrolments(view).values_list("pk", flat=True)

    def load(self, ids: Iterable[int]) -> list[cases.Case]:
        return list(cases.load(self.round, self.run, ids, self.user))

    def first(self, view: str, limit: int) -> list[cases.Case]:
        return self.load(self.ids(view)[:limit])

    def count(self, view: str) -> int:
        return self._members(view).count()

    def counts(self) -> dict[str, int]:
        """Flags are counted from their own few rows, so their states are worked out once."""
        gone = (
            set()
            if self.search
            else set(self.scope().filter(status=Status.LEFT).values_list("pk", flat=True))
        )
        flagged = {pk: flags for pk, flags in self.flags.states().items() if pk not in gone}
        aside = self._entered(Outcome.STEP_ASIDE)
        agreed = set(self._current().filter(self._both_list()).values_list("pk", flat=True)) - set(flagged)
        by_flag = Counter(flag for flags in flagged.values() for flag in flags)
        counts = {
            **{view: self.count(view) for view in ("waiting", "listed", "applied", "unknown", "all")},
            **{flag: by_flag[flag] for flag in FLAGS},
            "todo": sum(OPEN in flags.values() and pk not in aside for pk, flags in flagged.items()),
            "later": sum(Outcome.LATER in flags.values() for flags in flagged.values()),
            "flagged": len(flagged),
            "agreed": len(agreed),
        }
        return counts | {view: self.count(view) for view in REVEALING if self.is_veiled}

    def agreed_ranks(self, ids: Iterable[int]) -> dict[int, int]:
        """For those of the cases that can be confirmed in one step."""
        rank = Coalesce("progress__agreed_rank", "result__suggested_rank")
        return dict(self._members("unanimous").filter(pk__in=ids).values_list("pk", rank))

    def waiting_at(self, stage: Stage) -> QuerySet[Enrolment]:
        return self.under_way().filter(routing.waiting_for(self.user, stage, self.stages))

    def under_way(self) -> QuerySet[Enrolment]:
        """No more than those who may have a case at some stage, to spare reading the whole campus."""
        if self._narrowed is not None:
            return self.scope()
        applied = applications.Application.objects.values("enrolment")
        return self.scope().filter(pk__in=applied.union(Progress.objects.values("enrolment")))

    def scope(self) -> QuerySet[Enrolment]:
        enrolments = self.round.enrolments.all()
        if self._narrowed is not None:
            enrolments = enrolments.filter(pk__in=self._narrowed)
        in_run = Q(results__run=self.run.pk if self.run else 0)
        return enrolments.alias(result=FilteredRelation("results", condition=in_run))

    @cached_property
    def _narrowed(self) -> "QuerySet[Enrolment, int] | None":
        """A subquery for the database to start from, unless the user may see, and asks for, everyone."""
        if (
            self.user.is_office
            and self.user.is_active
            and not (self.search or self.college or self.school_class)
        ):
            return None
        enrolments = Enrolment.objects.visible_to(self.user)
        if self.search:
            enrolments = enrolments.matching(self.search)
        if self.college:
            enrolments = enrolments.filter(college=self.college)
        if self.school_class:
            enrolments = enrolments.filter(school_class=self.school_class)
        return enrolments.values_list("pk", flat=True)

    def _current(self) -> QuerySet[Enrolment]:
        # Leavers leave the queues, but can still be looked up.
        return self.scope() if self.search else self.scope().filter(status=Status.ENROLLED)

    def _members(self, view: str) -> QuerySet[Enrolment]:
        if view == "waiting":
            # A case that is under way is seen to its end, even if the student has left.
            mine = (routing.waiting_for(self.user, stage, self.stages) for stage in self.stages)
            return self.under_way().filter(reduce(or_, mine))
        if view == "unanimous":
            return self._members("waiting").filter(self._unanimous())
        members = self._current().filter(self._condition(view))
        if self.is_veiled and view in REVEALING:
            return members.filter(routing.entered_by(self.user, Outcome.LEVEL))
        return members

    def _order(self, view: str) -> list[OrderBy]:
        number = F("student__number").asc()
        if view in ("waiting", "unanimous"):
            return [F("school_class__name").asc(nulls_last=True), number]
        pool = NullIf("result__pool", Value(""))
        by_need = [] if self.is_veiled else [each.asc(nulls_last=True) for each in (pool, F("result__rank"))]
        return [*([F("listing__level__rank").desc()] if view == "listed" else []), *by_need, number]

    def _condition(self, view: str) -> Q:
        match view:
            case "todo":
                return self.flags.where(state=OPEN) & ~routing.entered_by(self.user, Outcome.STEP_ASIDE)
            case "later":
                return self.flags.where(state=Outcome.LATER)
            case "flagged":
                return self.flags.where()
            case "listed":
                return Q(listing__level__isnull=False)
            case "applied":
                return Q(application__status__in=applications.COUNTED)
            case "agreed":
                return self._both_list() & ~self.flags.where()
            case "unknown":
                return Q(result__rank__isnull=True)
            case "all":
                return Q()
        return self.flags.where(flag=view)

    def _both_list(self) -> Q:
        return self._condition("listed") & Q(result__suggested_rank__gt=0)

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
            enrolment__round__in=cases.round_before(self.round),
            enrolment__student=OuterRef("student"),
            level__rank__in=self.round.levels.values("rank"),
        )
        same = Q(progress=None, result__suggested_rank=Subquery(last.values("level__rank")))
        return same & ~self.flags.where(flag=Flag.CHECK_ANSWERS)

    def _entered(self, outcome: Outcome) -> set[int]:
        own = self.round.enrolments.filter(routing.entered_by(self.user, outcome))
        return set(own.values_list("pk", flat=True))
