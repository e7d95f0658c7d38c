"""What a screening says about itself."""

from typing import Any

import pandas as pd

from hardship.screening.agreement import measure_agreements
from hardship.screening.applicants import Applicants
from hardship.screening.coverage import Coverage
from hardship.screening.ordering import Ordering
from hardship.vocabulary import Pool


def write_report(
    table: pd.DataFrame, coverage: Coverage, by_cards: Ordering, applicants: Applicants
) -> dict[str, Any]:
    compared = table[table["assessed"]].dropna(subset=["label", "second_opinion"])
    listed, opinion = compared["label"] > 0, compared["second_opinion"]
    others = table[(table["pool"] == Pool.CARDS) & table["assessed"] & ~table["prompted"]]
    among_others = measure_agreements(by_cards.scores, others["label"].dropna() > 0)

    def describe(pool: Pool, ordering: Ordering) -> dict[str, Any]:
        return {
            "method": ordering.method,
            "ordered_by": ordering.ordered_by,
            "students": int((table["pool"] == pool).sum()),
            "trained_on": ordering.trained_on,
            "agreement": ordering.agreement,
        }

    return {
        "method": by_cards.method,
        "students": len(table),
        "scored": int(table["rank"].count()),
        "trained_on": by_cards.trained_on,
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
        "agreement": by_cards.agreement,
        "relabelled": {
            "to_hardship": int((opinion & ~listed).sum()),
            "from_hardship": int((listed & ~opinion).sum()),
        },
        "selected_features": by_cards.selected_features,
        "features": by_cards.features,
        "pools": {
            Pool.CARDS.value: {**describe(Pool.CARDS, by_cards), "agreement": among_others},
            Pool.ANSWERS.value: {
                **describe(Pool.ANSWERS, applicants.ordering),
                "taught_by": applicants.taught_by,
                "set_aside": applicants.set_aside,
                "questions": applicants.questions,
            },
        },
    }
