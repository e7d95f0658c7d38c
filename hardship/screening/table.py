"""Joins the two pools' findings into one row for each student, and flags it."""

from typing import Any

import pandas as pd

from hardship.screening.queues import raise_flags
from hardship.settings import Settings
from hardship.vocabulary import Check, Flag, Pool

RESULTS = [
    *["need", "rank", "suggested_level", "flags", "evidence", "assessed", "second_opinion", "reasons"],
    *["pool", "points", "checks"],
]
# What the roster holds about a student's application, as it is for someone who made none.
NO_APPLICATION = {
    "applied": False,
    "contradicted": False,
    "oddest": None,
    **dict.fromkeys(["points", "copies", "oddness", "unlikeness"], float("nan")),
}
_FOUND = {"need": "float64", "rank": "Int64", "suggested_level": "Int64", "pool": "str"}
_LISTS = ["evidence", "reasons"]


def tabulate(
    roster: pd.DataFrame, by_cards: pd.DataFrame, by_answers: pd.DataFrame, settings: Settings
) -> pd.DataFrame:
    """Whoever has findings by answers leaves the cards pool, whose ranks close up."""
    by_cards = by_cards.reindex(columns=[*_FOUND, *_LISTS, "second_opinion"])
    others = by_cards[~by_cards.index.isin(by_answers.index)]
    pools = [
        others.assign(pool=Pool.CARDS.value, rank=others["rank"].rank()),
        by_answers.assign(pool=Pool.ANSWERS.value),
    ]
    found = pd.concat(pools).reindex(index=roster.index, columns=[*_FOUND, *_LISTS]).astype(_FOUND)
    for column in _LISTS:
        found[column] = [cell if isinstance(cell, list) else [] for cell in found[column].tolist()]
    found["second_opinion"] = by_cards["second_opinion"].astype("boolean")
    table = roster.assign(**{column: found[column] for column in found.columns})

    standing = table["rank"] / table["rank"].groupby(table["pool"]).transform("count")
    queues = raise_flags(table.loc[standing.sort_values(kind="stable").index], settings)
    raised = {flag.value: set(queue.tolist()) for flag, queue in queues.items()}
    table["flags"] = [
        [flag for flag in raised if student in raised[flag]] for student in table.index.tolist()
    ]
    checks = {student: _checks(row) for student, row in table.loc[queues[Flag.CHECK_ANSWERS]].iterrows()}
    table["checks"] = pd.Series(
        {student: checks.get(student, []) for student in table.index.tolist()}, dtype=object
    )
    return table


def _checks(student: pd.Series) -> list[dict[str, Any]]:
    checks: list[dict[str, Any]] = []
    if student["contradicted"]:
        checks.append({"kind": Check.CONTRADICTION.value})
    if pd.notna(student["copies"]):
        checks.append({"kind": Check.IDENTICAL.value, "count": int(student["copies"])})
    if pd.notna(student["oddness"]):
        checks.append({"kind": Check.UNUSUAL.value, "questions": student["oddest"]})
    return checks
