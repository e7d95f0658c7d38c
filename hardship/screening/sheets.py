"""Answer sheets as models see them. Nothing here reads a label."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A question's rarer options, and those that very few chose, get no column.
MOST_OPTIONS = 40
MIN_CHOSEN = 3
# About the range of an option's column, so that one penalty and one distance suit both.
NUMBER_RANGE = 2.0


@dataclass(frozen=True)
class Encoded:
    """Numbers as ranks and options as indicators, centred. An unanswered question is 0: the average."""

    matrix: NDArray[np.float32]
    questions: list[str]
    fields: NDArray[np.intp]  # Each column's place in `questions`.

    def by_question(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Sum what is given for each column over each question's columns."""
        return np.asarray(values @ np.eye(len(self.questions))[self.fields])


def tidy(sheets: pd.DataFrame) -> pd.DataFrame:
    """The sheets and questions that have any answer, in a fixed order: numbers, or tuples of options."""
    if not sheets.index.is_unique:
        raise ValueError("Each applicant must have one sheet.")
    columns = {question: _tidy(sheets[question]) for question in sorted(sheets.columns)}
    return pd.DataFrame(columns, index=sheets.index).dropna(how="all").dropna(how="all", axis=1).sort_index()


def kind(column: pd.Series) -> Literal["number", "options"]:
    return "number" if column.dtype.kind == "f" else "options"


def encode(sheets: pd.DataFrame) -> Encoded:
    """`sheets` are tidy."""
    blocks = [_ranks(cells) if kind(cells) == "number" else _indicators(cells) for _, cells in sheets.items()]
    matrix = np.column_stack([np.empty((len(sheets), 0)), *blocks]).astype(np.float32)
    fields = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks]).astype(np.intp)
    varies = matrix.any(axis=0)
    return Encoded(np.ascontiguousarray(matrix[:, varies]), list(sheets.columns), fields[varies])


def _tidy(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column.dropna().infer_objects()):
        numbers = column.astype("Float64").astype(float)
        return numbers.where(np.isfinite(numbers))
    return column.astype(object).map(_options, na_action="ignore")


def _options(cell: Any) -> tuple[str, ...]:
    return tuple(sorted(map(str, cell))) if pd.api.types.is_list_like(cell) else (str(cell),)


def _ranks(column: pd.Series) -> NDArray[np.float64]:
    ranks = (column.rank() - 0.5) / column.count() - 0.5
    return np.asarray(NUMBER_RANGE * ranks.fillna(0.0))[:, None]


def _indicators(column: pd.Series) -> NDArray[np.float64]:
    codes, answers = column.factorize()
    counts = Counter(option for answer in column.dropna() for option in answer)
    options = [option for option, count in counts.most_common(MOST_OPTIONS) if count >= MIN_CHOSEN]
    if len(counts) == 2 and all(len(answer) == 1 for answer in answers):
        options = options[:1]  # The other would only repeat it.
    chosen = np.array([[option in answer for option in options] for answer in answers], float)[codes]
    answered = codes >= 0
    return np.asarray((chosen - chosen[answered].mean(axis=0)) * answered[:, None])
