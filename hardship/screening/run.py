"""The steps of a screening, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from hardship.cards.behaviour import Behaviour
from hardship.screening.answers import Answers
from hardship.screening.applicants import Applicants, order_by_answers, order_by_points
from hardship.screening.coverage import find_coverage
from hardship.screening.features import card_features
from hardship.screening.lessons import find_lessons
from hardship.screening.moves import FIGURES
from hardship.screening.oddities import find_oddities
from hardship.screening.ordering import Ordering, order_by_cards
from hardship.screening.reasons import peer_medians
from hardship.screening.report import write_report
from hardship.screening.sheets import tidy
from hardship.screening.table import NO_APPLICATION, RESULTS, tabulate
from hardship.screening.unlike import unlikeness
from hardship.settings import Settings
from hardship.vocabulary import Pool

_GIVEN = {"label": "Int64", "listed_level": "int64", "prompted": "bool", "excused": "bool"}


@dataclass(frozen=True)
class Screening:
    """What a screening found. What is unknown is missing, or an empty list.

    `results` has a row for every student given, in their order:

    - `pool`: "answers" or "cards"; missing for a student who has no rank. `rank` counts within the pool.
    - `need`, `suggested_level`, `points`, `flags`, `assessed`, `second_opinion`.
    - `evidence`: which of "cards" and "answers" were used.
    - `reasons`: {"figure" or "question": key, "value", "peers", "raises"}. For a question, `peers` is the
      applicants' median, their commonest option, or the list of options that most of them chose. It is
      None where it would describe fewer than ten students.
    - `checks`: why `check_answers` was raised. Any of {"kind": "contradiction"},
      {"kind": "unusual", "questions": [the oddest]} and {"kind": "identical", "count": sheets alike}.

    In `report`, `method`, `trained_on` and `agreement` describe the card models, over everyone with cards.
    `report["pools"][pool]` has each pool's `method` ("model", "rule" or "none"), `students`, `trained_on` and
    `agreement`. The answers pool's agreement may hold "combined", "answers_only", "logistic", "ffm" and
    "points". That pool also has `set_aside` (sheets kept out of training), `questions` ({"question", "rsr"},
    the most telling first) and `taught_by`: "this_round", "earlier_round", "earlier_list" (this round's
    sheets with an earlier list) or None.

    Each pool's `ordered_by` is "model", the key of the rule that its ranks, levels, flags and reasons follow
    ("sixty_meals", "lowest_spend", "kmeans" or "points"), or None. `need` is the model's in any case. The
    cards pool's choice is made on `report["agreement"]`, so that who applies does not change it.
    `report["features"]` ranks card features: {"feature", "rsr", "spearman"}, the most telling first.
    """

    results: pd.DataFrame
    peers: pd.DataFrame  # By year group's key: the median of each `Figure` among its scored students, if ten.
    report: dict[str, Any]  # Plain values, ready for JSON.
    # Each applicant's row of `results`, to stand in if they withdraw their card consent...
    without_cards: pd.DataFrame
    # ...or their application. A stand-in's rank may tie with another student's.
    without_answers: pd.DataFrame
    # By pool: out-of-fold scores, higher for the needier, in columns named as in `agreement`. "cards" has
    # everyone with enough card data, applicants too; "answers" has this round's applicants.
    scores: dict[str, pd.DataFrame]


def screen(
    students: pd.DataFrame,
    behaviour: Behaviour | None,
    settings: Settings,
    progress: Callable[[float], None] = lambda fraction: None,
    answers: Answers | None = None,
) -> Screening:
    """Screen a round. docs/methods/python.md describes the columns that go in and come out.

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
    roster = roster.assign(**NO_APPLICATION)

    by_cards, applicants, peers = Ordering(), Applicants(), pd.DataFrame(columns=FIGURES, dtype=float)
    handover = 0.95 if answers is None else 0.6 if behaviour else 0.0
    with threadpool_limits(1):
        if behaviour and (cards := card_features(behaviour, roster["group"], settings.seed)):
            progress(0.1)
            by_cards = order_by_cards(cards, _labelled(roster), settings, _between(0.1, handover, progress))
            peers = peer_medians(cards)
        if answers is not None:
            roster, applicants = _read(
                answers, roster, by_cards, settings, _between(handover, 0.95, progress)
            )

    nothing, applied = pd.DataFrame(), students.index[roster["applied"][students.index]]
    table = without_cards = without_answers = tabulate(
        roster, by_cards.findings, applicants.ordering.findings, settings
    )
    if len(applied):
        without_cards = tabulate(roster, nothing, applicants.without_cards, settings)
        without_answers = tabulate(roster.assign(**NO_APPLICATION), by_cards.findings, nothing, settings)
        ahead = without_answers["rank"][table["pool"] == Pool.CARDS].sort_values().to_numpy(float)
        places = ahead.searchsorted(without_answers["rank"].to_numpy(float)) + 1
        without_answers["rank"] = without_answers["rank"].mask(without_answers["rank"].notna(), places)
    progress(1.0)
    return Screening(
        table.loc[students.index, RESULTS],
        peers.reindex(list(coverage.year_groups)),
        write_report(table, coverage, by_cards, applicants),
        without_cards.loc[applied, RESULTS],
        without_answers.loc[applied, RESULTS],
        {Pool.CARDS.value: by_cards.scores, Pool.ANSWERS.value: applicants.ordering.scores},
    )


def _read(
    answers: Answers,
    roster: pd.DataFrame,
    by_cards: Ordering,
    settings: Settings,
    progress: Callable[[float], None],
) -> tuple[pd.DataFrame, Applicants]:
    """The roster with what is known of each application, and the applicants in order."""
    applied = roster.index.isin(answers.sheets.index)
    sheets = tidy(answers.sheets[answers.sheets.index.isin(roster.index)])
    oddities = find_oddities(sheets, settings.seed)
    roster = roster.assign(
        applied=applied,
        contradicted=applied & roster.index.isin(list(answers.contradicted)),
        points=answers.points.astype(float).reindex(roster.index).where(applied),
        **{column: oddities[column] for column in oddities.columns},
    )
    if lessons := find_lessons(sheets, oddities, answers, roster, settings.seed):
        roster["unlikeness"] = unlikeness(sheets, roster["listed_level"], settings.seed)
        return roster, order_by_answers(answers, sheets, lessons, by_cards, settings, progress)
    return roster, order_by_points(roster["points"].dropna(), _labelled(roster), settings)


def _labelled(roster: pd.DataFrame) -> pd.DataFrame:
    return roster[roster["assessed"] & roster["label"].notna()]


def _between(start: float, end: float, progress: Callable[[float], None]) -> Callable[[float], None]:
    return lambda done: progress(min(end, start + (end - start) * done))
