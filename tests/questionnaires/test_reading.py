import pytest

from apps.campus.national_ids import is_national_id
from apps.questionnaires.applying.reading import Reading, as_draft, merged
from apps.questionnaires.definition import Condition, Form, Kind, Question, Section, Words, options
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.tables.masking import masked
from tests.questionnaires.applicants import COMPLETE, NATIONAL_ID, PHONE, typed

FATHER = {"members.1.name": "A", "members.1.relation": "father"}


def read(answers):
    return Reading(SHIPPED_FORM, typed(answers))


@pytest.mark.parametrize(
    ("key", "text", "answer"),
    [
        ("yearly_income", "３０，０００", 30_000),
        ("yearly_income", " 3.5万元", 35_000),
        ("yearly_income", "0", 0),
        ("housing_area", "60。5", 60.5),
        ("national_id", "110105 19491231 002x", NATIONAL_ID),
        ("phone", "+86 138-0013-8000", PHONE),
        ("special_groups", ["orphan", "gone", "subsistence"], ["subsistence", "orphan"]),
    ],
)
def test_answers_are_read_as_people_type_them(key, text, answer):
    assert read({key: text}).answers == {key: answer}


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("yearly_income", "1,5", "digits"),
        ("yearly_income", "nan", "digits"),
        ("yearly_income", "1e9", "digits"),
        ("yearly_income", "9" * 5000, "digits"),
        ("yearly_income", "-1", "under 0"),
        ("family_size", "2.5", "whole"),
        ("family_size", "31", "over 30"),
        ("national_id", NATIONAL_ID[:-1], "This has 17"),
        ("phone", PHONE[:-1], "11 digits"),
        ("address", "x" * 201, "at most 200"),
    ],
    ids=lambda value: value[:16],
)
def test_a_wrong_answer_gets_a_message_and_is_left_out(key, text, message):
    reading = read({key: text})
    assert message in reading.errors[f"q.{key}"]
    assert reading.answers == {}


def test_the_checksum_catches_every_single_wrong_digit():
    slips = {NATIONAL_ID[:at] + digit + NATIONAL_ID[at + 1 :] for at in range(18) for digit in "0123456789X"}
    assert set(filter(is_national_id, slips)) == {NATIONAL_ID}
    assert masked(NATIONAL_ID) == "•" * 14 + "002X"


def test_a_question_that_is_not_asked_is_neither_required_nor_kept():
    assert read(COMPLETE).faults == {}
    assert list(read(COMPLETE | {"in_debt": "yes"}).faults) == ["q.debt"]
    assert read({"in_debt": "no", "debt": "500"}).answers == {"in_debt": "no"}


def test_conditions_chain():
    yes = options(("yes", "是", "Yes"))
    questions = (
        Question("a", Kind.MULTIPLE, Words(), options=yes),
        Question("b", Kind.CHOICE, Words(), options=yes, condition=Condition("a", ("yes",))),
        Question("c", Kind.SCALE, Words(), minimum=0, condition=Condition("b", ("yes",))),
    )
    form = Form((Section("all", Words(), questions),))
    assert Reading(form, typed({"b": "yes", "c": "0"})).answers == {}
    assert Reading(form, typed({"a": "yes", "b": "yes", "c": "0"})).answers["c"] == 0


def test_members_keep_their_order_and_their_own_messages():
    reading = read({"members.10.name": "B", "members.9.name": "A", "members.9.age": "old"})
    assert reading.answers == {"members": [{"name": "A"}, {"name": "B"}]}
    assert set(reading.errors) == {"q.members.9.age"}
    assert "q.members.10.relation" in reading.missing


def test_income_per_head_falls_back_on_the_members():
    assert read({"yearly_income": "10000"}).income_per_head == ""
    assert read({"yearly_income": "10000", "family_size": "3"}).income_per_head == "3,333.33"
    assert read({"yearly_income": "0", "family_size": "3"}).income_per_head == "0"
    assert read(FATHER | {"members.1.income": "8000"}).income_per_head == "4,000"


@pytest.mark.parametrize(
    ("answers", "key"),
    [
        ({"sex": "male"}, "sex"),
        ({"birth_month": "1950年1月"}, "birth_month"),
        ({"earners": "5"}, "earners"),
        ({"children_preschool": "3", "children_university": "2"}, "family_size"),
        ({"yearly_income": "3"}, "yearly_income"),
        (FATHER | {"members.1.income": "50000"}, "yearly_income"),
        (FATHER | {"family_size": "1"}, "family_size"),
        (FATHER | {"family_type": "orphan"}, "family_type"),
        ({"special_groups": "orphan"}, "family_type"),
    ],
)
def test_a_contradiction_is_pointed_out_but_is_no_fault(answers, key):
    reading = read(COMPLETE | {"sex": "female", "birth_month": "1949-12"} | answers)
    assert (list(reading.warnings), reading.faults) == ([f"q.{key}"], {})


def test_answers_survive_becoming_a_draft_again():
    answers = read(COMPLETE | FATHER | {"housing_area": "60.25", "special_groups": ["martyr"]}).answers
    assert Reading(SHIPPED_FORM, as_draft(SHIPPED_FORM, answers)).answers == answers


def test_a_draft_takes_only_the_forms_fields():
    odd = {"gone": "1", "members": "1", "members.x.name": "1", "phone.1.name": "1", "address": "a\0b"}
    assert merged(SHIPPED_FORM, typed({"phone": "1"}), typed(odd | {"phone": ""}).items()) == {
        "q.address": ["ab"]
    }
