"""Where each flag stands, and how often flags have proved right."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from django.db.models import Case, Exists, Expression, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Round
from apps.committee.models import Listing
from apps.questionnaires.evidence import in_special_group
from apps.questionnaires.models import Application
from apps.review.models import Decision, FlagClosure, Outcome
from apps.screening.models import RaisedFlag, Run
from hardship.vocabulary import Flag

OPEN = "open"
# The list has changed or the student has applied since the run, so the flag no longer describes them.
OVERTAKEN = "overtaken"
STATES = {OPEN: _("To do"), OVERTAKEN: _("No longer applies"), **dict(Outcome.choices)}
# The flags that point a decision one way, which then cannot count as agreeing with the models.
LEADING = (Flag.OVERLOOKED, Flag.LEVEL_LOW, Flag.SECOND_LOOK, Flag.RANDOM_SAMPLE)
# Fewer answers than this make no rate worth quoting.
FEWEST_ANSWERS = 10


@dataclass(frozen=True)
class Flags:
    """Some cases' flags, each with its state: the outcome that last answered it, `OVERTAKEN` or `OPEN`."""

    round: Round
    run: Run | None
    # The IDs of the cases, as a list or a subquery. None is the whole round.
    within: Iterable[int] | None = None

    def where(self, *, flag: str = "", state: str = "") -> Q:
        """The enrolments that have this flag, or one in this state, or any."""
        sources = [each.filter(state=state) for each in self._stated] if state else self._sources
        raised, special = (each.values("case") for each in sources)
        if flag:
            return Q(pk__in=special if flag == Flag.SPECIAL_GROUP else raised.filter(flag=flag))
        # A union can be looked up by key, where an OR would read every student.
        return Q(pk__in=raised.union(special, all=True))

    def rows(self, *order: str) -> list[tuple[int, str, str]]:
        """Each one's enrolment ID, flag and state."""
        sources = (each.order_by(*order) for each in self._stated)
        return [row for each in sources for row in each.values_list("case", "flag", "state")]

    @cached_property
    def _sources(self) -> list[QuerySet[Any]]:
        raised = RaisedFlag.objects.filter(run=self.run.pk if self.run else 0).order_by()
        if self.within is not None:
            raised = raised.filter(enrolment__in=self.within)
        # These students must reach a counsellor whether or not the round is ever screened.
        special = self.round.enrolments.filter(in_special_group(self.round, self.within), listing__level=None)
        return [
            raised.annotate(case=F("enrolment")),
            special.annotate(case=F("pk"), flag=Value(Flag.SPECIAL_GROUP.value)),
        ]

    @cached_property
    def _stated(self) -> list[QuerySet[Any]]:
        return [each.annotate(state=state) for each, state in zip(self._sources, _states(), strict=True)]


@cache
def _states() -> tuple[Coalesce, Coalesce]:
    """Of a raised flag and of a special group's. Building them takes longer than running them."""
    applied = Exists(Application.objects.counted().filter(enrolment=OuterRef("case")))
    listed = Listing.objects.filter(enrolment=OuterRef("case")).values("level__rank")
    unanswered = Case(
        When(Q(flag=Flag.NOT_REAPPLIED) & applied, then=Value(OVERTAKEN)),
        When(listed_rank=Coalesce(Subquery(listed), 0), then=Value(OPEN)),
        default=Value(OVERTAKEN),
    )
    return _answered_or(unanswered), _answered_or(Value(OPEN))


def _answered_or(otherwise: Expression) -> Coalesce:
    # A level answers every flag, even one that a later run raises.
    answers = Decision.objects.filter(
        Q(outcome=Outcome.LEVEL) | Q(closures__flag=OuterRef("flag")), enrolment=OuterRef("case")
    )
    return Coalesce(Subquery(answers.values("outcome")[:1]), otherwise)


def proved_right(flag: str, outcome: Outcome, change: int) -> bool | None:
    """`change` is how many levels the decision moved the student up."""
    if flag == Flag.CHECK_ANSWERS:
        return None  # No outcome says whether the answers were true.
    match outcome:
        case Outcome.LEVEL:
            return change < 0 if flag == Flag.SECOND_LOOK else change > 0
        case Outcome.INVITE | Outcome.NO_NEED:
            return (outcome == Outcome.INVITE) != (flag == Flag.SECOND_LOOK)
    return None


@dataclass(frozen=True)
class TrackRecord:
    confirmed: int
    answered: int

    @property
    def share(self) -> float:
        return self.confirmed / self.answered


def track_records() -> dict[str, TrackRecord]:
    """By flag, over the whole office and every round, counting each case's last answer."""
    closures = FlagClosure.objects.order_by("pk").values_list("decision__enrolment", "flag", "confirmed")
    latest = {(enrolment, flag): confirmed for enrolment, flag, confirmed in closures}
    counts = Counter((flag, confirmed) for (_enrolment, flag), confirmed in latest.items())
    records = {
        flag: TrackRecord(counts[flag, True], counts[flag, True] + counts[flag, False]) for flag in Flag
    }
    return {flag: record for flag, record in records.items() if record.answered >= FEWEST_ANSWERS}
