"""How well exported results agree with the committee's list.

    aidportal export results --round 2013-2014 --to results.csv
    python benchmarks/screening.py results.csv roster.csv --entered-by 2012

Students who entered by that year are measured against the list, with those who have no estimate ranked
last. Each later year group is compared with their top quartile, to show whether it is scored on a like scale.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

RESAMPLES = 1000


def auc_with_interval(students: pd.DataFrame) -> tuple[float, float, float]:
    """The AUC and its 95% percentile bootstrap interval, resampling listed and unlisted students apart."""
    listed = (students["committee_level"].fillna("none") != "none").to_numpy()
    if listed.all() or not listed.any():
        raise SystemExit("The students measured must include some who are listed and some who are not.")
    need = students["need"].fillna(-1).to_numpy()
    random = np.random.default_rng(0)
    classes = np.flatnonzero(listed), np.flatnonzero(~listed)
    resamples = (
        np.concatenate([random.choice(each, len(each)) for each in classes]) for _ in range(RESAMPLES)
    )
    low, high = np.percentile([roc_auc_score(listed[rows], need[rows]) for rows in resamples], [2.5, 97.5])
    return roc_auc_score(listed, need), low, high


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("roster", type=Path, help="a UTF-8 CSV file")
    parser.add_argument("--entered-by", type=int, help="default: the roster's earliest year")
    parser.add_argument("--number-column", default="学号", help="default: %(default)s")
    parser.add_argument("--year-column", default="年级", help="default: %(default)s")
    options = parser.parse_args()

    results = pd.read_csv(options.results, dtype={"student_id": str}).set_index("student_id")
    roster = pd.read_csv(options.roster, dtype={options.number_column: str})
    years = roster.set_index(options.number_column)[options.year_column]
    students = results.reindex(years.index)
    print(f"{years.index.isin(results.index).sum():,} of {len(years):,} students are in the results")

    last = options.entered_by or int(years.min())
    measured = students[years <= last]
    auc, low, high = auc_with_interval(measured)
    print(f"Entered by {last}: {_counts(measured)}; AUC {auc:.3f} (95% interval {low:.3f} to {high:.3f})")
    quartile = measured["need"].quantile(0.75)
    for year in sorted(years[years > last].unique()):
        group = students[years == year]
        above = (group["need"] > quartile).mean()
        assessed = ", ".join(sorted(group["assessed"].dropna().astype(str).unique()))
        print(
            f"Entered {year:.0f}: {_counts(group)}; assessed: {assessed}; {above:.1%} above that top quartile"
        )


def _counts(students: pd.DataFrame) -> str:
    return f"{len(students):,} students, {students['need'].count():,} scored"


if __name__ == "__main__":
    main()
