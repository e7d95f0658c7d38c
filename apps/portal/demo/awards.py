"""A grant that is part approved, another untouched, and a month's subsidy that waits for counsellors."""

from contextlib import suppress

from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.awards.approvals import add_by_hand, approve
from apps.awards.models import NomineeState, Programme, Tier, Unit
from apps.awards.payments import pay_awards
from apps.awards.programmes import create_programme
from apps.awards.proposal import digest, propose
from apps.awards.subsidy.services import Rule, decide, months_held, start_month
from apps.campus.models import Round
from apps.jobs.terminal import wait_for

TERM_MONTHS = (3, 4, 5, 10, 11, 12)


def populate(operator: User, round: Round) -> None:
    # A campus of a few students has nobody to award, and too few to compare.
    with suppress(Refusal):
        _grants(operator, round)
    with suppress(Refusal):
        _subsidy(operator, round)


def _grants(operator: User, round: Round) -> None:
    lowest, *_between, highest = round.levels.all()
    listed = round.enrolments.current().filter(listing__level__isnull=False).count()
    grant = create_programme(
        operator,
        Programme(round=round, name=gettext("National grant"), unit=Unit.PLACES, total=listed * 4 // 5),
        [
            Tier(name=gettext("First tier"), fen=450_000, level=highest),
            Tier(name=gettext("Second tier"), fen=330_000, level=lowest),
        ],
    )
    create_programme(
        operator,
        Programme(
            round=round, name=gettext("Winter clothing allowance"), unit=Unit.FEN, total=listed // 6 * 50_000
        ),
        [Tier(name=gettext("Single tier"), fen=50_000, level=highest)],
    )
    lines = [line for line in propose(grant) if line.inside]
    for line in lines[: len(lines) // 2]:
        approve(operator, grant, digest([line]), only=line.key)
    pay_awards(operator, grant)
    if veteran := round.enrolments.current().filter(college=lines[-1].college_id, listing=None).first():
        add_by_hand(operator, grant, veteran, grant.tiers.earliest("fen").pk, gettext("Veteran"))


def _subsidy(operator: User, round: Round) -> None:
    if first_day := next((day for day in months_held() if day.month in TERM_MONTHS), None):
        budget = round.enrolments.current().count() // 25 * Rule.fen
        wait_for(start_month(operator, round, first_day, Rule(budget_fen=budget)))
        month = round.subsidy_months.get()
        proposed = month.nominees.filter(state=NomineeState.PROPOSED).order_by("position")
        decide(operator, month, [each.pk for each in proposed][::3], NomineeState.CONFIRMED)
