"""Where each flag stands, and how often flags have proved right."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from apps.review.models import Decision, FlagClosure, Outcome
from apps.screening.models import RaisedFlag, Run
from hardship.vocabulary import Flag

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

OPEN = "open"
# The list has changed since the run, so the flag no longer describes this student.
OVERTAKEN = "overtaken"
STATES = {OPEN: _("To do"), OVERTAKEN: _("List has changed"), **dict(Outcome.choices)}
# Fewer answers than this make no rate worth quoting.
FEWEST_ANSWERS = 10


class State(TypedDict):
    state: str


def flags_of(run: Run | None) -> "QuerySet[WithAnnotations[RaisedFlag, State]]":
    """The run's flags, each with its `state`: the outcome that last answered it, `OVERTAKEN` or `OPEN`."""
    # A level answers every flag, even one that a later run raises.
    answers = Decision.objects.filter(
        Q(outcome=Outcome.LEVEL) | Q(closures__flag=OuterRef("flag")), enrolment=OuterRef("result__enrolment")
    )
    unanswered = Case(When(listed_now=F("result__listed_rank"), then=Value(OPEN)), default=Value(OVERTAKEN))
    return (
        RaisedFlag.objects.filter(result__run=run.pk if run else 0)
        .alias(listed_now=Coalesce("result__enrolment__listing__level__rank", 0))
        .annotate(state=Coalesce(Subquery(answers.values("outcome")[:1]), unanswered))
    )


def proved_right(flag: str, outcome: Outcome, change: int) -> bool | None:
    """`change` is how many levels the decision moved the student up."""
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
