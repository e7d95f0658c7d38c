"""The measurements that are cheap enough for every run."""

from typing import Any

import pandas as pd

from hardship.cards.behaviour import Behaviour
from hardship.evaluation.charts import calibration, relabelling
from hardship.evaluation.fairness import mark_gaps, rates_by
from hardship.evaluation.methods import at_quota, by_chance, can_measure, lead_over_rule
from hardship.screening import Screening
from hardship.screening.agreement import measure_agreements
from hardship.vocabulary import Figure, Flag, Pool


def evaluate(
    screening: Screening, students: pd.DataFrame, behaviour: Behaviour | None, traits: pd.DataFrame
) -> dict[str, Any]:
    """`students` are as `screen` took them, and `traits` has a column for each way of grouping them.

    - `measured`: for "answers", "cards" and "all_cards" (everyone with cards, applicants too), where enough
      of them are listed and enough are not: `students`, `listed`, `methods`, `lead` and `calibration`.
    - `fairness`: by pool and trait, each group's rates of `overlooked`, `other` flags and `missed`.
    - `relabelling`: groups of students, by meal price and meals a month.
    """
    results, pools = screening.results, screening.report["pools"]
    judged = results["assessed"] & students["label"].notna() & ~students["prompted"].astype(bool)
    listed = (students["label"][judged] > 0).astype(bool)
    in_pool = {pool.value: listed[results["pool"][judged] == pool] for pool in (Pool.ANSWERS, Pool.CARDS)}
    by_cards = screening.scores[Pool.CARDS]
    measured = {
        "answers": _measure(
            screening.scores[Pool.ANSWERS], in_pool["answers"], pools["answers"]["agreement"]
        ),
        "cards": _measure(by_cards, in_pool["cards"], pools["cards"]["agreement"]),
    }
    with_cards = listed[listed.index.isin(by_cards.index)]
    if len(with_cards) > len(in_pool["cards"]):
        measured["all_cards"] = _measure(by_cards, with_cards, screening.report["agreement"])
    if pools["answers"]["taught_by"] == "earlier_round":
        # The list judged the earlier sheets, not these, so only the screening's own figures hold.
        in_pool["answers"] = listed.iloc[:0]
        measured["answers"] = _as_reported(pools["answers"]["agreement"])

    fairness = {
        pool: _fairness(
            results.assign(listed_level=students["listed_level"])[results["pool"] == pool], known, traits
        )
        for pool, known in in_pool.items()
        if pools[pool]["students"]
    }
    mark_gaps(rates for pool in fairness.values() for trait in pool.values() for rates in trait.values())
    return {
        "measured": {key: each for key, each in measured.items() if each},
        "fairness": fairness,
        "relabelling": _relabelling(results, students, behaviour),
    }


def _measure(scores: pd.DataFrame, listed: pd.Series, agreement: dict[str, Any]) -> dict[str, Any] | None:
    if not can_measure(listed):
        return None
    scores, listed = scores.reindex(listed.index).reset_index(drop=True), listed.reset_index(drop=True)
    methods = {}
    for name, figures in (agreement or measure_agreements(scores, listed)).items():
        score = scores[name].dropna()
        if can_measure(listed[score.index]):
            methods[name] = figures | at_quota(score, listed[score.index])
    return {
        "students": len(listed),
        "listed": int(listed.sum()),
        "methods": {**methods, "random": by_chance(listed)},
        "lead": lead_over_rule(scores, listed),
        "calibration": calibration(scores["combined"], listed) if "combined" in scores else None,
    }


def _as_reported(agreement: dict[str, Any]) -> dict[str, Any]:
    students, methods = agreement["combined"]["students"], {**agreement, "random": {"auc": 0.5}}
    return {"students": students, "listed": None, "methods": methods, "lead": None, "calibration": None}


def _fairness(pool: pd.DataFrame, listed: pd.Series, traits: pd.DataFrame) -> dict[str, Any]:
    overlooked = pool["flags"].map(lambda flags: Flag.OVERLOOKED in flags)
    # Only these can get the other flags. Among everyone, a group with more listed would seem singled out.
    heard = (pool["listed_level"] > 0) | (pool["pool"] == Pool.ANSWERS)
    outcomes = {"overlooked": overlooked, "other": (pool["flags"].map(len) > overlooked)[heard]}
    if can_measure(listed):
        outcomes["missed"] = pool["rank"][listed.index].astype(int).rank()[listed] > listed.sum()
    return {
        trait: {name: rates_by(traits[trait], outcome) for name, outcome in outcomes.items()}
        for trait in traits.columns
    }


def _relabelling(results: pd.DataFrame, students: pd.DataFrame, behaviour: Behaviour | None) -> list[Any]:
    if behaviour is None:
        return []
    listed, figures = students["label"][results["assessed"]] > 0, behaviour.figures
    return relabelling(
        listed, results["second_opinion"], figures[Figure.MEAL_PRICE], figures[Figure.MEALS_PER_MONTH]
    )
