import pandas as pd
import pytest

from hardship.screening.coverage import find_coverage


def roster(*cells):
    """Each cell is (year group, college, students, listed)."""
    people = [
        (group, college, int(n < listed)) for group, college, size, listed in cells for n in range(size)
    ]
    table = pd.DataFrame(people, columns=["group", "college", "label"])
    return table.astype({"label": "Int64"}).assign(prompted=False)


@pytest.mark.parametrize(
    ("size", "listed", "assessed"),
    [(2000, 9, False), (5, 0, False), (400, 50, True), (18, 1, True), (3, 3, True)],
)
def test_a_year_group_with_almost_no_list_is_unassessed(size, listed, assessed):
    coverage = find_coverage(roster(("2022", "A", 400, 100), ("2023", "A", size, listed)), {})
    assert coverage.year_groups == {"2022": True, "2023": assessed}


def test_colleges_are_judged_within_assessed_years():
    students = roster(("1", "A", 400, 100), ("1", "B", 80, 0), ("1", "C", 4, 0), ("2", "C", 300, 0))
    coverage = find_coverage(students, {})
    assert coverage.unassessed_colleges == ["B"]
    assert coverage.students.sum() == 404


def test_the_office_overrules_either_way():
    students = roster(("1", "A", 400, 100), ("", "B", 300, 0), ("3", "A", 400, 100))
    coverage = find_coverage(students, {"1": False, "": True, "3": True, "gone": True})
    assert coverage.year_groups == {"1": False, "": True, "3": True}
    assert coverage.overruled == {"1", ""}
    assert coverage.students.sum() == 700


def test_listing_flagged_students_does_not_make_a_group_assessed():
    students = roster(("1", "A", 400, 100), ("2", "A", 400, 40))
    students["prompted"] = (students["group"] == "2") & (students["label"] > 0)
    assert not find_coverage(students, {}).year_groups["2"]


def test_small_colleges_differ_by_chance():
    lucky = [("1", str(number), 3, 2) for number in range(6)]
    assert find_coverage(roster(*lucky, ("1", "A", 11, 0), ("1", "B", 30, 4)), {}).unassessed_colleges == []
