"""What the charts draw. Every point stands for a group, never for a student."""

from typing import Any

import numpy as np
import pandas as pd

from hardship.evaluation.shares import SMALLEST_GROUP, share_of

MOST_BINS = 10
STUDENTS_PER_BIN = 25
MOST_BANDS = 6
STUDENTS_PER_CELL = 60
# By whether the committee listed them, and whether they were clustered with hardship.
MOVES = {
    (False, False): "unlisted",
    (True, True): "listed",
    (False, True): "to_hardship",
    (True, False): "from_hardship",
}


def calibration(need: pd.Series, listed: pd.Series) -> dict[str, Any] | None:
    """Equal groups in order of need: what each was told, beside the share of it that is listed."""
    known = (
        pd.DataFrame({"need": need[listed.index], "listed": listed})
        .dropna()
        .sort_values("need", kind="stable")
    )
    count = min(MOST_BINS, len(known) // STUDENTS_PER_BIN)
    if count < 2:
        return None
    bins = [
        {
            "need": float(each["need"].mean()),
            "students": len(each),
            **share_of(int(each["listed"].sum()), len(each)),
        }
        for _, each in known.groupby(np.arange(len(known)) * count // len(known))
    ]
    error = sum(abs(each["need"] - each["share"]) * each["students"] for each in bins) / len(known)
    return {"bins": bins, "error": error}


def relabelling(listed: pd.Series, clustered: pd.Series, x: pd.Series, y: pd.Series) -> list[dict[str, Any]]:
    """The mean of those who moved the same way and share a cell of a grid. Small groups are left out."""
    known = pd.DataFrame({"listed": listed, "clustered": clustered, "x": x, "y": y}).dropna()
    bands = int(np.clip(np.sqrt(len(known) / STUDENTS_PER_CELL), 1, MOST_BANDS))
    cells = [np.ceil(known[axis].rank(pct=True).to_numpy() * bands) for axis in "xy"]
    moves = [known[side].to_numpy(bool) for side in ("listed", "clustered")]
    groups = known.groupby([*moves, *cells]).agg(x=("x", "mean"), y=("y", "mean"), students=("x", "size"))
    return [
        {"move": MOVES[key[:2]], "x": round(across, 1), "y": round(up), "students": students}
        for key, across, up, students in groups[groups["students"] >= SMALLEST_GROUP].itertuples()
    ]
