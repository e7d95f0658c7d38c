import pytest

from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Student
from apps.campus.rounds import create_round
from apps.questionnaires import evidence
from apps.questionnaires.models import Status
from apps.questionnaires.office import editing
from apps.questionnaires.office.inputs import InputReader
from apps.questionnaires.office.points import SHIPPED_RULES, Rule, rules_digest, rules_for
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.tables.services import undo
from tests.questionnaires.applicants import NATIONAL_ID
from tests.tables.importing import reasons

FATHER = {"name": "甲", "relation": "father", "age": 61, "income": 9000, "health": "chronic"}


def test_a_sheet_holds_only_what_models_may_use(campus, submit):
    application = submit(
        campus.own,
        sex="male",
        address="某村",
        family_size=3,
        yearly_income=9000,
        members=[FATHER],
        disaster="yes",
    )
    submit(campus.classless, Status.DRAFT)
    submit(campus.other, family_size=2, earners=3)
    sheets = evidence.sheets(campus.round)
    assert sheets["S1"].inputs == {
        "family_size": 3, "yearly_income": 9000, "disaster": "yes", "family.income_per_head": 3000,
        "members.count": 1, "members.earning": 1, "members.income": 9000, "members.unwell": 1,
        "members.children": 0, "members.elderly": 1,
    }  # fmt: skip
    assert {number: (each.points, each.contradicted) for number, each in sheets.items()} == {
        "S1": (36, False),
        "S3": (0, True),
    }
    lines = evidence.points_of(application).lines
    assert [(line.answer, line.points) for line in lines] == [("3,000", 30), ("Yes", 6)]


def test_a_switch_reaches_submitted_sheets_and_what_follows_from_them(campus, submit):
    submit(campus.own, family_size=3, yearly_income=9000)
    version = evidence.answers_version(campus.round)
    editing.edit(campus.office, campus.round, editing.move_question("debt", 1))
    assert evidence.answers_version(campus.round) == version
    editing.edit(campus.office, campus.round, editing.switch("yearly_income", False))
    assert evidence.sheets(campus.round)["S1"] == evidence.Sheet({"family_size": 3}, 0, False)
    assert evidence.answers_version(campus.round) != version


def test_special_groups_declared_or_listed(campus, submit, bring):
    submit(campus.own, special_groups=["orphan"])
    editing.edit(campus.office, campus.round, editing.switch("special_groups", False))
    text = "学号,人员类别,数据来源\nS1,低保,民政\nS2,残疾,\nS2,残疾,\nS3,无,\nS9,低保,民政\n"
    upload = bring(text, "special-groups", ruined="skip")
    assert set(reasons(upload)) == {4, 5, 6}
    assert [(group.name, group.source) for group in evidence.special_groups(campus.own)] == [
        ("低保", "民政"),
        ("Orphan", "Declared by the student"),
    ]
    assert set(Enrolment.objects.filter(evidence.in_special_group(campus.round))) == {
        campus.own,
        campus.classless,
    }
    undo(campus.office, upload)
    assert set(Enrolment.objects.exclude(evidence.in_special_group(campus.round))) == {
        campus.classless,
        campus.other,
    }


def test_an_agency_list_with_a_column_for_each_group(campus, bring):
    bring("学号,是否低保,是否孤儿\nS1,是,否\nS2,否,否\nS2,否,\nS2,,\n", "special-groups")
    assert [group.name for group in evidence.special_groups(campus.own)] == ["低保"]
    assert evidence.special_groups(campus.classless) == []


def test_an_agency_list_finds_students_by_the_rosters_national_ids(campus, bring):
    text = f"身份证号码,人员类别\n{NATIONAL_ID.lower()},低保\n110105199001010002,孤儿\n1.10105E+17,孤儿\n"
    with pytest.raises(Refusal, match="import a roster that has national IDs"):
        bring(text, "special-groups", ruined="skip")
    roster = bring(f"学号,身份证号\nS1,{NATIONAL_ID}\nS2,1.10105E+17\nS3,\n", "roster")
    assert NATIONAL_ID not in str([*Student.objects.values(), roster.findings, roster.receipt])
    assert set(reasons(bring(text, "special-groups", ruined="skip"))) == {3, 4}
    assert list(Enrolment.objects.filter(evidence.in_special_group(campus.round))) == [campus.own]
    twice = bring(f"学号,身份证号\nS1,\nS2,{NATIONAL_ID}\nS3,\n", "roster")
    with pytest.raises(Refusal, match="Several students have this national ID: S1, S2"):
        bring(text, "special-groups", ruined="skip")
    undo(campus.office, twice)
    assert Student.objects.exclude(national_id_digest="").get().number == "S1"


def test_last_rounds_sheets_teach_nothing_that_is_now_switched_off(campus, submit):
    submit(campus.own, family_size=3, yearly_income=90_000, members=[FATHER])
    later = create_round(campus.office, "2025-2026")
    editing.edit(campus.office, later, editing.switch("yearly_income", False))
    inputs = evidence.sheets(campus.round, teaching=later)["S1"].inputs
    assert ("yearly_income" in inputs, inputs["family.income_per_head"]) == (False, 3000)


def test_the_shipped_points_fit_the_shipped_form():
    assert all(rule.fits(InputReader(SHIPPED_FORM).questions) for rule in SHIPPED_RULES)


def test_points_are_edited_once_and_carried_forward(campus, browse, submit):
    submit(campus.own, farming="yes")
    client, url = browse(campus.office), f"/applications/editor/{campus.round.pk}/points/"
    version = evidence.answers_version(campus.round)
    data = {f"{at}-remove": "on" for at in range(len(SHIPPED_RULES))}
    data |= {"seen": rules_digest(SHIPPED_RULES), "new-points": "2.5"}
    assert "Give the band" in client.post(url, data | {"new-about": "debt"}).text
    client.post(url, data | {"new-about": "farming|yes"})
    assert "Someone else" in client.post(url, data | {"new-about": "farming|no"}, follow=True).text
    assert evidence.sheets(campus.round)["S1"].points == 2.5
    assert evidence.answers_version(campus.round) != version
    assert rules_for(create_round(campus.office, "2025-2026")) == (Rule("farming", 2.5, "yes"),)
