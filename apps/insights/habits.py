from collections.abc import Sequence
from datetime import date

import pandas as pd

from apps.campus.models import Round
from apps.campus.models.students import EnrolmentQuerySet
from apps.cards.behaviour import figures_of
from apps.cards.holdings import holdings
from hardship.screening.features import MIN_MEALS


def habits_of(
    enrolments: EnrolmentQuerySet, round: Round, dates: tuple[date, date] | None, names: Sequence[str]
) -> pd.DataFrame:
    """Card figures by student number, without those who declined or were hardly seen."""
    numbers = list(enrolments.filter(student__declined_cards=False).values_list("student__number", flat=True))
    if not (dates and numbers and holdings().files):
        return pd.DataFrame(columns=list(names), dtype=float)
    figures = figures_of(numbers, dates, round.hours)
    return figures.loc[figures["meals"] >= MIN_MEALS, list(names)]
