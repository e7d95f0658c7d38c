"""Where each flag stands, and how often flags have proved right."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, Exists, Expression, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Round
from apps.questionnaires.evidence import in_special_group
from apps.questionnaires.models import COUNTED
from apps.review.models import Decision, FlagClosure, Outcome
from apps.screening.models import RaisedFlag, Result, Run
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

    def where(self, **conditions: str) -> Q:
        """The enrolments that have a flag with this `flag` or `state`."""
        raised, special = (each.filter(**conditions).order_by().values("case") for each in self._sources)
        if flag := conditions.get("flag"):
            return Q(pk__in=special if flag == Flag.SPECIAL_GROUP else raised)
        # A union can be looked up by key, where an OR would read every student.
        return Q(pk__in=raised.union(special, all=True))

    def states(self) -> dict[int, dict[str, str]]:
        """By enrolment ID and then by flag."""
        found: dict[int, dict[str, str]] = defaultdict(dict)
        for source in self._sources:
            for pk, flag, state in source.values_list("case", "flag", "state"):
                found[pk][flag] = state
        return found

    @cached_property
    def _sources(self) -> list[QuerySet[Any]]:
        applied = Q(flag=Flag.NOT_REAPPLIED, result__enrolment__application__status__in=COUNTED)
        holds = Q(listed_now=F("result__listed_rank")) & ~applied
        raised = (
            self._raised()
            .alias(listed_now=Coalesce("result__enrolment__listing__level__rank", 0))
            .annotate(case=F("result__enrolment"))
            .annotate(state=_answered_or(Case(When(holds, then=Value(OPEN)), default=Value(OVERTAKEN))))
        )
        # These students must reach a counsellor whether or not the round is ever screened.
        special = (
            self.round.enrolments.filter(in_special_group(self.round, self.within), listing__level=None)
            .annotate(case=F("pk"), flag=Value(Flag.SPECIAL_GROUP.value))
            .annotate(state=_answered_or(Value(OPEN)))
        )
        return [raised, special]

    def _raised(self) -> QuerySet[RaisedFlag]:
        run = self.run.pk if self.run else 0
        if self.within is not None:
            return RaisedFlag.objects.filter(result__run=run, result__enrolment__in=self.within)
        # With a join, SQLite would start from the run's many results and not from the few flags.
        return RaisedFlag.objects.filter(Exists(Result.objects.filter(pk=OuterRef("result"), run=run)))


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
