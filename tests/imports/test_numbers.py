"""Numbers as spreadsheets format them, in every kind of file."""

import pytest

from apps.campus.models import Student
from apps.grades import cleaning as grades
from apps.grades.models import Transcript
from apps.insights.models import StudyMeasures
from apps.tables.cleaning import Ruined, Unreadable, identifier
from apps.tables.services import Ambiguous
from tests.tables.importing import reasons

KIND = "study-measures"
HEAD = "Student ID;Term;Minutes\n"


@pytest.mark.parametrize(
    "cell", ["2021001.0", "2,021,001", "2.021.001", "2 021 001", "2’021’001", "2,021,001.00", "2.021001E+06"]
)
def test_a_formatted_id_is_its_digits(cell):
    assert identifier(cell) == "2021001"


def test_an_id_keeps_its_own_marks_and_is_never_padded_out():
    assert [identifier(cell) for cell in ("2021.001", "007.123", "12E345")] == [
        "2021.001",
        "007.123",
        "12E345",
    ]
    with pytest.raises(Ruined):
        identifier("2.021E+06")


@pytest.mark.parametrize("year", ["2,021", "2.021", "2 021", "2021.0", "2.021E+03"])
def test_a_formatted_year_is_that_year(load, year):
    load(f"学号;年级\nS1;{year}\n", kind="roster")
    load(f"学号;学年;学期;绩点;排名\nS1;{year};1.0;3,125;1.040\n", kind="grades")
    assert Student.objects.get().entry_year == 2021
    assert Transcript.objects.get().summaries == [["2021-2022-1", None, 3.125, 1040, None, ""]]


@pytest.mark.parametrize("cell", ["24-25-1", "2024/25 S1", "2024-25 Sem 1"])
def test_a_shortened_term(cell):
    assert grades.term(None, cell) == "2024-2025-1"


def test_a_rank_that_became_a_date_is_named_as_no_rank():
    with pytest.raises(Unreadable, match="“2025-01-12 00:00:00” is not a rank"):
        grades.rank("2025-01-12 00:00:00")


def measures():
    return [
        values
        for terms in StudyMeasures.objects.order_by("pk").values_list("terms", flat=True)
        for values in terms.values()
    ]


def minutes(*cells):
    return HEAD + "".join(f"S{at};2024秋;{cell}\n" for at, cell in enumerate(cells, start=1))


@pytest.mark.usefixtures("campus")
class TestStudyMeasures:
    @pytest.mark.parametrize(
        ("cells", "values"),
        [
            (["1,250", "980"], [1250, 980]),
            (["1,250", "0,875"], [1.25, 0.875]),
            (["1.250", "0.875"], [1.25, 0.875]),
            (["1.250,5", "980"], [1250.5, 980]),
            (["1.250", "9,5"], [1250, 9.5]),
            (["3次", "95"], [3, 95]),
        ],
    )
    def test_a_column_shows_what_its_marks_mean(self, load, cells, values):
        load(minutes(*cells))
        assert measures() == [{"Minutes": value} for value in values]

    @pytest.mark.parametrize(
        ("cells", "key"), [(["1.250", "980"], "point"), (["1,250", "2,500", "0,5"], "comma")]
    )
    @pytest.mark.parametrize(("answer", "value"), [("thousands", 1250), ("decimal", 1.25)])
    def test_or_the_office_says(self, load, cells, key, answer, value):
        with pytest.raises(Ambiguous, match=cells[0]):
            load(minutes(*cells))
        load(minutes(*cells), {key: answer})
        assert measures()[0] == {"Minutes": value}

    def test_a_bare_number_among_percentages_is_left_out(self, load):
        assert "no percent sign" in reasons(load(minutes("95%", "87", "0")))[3]
        assert measures() == [{"Minutes": 0.95}, {"Minutes": 0}]

    def test_a_later_file_continues_a_measure_however_it_spells_it(self, load):
        load(minutes("1"))
        load("No.,Student ID,Term,MINUTES,Date entered\n1,S1,2025春,2,45670\n")
        assert measures() == [{"Minutes": 1}, {"Minutes": 2}]
