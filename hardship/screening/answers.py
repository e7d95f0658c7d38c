"""What applicants declared, as a screening takes it."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Answers:
    """Every table is indexed by student number.

    A sheet has a column for each question that models may use. A cell holds a number, an option's key
    (a string) or a list of keys, and is missing where the question was not answered.
    """

    # This round's applicants, and nobody else.
    sheets: pd.DataFrame
    # Their totals on the points sheet; higher is needier. Any or all may be missing.
    points: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    # Those whose answers contradict each other.
    contradicted: Collection[str] = ()
    # None when the students' `label` is this round's list. When it is an earlier round's: that round's
    # sheets, leavers included. They may have other columns, and may be empty.
    earlier: pd.DataFrame | None = None
    # The level rank that each of `earlier`'s students was given then, or 0. A missing one teaches nothing.
    earlier_labels: pd.Series = field(default_factory=lambda: pd.Series(dtype="Int64"))
