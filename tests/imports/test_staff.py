import pytest

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import issue_password
from apps.campus.models import Enrolment, SchoolClass
from apps.tables.services import undo
from tests.tables.importing import counts, reasons

KIND = "staff"
HEAD = "工号,姓名,角色,学院,班级\n"
pytestmark = pytest.mark.usefixtures("campus")


def sees(username):
    visible = Enrolment.objects.visible_to(User.objects.get(username=username))
    return sorted(visible.values_list("student__number", flat=True))


def everyone():
    return set(User.objects.values_list("username", "name", "role", "classes", "colleges"))


def test_accounts_without_passwords_that_see_only_their_own(load):
    text = (
        HEAD + "T1,甲,辅导员,Science,Physics 1\nT2,乙,学院管理员,Science,\n"
        "T3,丙,辅导员,Science,\nT4,丁,,Science,\n"
    )
    load(text, {"earlier": "keep"})
    assert [sees(f"T{n}") for n in range(1, 5)] == [["S1"], ["S1", "S2"], [], []]
    assert not any(user.has_usable_password() for user in User.objects.filter(username__startswith="T"))
    before = everyone()
    assert not any(counts(load(text, {"earlier": "keep"})).values())
    assert everyone() == before


@pytest.mark.parametrize(
    "cell",
    ["Physics 1、History 1", '"physics 1, History 1"', '"Physics 1\nHistory 1"', "Physics 1\nT1,History 1"],
)
def test_several_classes(load, cell):
    load(f"Staff ID,Classes\nT1,{cell}\n", {"earlier": "keep"})
    assert sees("T1") == ["S1", "S3"]


def test_an_unknown_class_is_reported_and_not_made(load):
    assert counts(load("工号,班级\nT1,Physics 9\n"))["Classes and colleges not on the roster"] == 1
    assert SchoolClass.objects.count() == 2


def test_the_same_class_name_in_two_colleges(load, asked, campus):
    namesake = SchoolClass.objects.create(college=campus.arts, name="Physics 1")
    assert asked("工号,班级\nT1,Physics 1\n") == ["namesakes"]
    assert asked("工号,学院,班级\nT1,Science,History 1\n") == ["elsewhere"]
    load("工号,学院,班级\nT1,Arts,Physics 1\n")
    assert User.objects.get(username="T1").classes.get() == namesake


def test_office_and_student_accounts_are_out_of_reach(load, campus):
    User.objects.filter(pk=campus.counsellor.pk).update(name="甲")
    before = everyone()
    rows = [
        "OFFICE,,辅导员,,",
        "T9,,资助中心,,",
        "student,,辅导员,,",
        "s2,,学院管理员,Arts,",
        "counsellor,乙,,,History 1",
    ]
    rows += ["T8,,辅导员,Arts,", "T8,,学院管理员,Arts,", "outsider,,,,"]
    assert list(reasons(load(HEAD + "\n".join(rows)))) == [2, 3, 4, 5, 6, 7, 8]
    assert everyone() == before


def test_an_unknown_role_is_asked_about(load, asked):
    text = HEAD + "T1,,副书记,Arts,\n"
    assert asked(text) == ["role:副书记"]
    load(text, {"role:副书记": "college"})
    assert sees("T1") == ["S3"]


def test_college_staff_who_become_counsellors_lose_the_college(load, office):
    before = everyone()
    upload = load(HEAD + "college_staff,,辅导员,Science,\n")
    assert User.objects.get(username="college_staff").role == Role.COUNSELLOR
    assert sees("college_staff") == []
    undo(office, upload)
    assert everyone() == before


def test_handing_a_class_over_and_undoing_it(load, asked, office):
    before, text = everyone(), "工号,班级\nT1,Physics 1\n"
    assert asked(text) == ["earlier"]
    upload = load(text, {"earlier": "remove"})
    assert (sees("T1"), sees("counsellor"), sees("outsider")) == (["S1"], [], ["S3"])
    undo(office, upload)
    assert everyone() == before


def test_undo_removes_no_account_that_is_in_use(load, office):
    upload = load("工号\nT1\n")
    issue_password(office, User.objects.get(username="T1"))
    with pytest.raises(Refusal, match="in use"):
        undo(office, upload)
