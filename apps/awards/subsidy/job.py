"""The background job: check a month's card data, and line up the students who meet the rule."""

from calendar import monthrange
from dataclasses import asdict
from datetime import date, timedelta
from math import ceil
from typing import Any

import pandas as pd
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.refusal import Refusal
from apps.awards.models import Nominee, NomineeState, SubsidyMonth
from apps.awards.subsidy.places import considered, fill
from apps.awards.subsidy.services import Rule, require_workable
from apps.awards.turns import take_turn
from apps.campus.models import Round, Student
from apps.cards.behaviour import canteen_sales, customers_by_day, diners_on
from apps.jobs.work import Work
from hardship import subsidy

FEWEST_TERM_DAYS = 15
MOST_VANISHED = 0.1
HALF_YEAR = timedelta(days=183)


def work_out_month(work: Work, round_id: int, month: str, accept_gaps: bool, **settings: Any) -> None:
    round, first_day, rule = Round.objects.get(pk=round_id), date.fromisoformat(month), Rule(**settings)
    require_workable(round, first_day)
    work.progress(0.1, gettext_noop("Reading card transactions"))
    sexes = dict(considered(round).values_list("student__number", "student__sex"))
    days = _term_days(list(sexes), first_day, accept_gaps=accept_gaps)
    work.progress(0.6)
    needed = ceil(rule.meals * len(days) / 30)
    regulars = subsidy.regulars_among(diners_on(list(sexes), days, round.hours), needed)
    if len(regulars) < subsidy.FEWEST_PEERS:
        message = gettext(
            "Too few students ate %(meals)s canteen meals to compare them. Check the merchants' kinds, or "
            "ask for fewer meals."
        )
        raise Refusal(message % {"meals": needed})
    listed = subsidy.shortlist(regulars, rule.cheapest_percent / 100, sexes if rule.sexes_apart else None)
    facts = asdict(rule) | {"term_days": len(days), "meals_needed": needed, "regulars": len(regulars)}
    with work.publishing():
        saved = _publish(round, first_day, facts, listed)
        audit.record(work.actor, gettext_noop("Worked out a month's meal subsidy"), saved, listed=len(listed))


def _term_days(numbers: list[str], first_day: date, *, accept_gaps: bool) -> list[date]:
    days = [first_day + timedelta(days=at) for at in range(monthrange(first_day.year, first_day.month)[1])]
    customers = customers_by_day(numbers, (first_day - HALF_YEAR, days[-1] + HALF_YEAR))
    empty = [day for day in days if day not in customers.index]
    if empty == days:
        raise Refusal(gettext("There are no card transactions for this month. Import them first."))
    in_term = subsidy.term_days(customers, days)
    if empty and not accept_gaps:
        message = gettext(
            "The card data has nothing for %(count)s of this month's days, from %(day)s. Import the rest, "
            "or say that the canteens were closed."
        )
        raise Refusal(message % {"count": len(empty), "day": empty[0].isoformat()})
    if len(in_term) < FEWEST_TERM_DAYS:
        message = gettext(
            "Most students were on campus on only %(count)s of this month's days; %(least)s are needed. It"
            " is a vacation month, or its card data is incomplete."
        )
        raise Refusal(message % {"count": len(in_term), "least": FEWEST_TERM_DAYS})
    if not accept_gaps:
        _require_every_canteen(numbers, days)
    return in_term


def _require_every_canteen(numbers: list[str], days: list[date]) -> None:
    before = canteen_sales(numbers, (days[0] - timedelta(days=30), days[0] - timedelta(days=1)))
    share = subsidy.vanished_share(before, canteen_sales(numbers, (days[0], days[-1])))
    if share > MOST_VANISHED:
        message = gettext(
            "Canteens that made %(share)s of the previous month's sales have none in this one. Import the "
            "rest, or say that the canteens were closed."
        )
        raise Refusal(message % {"share": f"{share:.0%}"})


def _publish(round: Round, first_day: date, facts: dict[str, Any], listed: pd.DataFrame) -> SubsidyMonth:
    # On PostgreSQL, a withdrawal under way waits for these rows, or these for it.
    list(Student.objects.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    month, _created = SubsidyMonth.objects.get_or_create(
        first_day=first_day, defaults={"round": round, **facts}
    )
    take_turn(month)
    require_workable(round, first_day)
    SubsidyMonth.objects.filter(pk=month.pk).update(**facts)
    month.refresh_from_db()

    # Working a month out again undoes nobody's word.
    confirmed = list(month.nominees.filter(state=NomineeState.CONFIRMED).values_list("enrolment", flat=True))
    month.nominees.exclude(state=NomineeState.STRUCK).delete()
    month.nominees.update(position=None, meals=None, price_fen=None, peers_price_fen=None)
    enrolments = dict(considered(round).values_list("student__number", "pk"))
    figures = listed[["meals", "price", "peers_price"]].round().astype(int)
    Nominee.objects.bulk_create(
        [
            Nominee(
                month=month,
                enrolment_id=enrolments[number],
                fen=month.fen,
                position=position,
                meals=meals,
                price_fen=price,
                peers_price_fen=peers_price,
            )
            for position, (number, meals, price, peers_price) in enumerate(figures.itertuples(), start=1)
            if number in enrolments
        ],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["month", "enrolment"],
        update_fields=["fen", "position", "meals", "price_fen", "peers_price_fen"],
    )
    fill(month)
    month.nominees.filter(state=NomineeState.PROPOSED, enrolment__in=confirmed).update(
        state=NomineeState.CONFIRMED
    )
    return month
