import pytest

from apps.accounts.refusal import Refusal
from apps.campus.models import Round, Student
from apps.campus.rounds import close_round
from apps.campus.students import update_open_rounds
from apps.committee.listing import is_complete, write_decisions
from apps.committee.models import Listing
from apps.committee.spellings import recognise
from apps.tables.services import undo
from tests.tables.importing import counts, reasons

KIND = "committee"
HEAD = "学号,认定等级\n"
DEFAULT = ["一般困难", "困难", "特别困难"]
pytestmark = pytest.mark.usefixtures("campus")


def listed(name="2024-2025"):
    listings = Listing.objects.filter(enrolment__round__name=name)
    return dict(listings.values_list("enrolment__student__number", "level__rank"))


@pytest.mark.parametrize(
    ("names", "meanings"),
    [
        (
            DEFAULT,
            dict.fromkeys(
                [
                    "特困",
                    "C.家庭经济特别困难",
                    "特困生",
                    "（3）特别困难",
                    "A特别困难",
                    "特别困难(A档)",
                    "Severe hardship",
                ],
                "特别困难",
            ),
        ),
        (
            DEFAULT,
            {
                "比较困难": "困难",
                "一般": "一般困难",
                "不困难": "none",
                "家庭经济不困难": "none",
                "Not recognised": "none",
            },
        ),
        (DEFAULT, dict.fromkeys(["1", "0", "A", "一档", "是", "不太困难"])),
        (DEFAULT, {"困难": None, "比较困难": None, "特别困难": "特别困难"}),
        (["困难", "比较困难", "特别困难"], {"困难": "困难", "比较困难": "比较困难", "一般困难": None}),
        (["困难", "特困"], {"特别困难": "特困", "一般": None}),
        (["B", "A"], {"a": "A", "1": None, "困难": None}),
    ],
)
def test_spellings(names, meanings):
    found = recognise(meanings, names)
    assert {word: found.get(word) for word in meanings} == meanings


def test_a_list_makes_its_round_and_is_complete_until_undone(load, office):
    upload = load(HEAD + "S1,特困\nS2,不困难\nS3,一般\n", round_name="2023-2024")
    round = Round.objects.get(name="2023-2024")
    assert (listed("2023-2024"), listed(), is_complete(round)) == ({"S1": 3, "S3": 1}, {}, True)
    undo(office, upload)
    assert (listed("2023-2024"), is_complete(round)) == ({}, False)


def test_codes_and_blanks_are_asked_about(load, asked):
    text = HEAD + "S1,1\nS2,3\nS3,\n"
    assert asked(text) == ["level:1", "level:3", "level"]
    load(text, {"level:1": "特别困难", "level:3": "一般困难", "level": "none"})
    assert listed() == {"S1": 3, "S2": 1}


def test_a_list_without_levels(load, asked):
    text = "学号,是否困难生\nS1,是\nS2,否\n"
    assert asked(text) == ["level"]
    load(text, {"level": "困难"})
    assert listed() == {"S1": 2}


def test_a_refused_application_is_not_a_level(load):
    load("学号,困难等级,审核结果\nS1,特困,不通过\nS2,困难,通过\n")
    assert listed() == {"S2": 2}


def test_a_file_of_several_years(load, asked):
    text = "学号,学年,等级\nS1,2023-2024,特困\nS2,2024-2025,困难\n"
    assert asked(text) == ["year"]
    load(text, {"year": "2024-2025"})
    assert listed() == {"S2": 2}


@pytest.mark.parametrize(("answer", "rank"), [("highest", 3), ("lowest", 1), ("last", 2)])
def test_a_student_twice(load, asked, answer, rank):
    load(HEAD + "S1,特困\nS1,特别困难\n")
    text = HEAD + "S1,一般\nS1,特困\nS1,困难\n"
    assert asked(text) == ["twice"]
    load(text, {"twice": answer})
    assert listed() == {"S1": rank}


def test_leavers_and_strangers(load):
    Student.objects.filter(number="S3").update(status="left")
    update_open_rounds()
    text = HEAD + "S1,困难\nS3,困难\nS9,困难\n"
    upload = load(text)
    assert listed() == {"S1": 2, "S3": 2}
    assert counts(upload)["Students who have since left"] == 1
    assert "not on the roster" in reasons(upload)[4]
    assert "has left" in reasons(load(text, round_name="2025-2026"))[3]


def test_supplements_corrections_and_undoing_in_any_order(load, asked, office):
    full = load(HEAD + "S1,困难\nS2,困难\n")
    assert asked(HEAD + "S3,一般\n") == ["earlier"]
    supplement = load(HEAD + "S3,一般\nS2,未认定\n", {"earlier": "add"})
    assert listed() == {"S1": 2, "S3": 1}
    corrected = load(HEAD + "S2,特困\n", {"earlier": "replace"})
    assert listed() == {"S2": 3}
    undo(office, full)
    assert listed() == {"S2": 3}
    undo(office, corrected)
    assert listed() == {"S3": 1}
    undo(office, supplement)
    assert listed() == {}


def test_no_import_or_undo_replaces_a_decision(load, office, campus):
    write_decisions([Listing(enrolment=campus.own, level=None, prompted=False)])
    upload = load(HEAD + "S1,困难\nS2,困难\nS3,困难\n")
    assert counts(upload)["Decided otherwise here, and left as decided"] == 1
    write_decisions([Listing(enrolment=campus.other, level=campus.round.levels.last(), prompted=True)])
    assert listed() == {"S1": None, "S2": 2, "S3": 3}
    undo(office, upload)
    assert listed() == {"S1": None, "S3": 3}


def test_a_closed_round_refuses(load, office, campus):
    upload = load(HEAD + "S1,困难\n")
    close_round(office, campus.round)
    with pytest.raises(Refusal, match="closed"):
        load(HEAD + "S1,特困\n")
    with pytest.raises(Refusal, match="closed"):
        undo(office, upload)
    assert listed() == {"S1": 2}
