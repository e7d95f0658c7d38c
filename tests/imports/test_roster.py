import pytest

from apps.accounts.refusal import Refusal
from apps.campus.imports.roster_plan import held_roster
from apps.campus.imports.roster_rows import entry_year
from apps.campus.models import College, Enrolment, SchoolClass, Student
from apps.campus.rounds import close_round, create_round
from apps.campus.students import account_for
from apps.tables.services import undo
from tests.tables.importing import counts, reasons

KIND = "roster"
HEAD = "学号,姓名,学院,班级,年级\n"
ROWS = [f"0{n:02},学生{n},{'理学院' if n < 10 else '文学院'},{n % 2 + 1}班,2021级\n" for n in range(20)]
WHOLE = HEAD + "".join(ROWS)


def student(number):
    return Student.objects.get(number=number)


def leavers():
    return sorted(Student.objects.filter(status="left").values_list("number", flat=True))


def everything():
    enrolments = Enrolment.objects.order_by("pk").values()
    return (
        held_roster(),
        list(enrolments),
        list(College.objects.values()),
        list(SchoolClass.objects.order_by("pk").values()),
    )


@pytest.mark.parametrize(
    "text",
    [
        "学号,姓名,性别,院系,专业名称,行政班,入学日期,学籍状态\n007,甲,女,A,B,C,2021-09-01,在读\n",
        "Student ID;Name;Gender;Faculty;Major;Class;Year of entry;Status\n007;甲;F;A;B;C;2021;Active\n",
    ],
)
def test_every_detail_in_either_language(load, text):
    load(text)
    assert held_roster() == {"007": ("甲", "female", "A", ("A", "C"), "B", 2021, "enrolled", "")}


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2021",
            "2021级",
            "21级",
            "21",
            "２０２１",
            "2021.0",
            "2021年9月",
            "202109",
            "20210901",
            "2021/9/1",
        ),
        *("2021-09-01 00:00:00", "01/09/2021", "1 Sep 2021", "Fall 2021", "2021-2022"),
    ],
)
def test_years_of_entry(cell):
    assert entry_year(cell) == 2021


@pytest.mark.parametrize("cell", ["大三", "3", "2025届", "Class of 2025", "1821", "44440"])
def test_what_is_no_year_of_entry_is_asked_about_and_loses_no_student(load, asked, cell):
    text = f"学号,年级,性别\n1,{cell},未知\n"
    assert asked(text) == ["years"]
    load(text, {"years": "skip"})
    assert (student("1").entry_year, student("1").sex) == (None, "")


def test_joiners_movers_and_leavers_reach_open_rounds_only(load, office):
    load(WHOLE)
    closed, current = create_round(office, "2023-2024"), create_round(office, "2024-2025")
    close_round(office, closed)
    upload = load(HEAD + "001,学生1,文学院,2班,2021\n" + "".join(ROWS[2:]) + "099,新生,理学院,1班,2024\n")
    assert counts(upload) == {
        "Joiners": 1,
        "Movers": 1,
        "Leavers": 1,
        "Other details changed": 0,
        "Unchanged": 18,
    }
    assert leavers() == ["000"]
    assert current.enrolments.current().count() == 20
    assert current.enrolments.get(student__number="001").school_class.college.name == "文学院"
    assert closed.enrolments.get(student__number="001").college.name == "理学院"
    assert not closed.enrolments.get(student__number="000").has_left
    assert counts(load(WHOLE))["Joiners"] == 1
    assert leavers() == ["099"]


def test_missing_columns_empty_cells_and_other_spellings_change_nothing(load):
    load(WHOLE)
    before = everything()
    load("学号\n" + "\n".join(row[:3] for row in ROWS))
    load(HEAD + "".join(f"{row[:3]},,,,\n" for row in ROWS))
    load(WHOLE.replace("1班", "１ 班"))
    load("学号,班级\n" + "".join(f"{row[:3]},{row.split(',')[3]}\n" for row in ROWS))
    assert everything() == before


