import pytest

from apps.grades.cleaning import term
from apps.grades.standing import Standing, grade_standing, grades_held
from apps.tables.cleaning import Unreadable
from apps.tables.services import undo
from tests.tables.importing import reasons

KIND = "grades"
HEAD = "学号,学年学期,课程名称,学分,成绩,考试性质,是否作废\n"
YEAR = HEAD + (
    "S1,2024-2025-1,数学,4,50,正常考试,否\n"
    "S1,2024-2025-2,数学,4,70,重修,否\n"
    "S1,2024-2025-1,英语,2,99,正常考试,是\n"
    "S1,2024-2025-1,英语,2,良好,正常考试,否\n"
    "S1,2024-2025-1,体育,1,60,正常考试,否\n"
    "S1,2024-2025-2,体育,1,90,正常考试,否\n"
    "S1,2024-2025-2,军训,2,合格,正常考试,否\n"
    "S1,2024-2025-2,物理,3,缓考,正常考试,否\n"
    "S1,2025-2026-1,化学,3,10,正常考试,否\n"
)
AVERAGE = (4 * 70 + 2 * 85 + 60 + 90) / 8


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        *(
            ((None, cell), "2024-2025-1")
            for cell in ("2024-2025-1", "2024秋季学期", "2024年秋", "2024-2025学年第一学期")
        ),
        *(
            ((None, cell), "2024-2025-1")
            for cell in ("Fall 2024", "20241", "2024-1", "2024/25 Semester 1", "2024下")
        ),
        *(
            ((None, cell), "2024-2025-2")
            for cell in ("2025春", "2024-2025春季", "Spring 2025", "2024—2025（2）", "202402")
        ),
        *(
            (cells, "2024-2025-2")
            for cells in (("2024-2025", "2"), ("2024", "春"), ("2024-2025学年", "第二学期"))
        ),
        (("2024-2025", "2024-2025-2"), "2024-2025-2"),
        (("2024-2025", None), "2024-2025"),
    ],
)
def test_terms(cells, expected):
    assert term(*cells) == expected


@pytest.mark.parametrize("cell", ["1", "2024-2025-9", "上学期", "2024-01-01", "2024-2028-1"])
def test_what_is_no_term(cell):
    with pytest.raises(Unreadable):
        term(None, cell)


def test_the_average_takes_each_courses_best_valid_attempt_up_to_the_round(load, campus):
    assert not grades_held()
    load(YEAR)
    assert grades_held()
    assert grade_standing(campus.own) == Standing(AVERAGE, None, None, None, None)
    assert grade_standing(campus.other) is None


def test_importing_twice_changes_nothing_and_a_correction_can_be_undone(load, campus, office):
    first, _again = load(YEAR), load(YEAR)
    assert grade_standing(campus.own).average == AVERAGE
    correction = load(HEAD + "S1,2025春,体育,1,82,正常考试,否\n")
    undo(office, first)
    assert grade_standing(campus.own).average == AVERAGE - 1
    undo(office, correction)
    assert grade_standing(campus.own).average == AVERAGE


def test_a_rank_or_gpa_for_each_student(load, campus):
    load("学号,学院排名\nS1,12\n")
    assert grade_standing(campus.own) == Standing(None, None, 12, None, "college")
    load("Student ID,GPA,Rank\nS1,3.5,3/120\nS2,0,\n")
    assert grade_standing(campus.own) == Standing(None, 3.5, 3, 120, None)
    assert grade_standing(campus.classless).gpa == 0


def test_two_results_for_a_student_are_asked_about(load, asked, campus):
    text = "学号,平均分\nS1,70\nS1,80\n"
    assert asked(text) == ["twice"]
    load(text, {"twice": "last"})
    assert grade_standing(campus.own).average == 80


def test_odd_rows_are_left_out_with_their_reasons(load, campus):
    upload = load("学号,课程,成绩,绩点\nS1,甲,0,0\nS1,乙,80,3\nS1,丙,425,\nS9,甲,80,\nS1,,80,\n")
    assert list(reasons(upload)) == [4, 5, 6]
    assert grade_standing(campus.own) == Standing(40, 1.5, None, None, None)
