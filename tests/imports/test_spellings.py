"""Headings and words as offices write them."""

import pytest
from django.utils import translation

from apps.accounts.models import User
from apps.campus.models import SchoolClass, Student
from apps.committee.models import Listing
from apps.questionnaires.office.models import AgencyEntry
from apps.tables.services import Ambiguous
from tests.tables.importing import reasons

KIND = "committee"
NATIONAL_ID = "999999200501060015"
pytestmark = pytest.mark.usefixtures("campus")


def levels():
    return dict(Listing.objects.values_list("enrolment__student__number", "level__rank"))


def groups():
    return dict(AgencyEntry.objects.values_list("enrolment__student__number", "group"))


def test_headings_in_both_languages_and_words_with_full_stops(load):
    load("学号/Student ID,认定等级 Level\nS1,Severe hardship.\nS2,困难。\n")
    assert levels() == {"S1": 3, "S2": 2}


def test_a_fields_label_is_a_heading_whoever_imports(load):
    with translation.override("zh-hans"):
        load("学号,等级,Whether recognised\nS1,困难,yes\nS2,困难,no\n")
    assert levels() == {"S1": 2}


def test_one_year_in_several_spellings(load):
    load("学号,等级,学年\nS1,困难,2024-2025\nS2,困难,2024—2025学年\nS3,困难,2024/2025\n")
    assert levels() == {"S1": 2, "S2": 2, "S3": 2}


def test_a_list_for_another_year_is_asked_about(load, asked):
    table = "学号,等级,学年\nS1,困难,2025-2026\n"
    assert asked(table) == ["year"]
    load(table, {"year": "all"})
    load("学号,等级,认定年度\nS1,困难,2025\nS2,困难,2025年\n")
    assert levels() == {"S1": 2, "S2": 2}


def test_a_class_with_or_without_its_last_character(load, campus):
    SchoolClass.objects.create(college=campus.science, name="数学2101班")
    load("工号,班级\nT1,数学2101\n", kind="staff")
    assert User.objects.get(username="T1").classes.get().name == "数学2101班"


@pytest.mark.parametrize(
    ("table", "group"),
    [
        ("Student ID,Orphan,Disabled\nS1,Yes,No\nS2,No,No\n", "Orphan"),
        ("学号,低保,孤儿,残疾证号\nS1,√,,\nS2,否,否,\n", "低保"),
    ],
)
def test_an_agency_list_with_a_column_for_each_group(load, table, group):
    assert reasons(load(table, kind="special-groups")) == {3: "This row names no special group."}
    assert groups() == {"S1": group}


def test_national_ids_that_a_spreadsheet_has_touched(load):
    load(f"学号,身份证号\nS1,{NATIONAL_ID}.0\nS2,\nS3,\n", kind="roster")
    assert Student.objects.get(number="S1").national_id_digest
    table = f"身份证号,类别\n{NATIONAL_ID},孤儿\n9.99999E+17,低保\n"
    with pytest.raises(Ambiguous, match="Line 3: A spreadsheet has shortened"):
        load(table, kind="special-groups")
    load(table, {"ruined": "skip"}, kind="special-groups")
    assert groups() == {"S1": "孤儿"}
