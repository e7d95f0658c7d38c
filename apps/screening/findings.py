"""Turns the tables that `hardship` returns into rows and JSON to store."""

from collections import defaultdict
from typing import Any

import pandas as pd

from apps.screening.inputs import Member
from apps.screening.models import Result, StandIn
from hardship.cards.behaviour import Behaviour
from hardship.screening import Screening
from hardship.vocabulary import Figure, Flag

# A median of fewer would say too much about single classmates.
SMALLEST_PEER_GROUP = 10


def results(
    members: list[Member], behaviour: Behaviour | None, screening: Screening, sample: set[str]
) -> list[tuple[Result, list[str]]]:
    """Each student's unsaved result, with the flags that it raises."""
    found, assessed = _findings(screening.results), screening.results["assessed"].to_dict()
    stand_ins = {
        StandIn.WITHOUT_CARDS: _findings(screening.without_cards),
        StandIn.WITHOUT_ANSWERS: _findings(screening.without_answers),
    }
    figures = _by_index(behaviour.figures[list(Figure)]) if behaviour else {}
    monthly = _monthly(behaviour) if behaviour else {}
    rows = []
    for member in members:
        own = found[member.number]
        flags = own.pop("flags") + [Flag.NOT_REAPPLIED] * member.not_reapplied
        flags += [Flag.RANDOM_SAMPLE] * (member.number in sample)
        result = Result(
            enrolment_id=member.enrolment_id,
            year_group=_year_group(member.entry_year),
            assessed=assessed[member.number],
            listed_rank=member.listed_level,
            figures=figures.get(member.number, {}),
            monthly=monthly.get(member.number, []),
            stand_ins={key: each[member.number] for key, each in stand_ins.items() if member.number in each},
            **own,
        )
        rows.append((result, flags))
    return rows


def _findings(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    table = table.assign(suggested_rank=table["suggested_level"], pool=table["pool"].fillna(""))
    return _by_index(table[[*Result.FINDINGS, "flags"]])


def peers(students: pd.DataFrame, behaviour: Behaviour | None, screening: Screening) -> dict[str, Any]:
    if behaviour is None:
        return {}
    groups = students["entry_year"].astype("string").fillna("")
    months = behaviour.monthly.assign(
        group=behaviour.monthly["student"].map(groups), month=_month_names(behaviour)
    )
    prices = months.groupby(["group", "month"])["meal_price"].agg(["median", "count"]).reset_index()
    prices = prices[prices["count"] >= SMALLEST_PEER_GROUP].round(2)
    scored = behaviour.figures["meal_price"].reindex(groups.index).groupby(groups).count()
    return {
        key: {
            "figures": figures if scored[key] >= SMALLEST_PEER_GROUP else {},
            "monthly": prices[prices["group"] == key].set_index("month")["median"].to_dict(),
        }
        for key, figures in _by_index(screening.peers).items()
    }


def _year_group(entry_year: int | None) -> str:
    return "" if entry_year is None else str(entry_year)


def _month_names(behaviour: Behaviour) -> "pd.Series[str]":
    return pd.to_datetime(behaviour.monthly["month"]).astype("string").str[:7]


def _monthly(behaviour: Behaviour) -> dict[str, list[list[Any]]]:
    """For each student, `[month, spend, meals, meal price]` in order of month."""
    table = behaviour.monthly[["student", "spend", "meals", "meal_price"]].round(2)
    table.insert(1, "month", _month_names(behaviour))
    months = defaultdict(list)
    for student, *month in _plain(table.sort_values("month")).to_numpy().tolist():
        months[student].append(month)
    return months


def _by_index(table: pd.DataFrame) -> dict[Any, dict[Any, Any]]:
    return _plain(table).to_dict("index")


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """Python's own values, with None for whatever is missing."""
    return table.astype(object).where(table.notna(), None)
