"""A user's cases in one round, narrowed and put in order."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.db.models import Count, F, FilteredRelation, Q, QuerySet, Value
from django.db.models.functions import NullIf
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.models import Enrolment, Round
from apps.questionnaires.models import COUNTED
from apps.review import cases
from apps.review.flags import OPEN, Flags
from apps.review.models import Outcome
from apps.screening.models import Run
from apps.screening.wording import FLAGS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

VIEWS: dict[str, "StrOrPromise"] = {
    "todo": _("To do"),
    "later": _("Left for later"),
    "flagged": _("Flagged"),
    "listed": _("On the list"),
    "applied": _("Applied"),
    "agreed": _("Agreed"),
    **{flag: words.label for flag, words in FLAGS.items()},
    "unknown": _("Too little evidence"),
    "all": _("Everyone"),
}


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
        return Flags(self.round, self.run)

    def enrolments(self, view: str) -> QuerySet[Enrolment]:
        """Applicants and then the others, each by rank; on the list, the highest level first."""
        pool = NullIf("result__pool", Value(""))
        order = [each.asc(nulls_last=True) for each in (pool, F("result__rank"), F("student__number"))]
        if view == "listed":
            order.insert(0, F("listing__level__rank").desc())
        return self._scope().filter(self._condition(view)).order_by(*order)

    def ids(self, view: str) -> "QuerySet[Enrolment, int]":
        return self.enrolments(view).values_list("pk", flat=True)

    def first(self, view: str, limit: int) -> list[cases.Case]:
        return list(cases.load(self.round, self.run, self.ids(view)[:limit]))

    def counts(self) -> dict[str, int]:
        return self._scope().aggregate(**{view: Count("pk", filter=self._condition(view)) for view in VIEWS})

    def _scope(self) -> QuerySet[Enrolment]:
        enrolments = Enrolment.objects.visible_to(self.user).filter(round=self.round)
        # Leavers leave the queues, but can still be looked up.
        enrolments = enrolments.matching(self.search) if self.search else enrolments.current()
        if self.college:
            enrolments = enrolments.filter(college=self.college)
        if self.school_class:
            enrolments = enrolments.filter(school_class=self.school_class)
        in_run = Q(results__run=self.run.pk if self.run else 0)
        return enrolments.alias(result=FilteredRelation("results", condition=in_run))

    def _condition(self, view: str) -> Q:
        listed = Q(listing__level__isnull=False)
        match view:
            case "todo":
                return self.flags.where(state=OPEN)
            case "later":
                return self.flags.where(state=Outcome.LATER)
            case "flagged":
                return self.flags.where()
            case "listed":
                return listed
            case "applied":
                return Q(application__status__in=COUNTED)
            case "agreed":
                return listed & Q(result__suggested_rank__gt=0) & ~self.flags.where()
            case "unknown":
                return Q(result__rank__isnull=True)
            case "all":
                return Q(pk__isnull=False)
        return self.flags.where(flag=view)
