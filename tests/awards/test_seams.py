"""Awards beside review and results."""

import pytest

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.awards.approvals import add_by_hand, keep, pass_over, revoke
from apps.awards.models import NomineeState
from apps.awards.payments import pay_awards
from apps.awards.subsidy.services import decide
from apps.awards.waiting import waiting_for
from apps.campus.rounds import create_round
from apps.outcomes.results import release
from apps.review.models import Outcome
from tests.awards.making import approve_all, enrol, grant, lined_up, set_level
from tests.review.acting import act


def waiting(user, campus):
    return {each.label: each.count for each in waiting_for(user, campus.round)}


@pytest.mark.parametrize("event", ["release", "payment"])
def test_an_award_is_unknown_to_its_student_until_the_release_or_the_money(campus, browse, event):
    def known():
        told = campus.student.notifications.filter(message__contains="your aid").exists()
        return told, "¥3,300" in browse(campus.student).get("/").text

    set_level(campus.own, 1)
    programme = grant(campus, 1)
    approve_all(campus, programme)
    assert known() == (False, False)
    if event == "release":
        release(campus.office, campus.round)
    else:
        pay_awards(campus.office, programme)
    assert known() == (True, True)
    create_round(campus.office, "2025-2026")
    assert known() == (True, True)


def test_a_tie_waits_on_the_home_page_until_it_is_settled(campus):
    label = "Grant: places to approve, or ties to settle"
    enrol(campus, "top", 3)
    tied = [enrol(campus, number, 1) for number in "ab"]
    programme = grant(campus, 2)
    assert waiting(campus.office, campus)[label] == 2
    approve_all(campus, programme)
    assert waiting(campus.office, campus)[label] == 1
    approve_all(campus, programme, tied[:1])
    assert label not in waiting(campus.office, campus)


def test_whoever_stepped_aside_has_no_say_in_the_award(campus):
    deputy = User.objects.create(username="deputy", role=Role.OFFICE)
    set_level(campus.own, 1), set_level(campus.classless, 1)
    programme = grant(campus, 1)
    tier = programme.tiers.last().pk
    act(campus.office, campus.own, Outcome.STEP_ASIDE)
    with pytest.raises(Refusal, match="stepped aside"):
        approve_all(campus, programme, [campus.own])
    award = add_by_hand(deputy, programme, campus.own, tier, "Veteran")
    for attempt in (
        lambda: add_by_hand(campus.office, programme, campus.own, tier, "Nephew"),
        lambda: pass_over(campus.office, programme, campus.own, "Nephew"),
        lambda: revoke(campus.office, award, "Nephew"),
        lambda: keep(campus.office, award, award.level_id),
    ):
        with pytest.raises(Refusal, match="stepped aside"):
            attempt()


def test_a_subsidy_name_goes_to_a_colleague_of_whoever_stepped_aside(campus, browse):
    act(campus.counsellor, campus.own, Outcome.STEP_ASIDE)
    month = lined_up(campus, [campus.own], 1)
    name = month.nominees.get().pk
    assert (campus.counsellor.notifications.count(), campus.college_staff.notifications.count()) == (0, 1)
    assert waiting(campus.counsellor, campus) == {}
    assert browse(campus.counsellor).get(month.get_absolute_url()).context["to_confirm"] == []
    with pytest.raises(Refusal, match="stepped aside"):
        decide(campus.counsellor, month, [name], NomineeState.CONFIRMED)
    decide(campus.college_staff, month, [name], NomineeState.CONFIRMED)
    assert month.nominees.get().state == NomineeState.CONFIRMED


def test_a_subsidy_name_with_no_counsellor_reaches_the_college(campus):
    lined_up(campus, [campus.classless], 1)
    assert campus.college_staff.notifications.count() == 1
