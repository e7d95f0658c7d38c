import pytest
from django.urls import reverse

from apps.accounts.models import Notification
from apps.accounts.refusal import Refusal
from apps.questionnaires import evidence
from apps.questionnaires.definition import Question
from apps.questionnaires.models import Application, Source, Status
from apps.questionnaires.office.models import Replaced
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.signals import application_withdrawn
from apps.questionnaires.versions import current_version, open_applications
from apps.tables.services import Ambiguous, undo
from tests.tables.importing import reasons


def held():
    return dict(Application.objects.values_list("enrolment__student__number", "answers"))


def worded(round):
    words = evidence.describe(round)
    return {
        number: dict(words(key, value) for key, value in sheet.inputs.items())
        for number, sheet in evidence.sheets(round).items()
    }


def test_a_wenjuanxing_export_fills_the_shipped_form(campus, bring):
    upload = bring(
        "序号,提交答卷时间,所用时间,来自IP,1、您的学号：,2、您的家庭人口,3、家庭年收入（元）,4、特殊群体类型[多选题],5、欠债金额\n"
        "1,2024/9/3 10:00:00,60秒,10.0.0.1(北京),S1,4人,3.5万,低保家庭┋脱贫家庭,(跳过)\n"
        "2,2024/9/2 9:00:00,70秒,10.0.0.1(北京),S1,5,1000,(空),(跳过)\n"
        '3,2024/9/2 9:30:00,80秒,10.0.0.2(北京),S2,3,"90,000",以上都不是,0\n'
        "4,2024/9/2 9:40:00,80秒,10.0.0.3(北京),S9,3,90000,(空),0\n"
    )
    assert held() == {
        "S1": {
            "family_size": 4,
            "yearly_income": 35000,
            "special_groups": ["lifted_from_poverty", "subsistence"],
        },
        "S2": {"family_size": 3, "yearly_income": 90000, "debt": 0},
    }
    assert current_version(campus.round).form == SHIPPED_FORM
    assert set(reasons(upload)) == {3, 5}


@pytest.mark.parametrize(
    "text",
    [
        "学号,1、Owns\nS1,Car┋Land\nS2,Land\nS3,Car\n",
        "Student ID,Owns\nS1,Car;Land;\nS2,Land;\nS3,Car;\n",
        'Timestamp,Your student ID?,Owns\n1/2/2024,S1,"Car, Land"\n1/2/2024,S2,Land\n1/2/2024,S3,Car\n',
        "学号,2、Owns(Car),2、(Land)\nS1,1,1\nS2,0,1\nS3,1,0\n",
        "学号,Owns/Car,Owns/Land\nS1,1,1\nS2,0,1\nS3,1,0\n",
        "学号,Owns [Car],Owns [Land]\nS1,Car,Land\nS2,,Land\nS3,Car,\n",
    ],
)
def test_every_way_of_writing_a_multiple_choice(campus, bring, text):
    bring(text)
    assert worded(campus.round) == {
        "S1": {"Owns": "Car; Land"},
        "S2": {"Owns": "Land"},
        "S3": {"Owns": "Car"},
    }


def test_a_heading_alone_is_no_match(campus, bring):
    bring("学号,PHONE,debt,家庭年收入（万元）\nS1,Yes,Yes,3\nS2,No,Yes,4.5\n")
    assert worded(campus.round)["S2"] == {"PHONE": "No", "debt": "Yes", "家庭年收入（万元）": "4.5"}
    assert evidence.sheets(campus.round)["S2"].points is None


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("GENDER", "1 2"), ("q4", "男 女"), ("q4", "F M"), ("head_is_female", "0 1"), ("q4", "汉族 汉族"),
        ("是否少数民族", "是 否"), ("Raza", "1 2"), ("q4", "佛教 基督教"), ("religiousBelief", "1 2"),
        ("上学期GPA", "3.1 2.2"), ("q4", "及格 优秀"), ("姓名", "甲 乙"), ("q4", "13800000000 13900000000"),
        ("q4", "a@example.org b@example.org"), ("去年认定结果", "1 2"), ("q4", "特别困难 一般困难"),
        ("上学年是否获得资助", "是 否"), ("received_aid", "0 1"),
        ("Target", "1 4"), ("申请理由", "甲 乙"), ("q4", "家中" * 20 + " 无"),
    ],
)  # fmt: skip
def test_sensitive_columns_start_switched_off(campus, bring, heading, cells):
    first, second = cells.split()
    upload = bring(f"学号,Education level,健康,{heading}\nS1,Primary,良好,{first}\nS2,None,一般,{second}\n")
    assert worded(campus.round)["S1"] == {"Education level": "Primary", "健康": "良好"}
    assert any(note.startswith(f"Models will not use: {heading} (") for note in upload.report.notes)


