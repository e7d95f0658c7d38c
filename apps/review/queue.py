"""A user's cases in one round, narrowed and put in order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING

from django.db.models import F, OrderBy, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Status
from apps.committee.models import Listing
from apps.questionnaires import models as applications
from apps.questionnaires.evidence import applications_in
from apps.review import cases, routing
from apps.review.flags import LEADING, OPEN, Flags
from apps.review.models import Outcome, Progress, Stage
from apps.review.selection import Selection
from apps.review.stages import stages_of
from apps.screening.models import Result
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
        flagged, aside = self._flag_states, self._entered(Outcome.STEP_ASIDE)
        both = self._current("agreed").filter(self._both_list()).values_list("pk", flat=True)
        by_flag = Counter(flag for flags in flagged.values() for flag in flags)
        counts = {
            "waiting": self.count("waiting"),
            **self._sizes(),
            **{flag: by_flag[flag] for flag in FLAGS},
            "todo": sum(OPEN in flags.values() and pk not in aside for pk, flags in flagged.items()),
            "later": sum(Outcome.LATER in flags.values() for flags in flagged.values()),
            "flagged": len(flagged),
            "agreed": len(set(both) - set(flagged)),
        }
        return counts | {view: self.count(view) for view in REVEALING if self.is_veiled}

    def still_to_see(self) -> int:
        """How many are in "todo" or "later"."""
        aside = self._entered(Outcome.STEP_ASIDE)
        return sum(
            Outcome.LATER in flags.values() or (OPEN in flags.values() and pk not in aside)
            for pk, flags in self._flag_states.items()
        )

    def agreed_ranks(self, ids: Iterable[int]) -> dict[int, int]:
        """For those of the cases that can be confirmed in one step."""
        rank = Coalesce("progress__agreed_rank", "result__suggested_rank")
        return dict(self._members("unanimous").filter(pk__in=ids).values_list("pk", rank))

    def waiting_at(self, stage: Stage) -> QuerySet[Enrolment]:
        return self.under_way(stage).filter(routing.waiting_for(self.user, stage, self.stages))

    def under_way(self, *stages: Stage) -> QuerySet[Enrolment]:
        """All who have a case at these stages, and some who have not."""
        numbers = [stage.number for stage in stages]
        applied = [applications_in(self.round)] if self.stages[0].number in numbers else []
        return self._among(Progress.objects.filter(stage__in=numbers), *applied)

    def _current(self, view: str) -> QuerySet[Enrolment]:
        start = self.scope()
        if view in ("listed", "agreed"):
            start = self._among(self._listings())
        elif view == "applied":
            start = self._among(applications_in(self.round))
        # Leavers leave the queues, but can still be looked up.
        return start if self.search else start.filter(status=Status.ENROLLED)

    @cached_property
    def _gone(self) -> "QuerySet[Enrolment, int]":
        gone = self.scope().none() if self.search else self.scope().filter(status=Status.LEFT)
        return gone.values_list("pk", flat=True)

    @cached_property
    def _flag_states(self) -> dict[int, dict[str, str]]:
        gone = set(self._gone)
        return {pk: flags for pk, flags in self.flags.states().items() if pk not in gone}

    def _sizes(self) -> dict[str, int]:
        """The whole campus is counted in indexes, less its leavers, and not student by student."""
        if not self.is_whole_campus:
            return {view: self.count(view) for view in ("listed", "applied", "unknown", "all")}
        ranked = Result.objects.filter(run=self.run.pk if self.run else 0, rank__isnull=False)
        listed, applied, known = (
            rows.exclude(enrolment__in=self._gone).count()
            for rows in (self._listings(), applications_in(self.round), ranked)
        )
        everyone = self.count("all")
        return {"listed": listed, "applied": applied, "unknown": everyone - known, "all": everyone}

    def _listings(self) -> QuerySet[Listing]:
        return Listing.objects.filter(level__in=self.round.levels.all())

    def _members(self, view: str) -> QuerySet[Enrolment]:
        if view == "waiting":
            # A case that is under way is seen to its end, even if the student has left.
            mine = (routing.waiting_for(self.user, stage, self.stages) for stage in self.stages)
            quick = routing.may_reach_office(self.stages) if self.is_whole_campus else Q()
            return self.under_way(*self.stages).filter(quick, reduce(or_, mine))
        if view == "unanimous":
            return self._members("waiting").filter(self._unanimous())
        members = self._current(view).filter(self._condition(view))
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
