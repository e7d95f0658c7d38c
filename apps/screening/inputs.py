"""What a run reads from the database."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from apps.campus.models import Round
from apps.cards.holdings import latest_year
from apps.committee.listing import rounds_with_complete_list
from apps.questionnaires.evidence import applications_in
from apps.screening.applicants import unlabelled
from apps.screening.models import Options
from apps.screening.versions import input_versions
from hardship.settings import Settings


class Member(NamedTuple):
    """An enrolled student, under the column names that `hardship.screening` reads."""

    number: str
    enrolment_id: int
    college: str | None
    entry_year: int | None
    declined_cards: bool
    label: int | None
    listed_level: int
    prompted: bool
    excused: bool
    not_reapplied: bool


@dataclass(frozen=True)
class Inputs:
    members: list[Member]
    taught_by: Round | None
    card_dates: tuple[date, date] | None
    settings: Settings
    sample_size: int
    versions: dict[str, str]

    @property
    def kept_settings(self) -> dict[str, Any]:
        return {**asdict(self.settings), "sample_size": self.sample_size}


def card_dates(round: Round | None) -> tuple[date, date] | None:
    return (round and round.card_dates) or latest_year()


def applicant_ids(round: Round) -> set[int]:
    return set(applications_in(round).values_list("enrolment", flat=True))


def gather(round: Round) -> Inputs:
    plan = _plan(round)
    # The versions come first, so that a change while the rest is read makes the run look stale, not fresh.
    return replace(plan, members=_members(round, plan.taught_by, plan.settings))


def declined_since(round: Round, inputs: Inputs) -> set[int]:
    """The enrolments that have withdrawn from card analysis since `inputs` were read."""
    declined = round.enrolments.filter(student__declined_cards=True).values_list("pk", flat=True)
    return {each.enrolment_id for each in inputs.members if not each.declined_cards}.intersection(declined)


def current_versions(round: Round, *, skip: Collection[str] = ()) -> dict[str, str]:
    return _plan(round, skip).versions


def _plan(round: Round, skip: Collection[str] = ()) -> Inputs:
    """All but the members."""
    taught_by = rounds_with_complete_list(round).first()
    options, dates = Options.of(round), card_dates(round)
    settings = Settings(
        levels=round.levels.count(),
        overlooked_share=options.overlooked_percent / 100,
        other_flags_share=options.other_flags_percent / 100,
        second_look_from_cards=options.second_look_from_cards,
        list_complete=taught_by == round,
        assessed=options.assessed,
    )
    plan = Inputs([], taught_by, dates, settings, options.sample_size, {})
    return replace(plan, versions=input_versions(round, taught_by, dates, plan.kept_settings, skip))


def _members(round: Round, taught_by: Round | None, settings: Settings) -> list[Member]:
    labels = labels_of(taught_by, settings.levels) if taught_by else {}
    enrolled = round.enrolments.current().values_list(
        "student__number",
        "pk",
        "college__name",
        "entry_year",
        "student__declined_cards",
        "listing__level__rank",
    )
    applicants = applicant_ids(round)
    previous = rounds_with_complete_list(round).exclude(pk=round.pk).first()
    # An office that takes no applications here has nobody who failed to reapply.
    before = labels_of(previous, settings.levels) if previous and applicants else {}
    members = []
    for number, pk, college, entry_year, declined, listed in sorted(enrolled):
        label, prompted = labels.get(number, (None, False))
        # Until this round's list is complete, applicants and last round's listed have not been missed.
        excused = (bool(label) or pk in applicants) and not settings.list_complete
        lapsed = number in before and before[number][0] > 0 and not (listed or pk in applicants)
        members.append(
            Member(number, pk, college, entry_year, declined, label, listed or 0, prompted, excused, lapsed)
        )
    return members


def labels_of(round: Round, levels: int) -> dict[str, tuple[int, bool]]:
    """An earlier round may have had more levels than this one."""
    rows = round.enrolments.exclude(pk__in=unlabelled(round).values("enrolment")).values_list(
        "student__number", "listing__level__rank", "listing__prompted"
    )
    return {number: (min(rank or 0, levels), bool(prompted)) for number, rank, prompted in rows}