def test_names_never_become_options(campus, bring):
    bring("学号,姓名,Rooms\nS1,学生甲,2\nS2,学生乙,3\n")
    assert "学生甲" not in str(current_version(campus.round).definition)


def test_later_files_and_rounds_share_keys_and_undo_takes_the_form_back(campus, bring):
    first = bring("学号,1、Roof,2、Rooms\nS1,Tin,2\n")
    form = current_version(campus.round).form
    second = bring("学号,Rooms,Roof\nS1,3,Tile\nS2,1,tin\n")
    assert worded(campus.round) == {"S1": {"Roof": "Tile", "Rooms": "3"}, "S2": {"Roof": "Tin", "Rooms": "1"}}
    undo(campus.office, second)
    assert worded(campus.round) == {"S1": {"Roof": "Tin", "Rooms": "2"}}
    assert current_version(campus.round).form == form
    answers = held()
    undo(campus.office, first)
    assert (held(), current_version(campus.round)) == ({}, None)
    bring("学号,Rooms,7、Roof\nS1,2,Tin\n", round_name="2025-2026")
    assert held() == answers


def test_a_students_own_answers_are_replaced_only_on_request(campus, bring, submit):
    own = submit(campus.own, family_size=3, debt=5)
    submit(campus.other, Status.WITHDRAWN)
    text, version = "学号,家庭人口\nS1,6\nS2,4\nS3,2\n", evidence.answers_version(campus.round)
    with pytest.raises(Ambiguous, match="already begun"):
        bring(text)
    undo(campus.office, bring(text, applied="keep"))
    upload = bring(text, applied="replace")
    assert held() == {"S1": {"family_size": 6, "debt": 5}, "S2": {"family_size": 4}, "S3": {}}
    assert evidence.answers_version(campus.round) != version
    undo(campus.office, upload)
    own.refresh_from_db()
    assert (own.answers, own.source) == ({"family_size": 3, "debt": 5}, Source.STUDENT)
    assert evidence.answers_version(campus.round) == version


def test_undo_brings_back_nothing_that_was_withdrawn(campus, bring, submit):
    submit(campus.own, family_size=3)
    upload = bring("学号,家庭人口\nS1,6\n", applied="replace")
    Application.objects.update(status=Status.WITHDRAWN, answers={})
    application_withdrawn.send(Application, enrolment=campus.own)
    assert not Replaced.objects.exists()
    undo(campus.office, upload)
    assert held() == {"S1": {}}


def test_two_rows_without_times_are_asked_about(bring):
    text = "学号,家庭人口\nS1,6\nS1,4\n"
    with pytest.raises(Ambiguous, match="lines 2 and 3"):
        bring(text)
    bring(text, twice="first")
    assert held() == {"S1": {"family_size": 6}}


def test_another_form_replaces_the_rounds_own_only_on_request(campus, bring, submit):
    open_applications(campus.office, campus.round)
    text = "学号,Roof\nS2,Tin\n"
    with pytest.raises(Ambiguous, match="Only 0"):
        bring(text)
    undo(campus.office, bring(text, form="replace"))
    assert current_version(campus.round).form == SHIPPED_FORM
    submit(campus.own, family_size=3)
    with pytest.raises(Refusal, match="already has answers"):
        bring(text, form="replace")


def test_an_answer_that_does_not_fit_is_reported(bring):
    upload = bring("学号,家庭人口,每月生活费\nS1,400,900\nS2,4,800\n")
    assert held()["S1"] == {"monthly_allowance": 900}
    assert (
        "Answers that do not fit “People in your family” are left empty: 1, from line 2."
        in upload.report.notes
    )


def test_a_special_group_in_other_words_is_kept(campus, bring):
    bring("学号,特殊群体类型\nS1,建档立卡户\nS2,不属于以上任何类型\nS3,孤儿\n")
    assert [group.name for group in evidence.special_groups(campus.own)] == ["建档立卡户"]
    assert set(campus.round.enrolments.filter(evidence.in_special_group(campus.round))) == {
        campus.own,
        campus.other,
    }


def test_a_point_that_may_separate_thousands_is_asked_about(bring):
    text = "学号;家庭年收入\nS1;35.000\nS2;900\n"
    with pytest.raises(Ambiguous, match="What does the point mean"):
        bring(text)
    bring(text, point="thousands")
    assert held() == {"S1": {"yearly_income": 35000}, "S2": {"yearly_income": 900}}


CODED = "学号,家庭是否务农,家庭是否欠债,特殊群体类型,家庭人口\nS1,1,1,5┋10,4\nS2,1,1,15,3\nS3,2,1,,2\n"


