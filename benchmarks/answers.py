"""How well a survey's answers agree with its list, and how many junk sheets are caught.

    python benchmarks/answers.py FOLDER --leave-out GENDER --junk

The folder holds answers.csv and committee.csv, each with a `student_id` column. With --junk, 5% of the sheets
are replaced by each kind of junk in turn.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from hardship.screening import Answers, Screening, screen
from hardship.screening.oddities import find_oddities
from hardship.screening.sheets import tidy
from hardship.settings import Settings

JUNK_SHARE = 0.05
JUNK = ("uniform", "frequencies", "identical")


def run(sheets: pd.DataFrame, levels: pd.Series) -> Screening:
    students = pd.DataFrame({"label": levels, "listed_level": levels, "prompted": False, "excused": False})
    settings = Settings(levels=int(levels.max()), list_complete=True)
    return screen(students.assign(college=None, entry_year=None), None, settings, answers=Answers(sheets))


def measure(sheets: pd.DataFrame, levels: pd.Series) -> None:
    start, cpu = time.perf_counter(), time.process_time()
    screening = run(sheets, levels)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(f"{len(sheets):,} sheets in {seconds:.1f} s ({cpu:.1f} s CPU)")
    for name, each in screening.report["pools"]["answers"]["agreement"].items():
        print(f"{name}: AUC {each['auc']:.4f} (95% interval {each['low']:.3f} to {each['high']:.3f})")
    need, suggested = screening.results["need"], screening.results["suggested_level"].fillna(0).astype(int)
    error = (need - (levels > 0)).groupby(need * 10 // 1).sum().abs().sum() / need.count()
    print(f"Calibration error {error:.3f}; macro-F1 {f1_score(levels, suggested, average='macro'):.3f}")


def spoil(sheets: pd.DataFrame, kind: str) -> tuple[pd.DataFrame, pd.Series]:
    random = np.random.default_rng(0)
    junk = pd.Series(random.permutation(len(sheets)) < JUNK_SHARE * len(sheets), sheets.index)
    spoilt = sheets.copy()
    for question, cells in sheets.items():
        choices = cells if kind == "frequencies" else cells.dropna().drop_duplicates()
        drawn = random.choice(choices.to_numpy(), junk.sum())
        spoilt.loc[junk, str(question)] = drawn[0] if kind == "identical" else drawn
    return spoilt, junk


def measure_junk(sheets: pd.DataFrame, levels: pd.Series, kind: str) -> None:
    spoilt, junk = spoil(sheets, kind)
    screening = run(spoilt, levels)
    scored = screening.results["need"].count()
    print(f"{kind}: {junk.sum()} junk sheets; {scored:,} of {len(sheets):,} students scored")
    outcomes = {
        "kept out of training": find_oddities(tidy(spoilt), 0).notna().any(axis=1),
        "flagged": screening.results["checks"].map(bool),
    }
    for name, found in outcomes.items():
        print(f"  {name}: {found[junk].mean():.1%} of junk, {found[~junk].mean():.2%} of real sheets")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--leave-out", nargs="*", default=[], help="columns that models may not use")
    parser.add_argument("--levels", nargs="+", default=["一般困难", "困难", "特别困难"], help="lowest first")
    parser.add_argument("--junk", action="store_true")
    options = parser.parse_args()

    sheets, listed = (
        pd.read_csv(options.folder / name, dtype={"student_id": str}).set_index("student_id")
        for name in ("answers.csv", "committee.csv")
    )
    sheets = sheets.drop(columns=options.leave_out)
    ranks = {name: rank for rank, name in enumerate(options.levels, 1)}
    levels = listed["level"].map(ranks).reindex(sheets.index, fill_value=0).astype(int)
    measure(sheets, levels)
    for kind in JUNK if options.junk else ():
        measure_junk(sheets, levels, kind)


if __name__ == "__main__":
    main()
