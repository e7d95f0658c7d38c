"""The steps of a screening, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from hardship.cards.behaviour import Behaviour
from hardship.screening.answers import Answers
from hardship.screening.coverage import Coverage, find_coverage
from hardship.screening.features import card_features
from hardship.screening.ordering import Ordering, order_by_cards
from hardship.screening.queues import raise_flags
from hardship.screening.reasons import FIGURES, peer_medians
from hardship.settings import Settings

_GIVEN = {"label": "Int64", "listed_level": "int64", "prompted": "bool", "excused": "bool"}
_FOUND = {"need": "float64", "rank": "Int64", "suggested_level": "Int64", "second_opinion": "boolean"}
_LISTS = ["evidence", "reasons"]
_RESULTS = ["need", "rank", "suggested_level", "flags", "evidence", "assessed", "second_opinion", "reasons"]


@dataclass(frozen=True)
class Screening:
    """What a screening found. What is unknown is missing, or an empty list.

    `results` has a row for every student given, in their order:

    - `pool`: "answers" or "cards"; missing for a student who has no rank. `rank` counts within the pool.
    - `need`, `suggested_level`, `points`, `flags`, `assessed`, `second_opinion`.
    - `evidence`: which of "cards" and "answers" were used.
    - `reasons`: {"figure" or "question": key, "value", "peers", "raises"}. For a question, `peers` is the
      applicants' median, their commonest option, or the list of options that most of them chose.
    - `checks`: why `check_answers` was raised. Any of {"kind": "contradiction"},
      {"kind": "unusual", "questions": [the oddest]} and {"kind": "identical", "count": sheets alike}.

    In `report`, `method`, `trained_on` and `agreement` describe the card models, over everyone with cards.
    `report["pools"][pool]` has each pool's `method` ("model", "rule" or "none"), `students`, `trained_on` and
    `agreement`. The answers pool's agreement may hold "combined", "answers_only", "logistic", "ffm" and
    "points". That pool also has `set_aside` (sheets kept out of training), `questions` ({"question", "rsr"},
    the most telling first) and `taught_by`: "this_round", "earlier_round", "earlier_list" (this round's
    sheets with an earlier list) or None.
    """

    results: pd.DataFrame
    peers: pd.DataFrame  # By year group's key: the median of each `Figure` among its scored students.
    report: dict[str, Any]  # Plain values, ready for JSON.
    # Each applicant's row of `results`, to stand in if they withdraw their card consent...
    without_cards: pd.DataFrame
    # ...or their application. A stand-in's rank may tie with another student's.
    without_answers: pd.DataFrame


def screen(
    students: pd.DataFrame,
    behaviour: Behaviour | None,
    settings: Settings,
    progress: Callable[[float], None] = lambda fraction: None,
    answers: Answers | None = None,
) -> Screening:
    """Screen a round. docs/methods.md describes the columns that go in and come out.

    `progress` is called with the fraction done, and may raise to cancel.
    """
    if not students.index.is_unique:
        raise ValueError("Each student must have one row.")
    progress(0.0)
    # Sorted, and on one thread, so that neither the caller's order nor the machine changes a result.
    roster = students.sort_index().astype(_GIVEN)
    roster["group"] = roster["entry_year"].astype("Int64").astype("string").fillna("").astype(str)
    coverage = find_coverage(roster, settings.assessed)
    roster["assessed"] = coverage.students
    labelled = roster[roster["assessed"] & roster["label"].notna()]

    ordering, peers = Ordering(), pd.DataFrame(columns=FIGURES, dtype=float)
    with threadpool_limits(1):
        if behaviour and (cards := card_features(behaviour, roster["group"], settings.seed)):
            progress(0.1)
            ordering = order_by_cards(cards, labelled, settings, lambda done: progress(0.1 + 0.85 * done))
            peers = peer_medians(cards)

    table = _tabulate(roster, ordering, settings)
    progress(1.0)
    results = table.loc[students.index, _RESULTS]
    results["pool"] = pd.Series("cards", results.index).where(results["rank"].notna())
    results = results.assign(points=float("nan"), checks=[[] for _ in results.index])
    return Screening(
        results,
        peers.reindex(list(coverage.year_groups)),
        _report(table, coverage, ordering),
        results[:0],
        results[:0],
    )


def _tabulate(roster: pd.DataFrame, ordering: Ordering, settings: Settings) -> pd.DataFrame:
    found = ordering.findings.reindex(index=roster.index, columns=[*_FOUND, *_LISTS]).astype(_FOUND)
    for column in _LISTS:
        found[column] = [cell if isinstance(cell, list) else [] for cell in found[column]]
    table = roster.assign(**{column: found[column] for column in found.columns})
    queues = raise_flags(table.dropna(subset="rank").sort_values("rank"), settings)
    table["flags"] = [[flag.value for flag in queues if student in queues[flag]] for student in table.index]
    return table


def _report(table: pd.DataFrame, coverage: Coverage, ordering: Ordering) -> dict[str, Any]:
    compared = table[table["assessed"]].dropna(subset=["label", "second_opinion"])
    listed, opinion = compared["label"] > 0, compared["second_opinion"]
    return {
        "method": ordering.method,
        "students": len(table),
        "scored": len(ordering.findings),
        "trained_on": ordering.trained_on,
        "groups": [
            {
                "key": key,
                "students": len(group),
                "scored": int(group["rank"].count()),
                "listed": int((group["label"] > 0).sum()),
                "assessed": assessed,
                "overruled": key in coverage.overruled,
            }
            for key, assessed in coverage.year_groups.items()
            for group in [table[table["group"] == key]]
        ],
        "unassessed_colleges": coverage.unassessed_colleges,
        "agreement": ordering.agreement,
        "relabelled": {
            "to_hardship": int((opinion & ~listed).sum()),
            "from_hardship": int((listed & ~opinion).sum()),
        },
        "selected_features": ordering.selected_features,
    }