def test_option_codes_are_read_only_once_their_order_is_confirmed(campus, bring):
    with pytest.raises(Ambiguous, match="farm\\?: 1 = No, 2 = Yes"):
        bring(CODED)
    undo_me = bring(CODED, codes="skip")
    assert held() == {"S1": {"family_size": 4}, "S2": {"family_size": 3}, "S3": {"family_size": 2}}
    undo(campus.office, undo_me)
    bring(CODED, codes="order")
    assert held() == {
        "S1": {
            "farming": "no",
            "in_debt": "no",
            "special_groups": ["subsistence", "orphan"],
            "family_size": 4,
        },
        "S2": {"farming": "no", "in_debt": "no", "family_size": 3},
        "S3": {"farming": "yes", "in_debt": "no", "family_size": 2},
    }
    assert current_version(campus.round).form == SHIPPED_FORM


def test_codes_become_questions_of_their_own_where_the_round_has_no_form(campus, bring):
    bring("学号,farming\nS1,1\nS2,1\nS3,2\n")
    bring("学号,farming\nS2,2\n")
    assert worded(campus.round) == {"S1": {"farming": "1"}, "S2": {"farming": "2"}, "S3": {"farming": "2"}}


def test_ones_and_noughts_are_yes_and_no_and_a_number_has_two_spellings(campus, bring):
    open_applications(campus.office, campus.round)
    bring("学号,家庭是否务农,性别,手机号\nS1,1,F,13800000000\nS2,0,M,\n")
    assert held() == {"S1": {"farming": "yes", "phone": "13800000000"}, "S2": {"farming": "no"}}


def test_words_in_a_number_column_are_not_looked_for_among_all_its_numbers(bring, monkeypatch):
    monkeypatch.delattr(Question, "steps")  # For an income, a hundred million of them.
    bring("学号,家庭年收入\nS1,不清楚\nS2,9000\n")
    assert held() == {"S2": {"yearly_income": 9000}}


def test_numbers_and_options_as_students_type_them(bring):
    bring('学号,家庭人口,家庭年收入（元）,家庭是否务农\nS1,四,"约30,000",是。\nS2,两,2w左右,No.\n')
    assert held() == {
        "S1": {"family_size": 4, "yearly_income": 30000, "farming": "yes"},
        "S2": {"family_size": 2, "yearly_income": 20000, "farming": "no"},
    }


def test_numbered_columns_become_the_household(campus, bring):
    upload = bring(
        "学号,家庭人口,家庭成员1姓名,家庭成员1年龄,家庭成员1与学生关系,家庭成员1年收入（元）,"
        "12、家庭成员情况—成员2—姓名,成员2(关系),成员二 健康状况,Member 2 yearly income\n"
        "S1,3,甲,45岁,父子,3万,乙,妈妈,重病,无\n"
        "S2,1,丙,19,本人,0,无,无,无,0\n"
        "S3,2,丁,中年,Mother,,,,,\n"
    )
    assert {number: answers.get("members") for number, answers in held().items()} == {
        "S1": [
            {"name": "甲", "age": 45, "relation": "father", "income": 30000},
            {"name": "乙", "relation": "mother", "health": "serious", "income": 0},
        ],
        "S2": None,
        "S3": [{"name": "丁", "relation": "mother"}],
    }
    assert current_version(campus.round).form == SHIPPED_FORM
    assert evidence.sheets(campus.round)["S1"].inputs["members.unwell"] == 1
    assert "do not fit “家庭成员1年龄” are left empty: 1, from line 4" in upload.report.notes[-1]
    assert "Not read" not in str(upload.report.notes)


def test_more_members_than_the_form_offers_are_all_kept(campus, bring):
    headings = ",".join(f"成员{at}年收入" for at in range(1, 18))
    bring(f"学号,{headings}\nS1{',900' * 17}\n")
    assert evidence.sheets(campus.round)["S1"].inputs["members.income"] == 17 * 900


def test_a_household_without_names_can_be_read_and_printed(campus, bring, browse):
    bring("学号,成员1年龄,成员1职业\nS1,45,务农\n")
    for page in ("questionnaires:application", "questionnaires:print"):
        assert "务农" in browse(campus.office).get(reverse(page, args=[campus.own.pk])).text


def test_a_lone_column_about_members_is_no_household(bring):
    bring("学号,家庭人口,家庭成员一年收入\nS1,3,30000\n")
    assert sorted(held()["S1"].values()) == [3, 30000]


def test_those_who_must_review_imported_applications_are_told(campus, bring):
    def told():
        return set(Notification.objects.values_list("user__username", flat=True))

    bring("学号,家庭人口\nS3,3\n", round_name="2023-2024")
    assert told() == set()
    bring("学号,家庭人口\nS1,3\n")
    assert told() == {"counsellor"}
