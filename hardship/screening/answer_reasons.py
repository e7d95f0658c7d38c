"""Which answers moved an applicant's estimate, by the models' own account."""

from collections import Counter
from typing import Any

import pandas as pd

from hardship.screening.reasons import MIN_PART, MIN_PEERS_SHOWN, strongest
from hardship.screening.sheets import kind


def give_answer_reasons(given: pd.DataFrame, sheets: pd.DataFrame, parts: pd.DataFrame) -> pd.Series:
    """Each applicant's weightiest answers, starting with those on the side that they came down on.

    `sheets` is `given`, tidy. `parts` holds each question's part in the log odds, against an average answer.
    """
    questions = list(parts.columns)
    weights = parts.where(parts.abs() >= MIN_PART, 0.0).to_numpy()

    cells = sheets[questions].to_numpy(object)
    multiple = [any(map(pd.api.types.is_list_like, given[each])) for each in questions]

    def plain(cell: Any, column: int) -> Any:
        if not isinstance(cell, tuple):
            return None if cell is None else float(cell)
        return list(cell) if multiple[column] else cell[0]

    usual = [_usual(sheets[each], several) for each, several in zip(questions, multiple, strict=True)]

    def reason(row: int, column: int) -> dict[str, Any]:
        return {
            "question": questions[column],
            "value": plain(cells[row, column], column),
            "peers": plain(usual[column], column),
            "raises": bool(weights[row, column] > 0),
        }

    chosen = strongest(weights, parts.to_numpy().sum(axis=1) >= 0)
    reasons = [[reason(row, each) for each in best] for row, best in enumerate(chosen)]
    return pd.Series(reasons, index=sheets.index)


def _usual(column: pd.Series, multiple: bool) -> Any:
    if column.count() < MIN_PEERS_SHOWN:
        return None
    if kind(column) == "number":
        return column.median()
    counts = Counter(option for answer in column.dropna() for option in answer)
    if multiple:
        return tuple(sorted(option for option, count in counts.items() if 2 * count > column.count()))
    return counts.most_common(1)[0][:1]
