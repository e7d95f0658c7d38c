import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from hardship.screening import Answers, screen
from hardship.screening.oddities import find_oddities
from hardship.screening.sheets import tidy
from hardship.settings import Settings
from tests.hardship.campus import make_campus, make_sheets

SETTINGS = Settings(levels=3, list_complete=True)


def families(size):
    """Sheets whose 20 answers all follow one fortune, so that the richest and poorest are often alike."""
    random = np.random.default_rng(0)
    fortune = random.normal(size=(size, 1))
    owned = np.where(fortune + random.normal(0, 0.4, (size, 20)) > np.linspace(-1, 1, 20), "yes", "no")
    return pd.DataFrame(owned, index=[f"{number:04}" for number in range(size)]).add_prefix("owns_")


def test_odd_sheets_are_explained_and_still_scored():
    sheets, students = families(500), make_campus(500, days=1)[0]
    levels = ((sheets == "no").sum(axis=1) > 12).astype(int)
    wrongly_listed = (sheets == "yes").sum(axis=1)["0010":].idxmax()
    levels[wrongly_listed] = 1
    sheets.loc["0000"] = ["no"] * 10 + ["yes"] * 10
    sheets.loc["0001":"0008"] = ["yes", "no"] * 10
    students, answers = (
        students.assign(label=levels, listed_level=levels),
        Answers(sheets, contradicted=["0009"]),
    )
    screening = screen(students, None, SETTINGS, answers=answers)
    results = screening.results
    assert results["need"].notna().all()
    (unusual,) = results.loc["0000", "checks"]
    assert (unusual["kind"], len(unusual["questions"])) == ("unusual", 3)
    assert [checks[0] for checks in results["checks"]["0001":"0008"]] == [
        {"kind": "identical", "count": 8}
    ] * 8
    assert results.loc["0009", "checks"][0] == {"kind": "contradiction"}
    assert results["checks"].map(bool).tolist() == ["check_answers" in flags for flags in results["flags"]]
    assert "second_look" in results.loc[wrongly_listed, "flags"]
    assert 9 <= screening.report["pools"]["answers"]["set_aside"] <= 33

    again = screen(
        students[::-1], None, SETTINGS, answers=Answers(sheets.iloc[::-1, ::-1], contradicted={"0009"})
    )
    assert_frame_equal(again.results[::-1], results, check_exact=True)


@pytest.mark.parametrize("questions", [3, 8, 20])
def test_like_families_are_not_taken_for_copies(questions):
    sheets = families(2000).iloc[:, np.linspace(0, 19, questions).astype(int)]
    assert sheets.value_counts().max() > 50
    assert find_oddities(tidy(sheets), 0)["copies"].isna().all()


ODD_SHEETS = {
    "nobody applied": (lambda sheets: sheets[:0], "none"),
    "one applicant": (lambda sheets: sheets[:1], "rule"),
    "no permitted question": (lambda sheets: sheets[[]], "rule"),
    "nothing answered": (lambda sheets: sheets.map(lambda cell: None), "rule"),
    "everyone alike": (lambda sheets: sheets[["debt"]].assign(debt="no", income=1.0), "rule"),
    "one question": (lambda sheets: sheets[["troubles"]], "model"),
    "a stranger's sheet": (lambda sheets: sheets.rename({"0000": "stranger"}), "model"),
    "odd columns": (
        lambda sheets: sheets.assign(
            note=sheets.index, nothing=[[]] * 120, income=[np.inf, 1, None] * 40, debt=[1.0, "no"] * 60
        ),
        "model",
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("change", "method"), ODD_SHEETS.values(), ids=ODD_SHEETS)
def test_odd_sets_of_sheets_lose_nobody(change, method):
    students = make_campus(120, days=1)[0]
    sheets = change(make_sheets(students["listed_level"]))
    screening = screen(students, None, SETTINGS, answers=Answers(sheets, pd.Series(1.0, sheets.index)))
    applicants = students.index.intersection(sheets.index)
    assert screening.results.index.equals(students.index)
    assert screening.without_cards.index.equals(applicants)
    assert screening.results["rank"].count() == len(applicants)
    json.dumps(screening.results[["reasons", "checks"]].to_numpy().tolist(), allow_nan=False)
    assert json.loads(json.dumps(screening.report, allow_nan=False))["pools"]["answers"]["method"] == method