@pytest.mark.parametrize(("answer", "count"), [("stay", 0), ("covered", 1), ("left", 11)])
def test_a_partial_file_makes_leavers_only_as_told(load, asked, answer, count):
    load(WHOLE)
    one_college = HEAD + "".join(ROWS[1:10])
    assert asked(one_college) == ["absent"]
    load(one_college, {"absent": answer})
    assert len(leavers()) == count


def test_a_small_missing_class_or_an_unreadable_row_is_not_taken_for_leavers(load, asked):
    load(WHOLE + "101,甲,理学院,3班,2021\n102,乙,理学院,3班,2021\n")
    assert asked(WHOLE) == ["absent"]
    assert asked(WHOLE + "101,甲,理学院,3班,2021\n102,乙,丙,理学院,3班,2021\n") == ["absent"]


@pytest.mark.parametrize(("answer", "major"), [("agreed", ""), ("first", "数学"), ("last", "物理")])
def test_conflicting_rows(load, asked, answer, major):
    text = "学号,姓名,专业\n1,甲,数学\n1,甲,物理\n"
    assert asked(text) == ["twice"]
    load(text, {"twice": answer})
    assert (student("1").name, student("1").major) == ("甲", major)


def test_rows_that_complete_each_other(load):
    assert reasons(load("学号,姓名,专业\n1,甲,\n1,,物理\n")) == {3: "Student 1 is also on line 2."}
    assert (student("1").name, student("1").major) == ("甲", "物理")


def test_statuses(load, asked):
    text = "学号,学籍状态\n1,在读\n2,退学\n3,休学\n4,\n"
    assert asked(text) == ["status:休学"]
    load(text, {"status:休学": "left"})
    assert leavers() == ["2", "3"]
    load("学号,是否在籍\n1,否\n2,是\n3,是\n4,是\n")
    assert leavers() == ["1"]


def test_changing_college_without_a_class(load, asked):
    load(HEAD + ROWS[0])
    text = "学号,学院\n000,文学院\n"
    assert asked(text) == ["old-class"]
    load(text, {"old-class": "clear"})
    assert student("000").school_class is None


def test_a_class_name_that_two_colleges_share_needs_a_college(load):
    load(WHOLE)
    with pytest.raises(Refusal, match="Several colleges"):
        load("学号,班级\n500,1班\n")


def test_a_class_keeps_its_counsellor_on_gaining_a_college(load, office):
    load("学号,班级\n1,1班\n")
    load("工号,班级\nT1,1班\n", kind="staff")
    before = everything()
    upload = load("学号,学院,班级\n1,理学院,1班\n")
    assert student("1").school_class.counsellors.get().username == "T1"
    undo(office, upload)
    assert everything() == before


def test_undo_restores_everything(load, office):
    first = load(WHOLE)
    create_round(office, "2024-2025")
    before = everything()
    second = load(HEAD + "001,改名,新学院,9班,2020\n" + "".join(ROWS[2:]) + "099,新生,理学院,8班,2024\n")
    undo(office, second)
    assert everything() == before
    undo(office, first)
    assert everything() == ({}, [], [], [])


@pytest.mark.parametrize(
    ("later_work", "cause"),
    [
        (lambda load, office: load("学号,排名\n001,3\n", kind="grades"), "other records"),
        (lambda load, office: load("学号,等级\n001,困难\n", kind="committee"), "other records"),
        (lambda load, office: account_for(office, student("001")), "an account"),
        (lambda load, office: close_round(office, create_round(office, "2020")), "closed round"),
    ],
)
def test_undo_destroys_no_later_work(load, office, later_work, cause):
    upload = load(WHOLE)
    later_work(load, office)
    with pytest.raises(Refusal, match=cause):
        undo(office, upload)
    assert Student.objects.count() == 20


def test_undo_overwrites_no_later_edit(load, office):
    load("学号,姓名\n1,甲\n")
    upload = load("学号,姓名\n1,乙\n")
    Student.objects.update(name="丙")
    with pytest.raises(Refusal, match="changed since"):
        undo(office, upload)
