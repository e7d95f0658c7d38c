from datetime import date, timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Round
from apps.campus.rounds import close_round, create_round
from apps.committee.models import Listing
from apps.review.course import final_decision, standing_decisions
from apps.review.models import Outcome, Stage
from apps.review.services import Seen, decide, reopen_case, set_final_level
from apps.review.stages import save_stages, stages_of
from apps.review.telling import ARRIVED, SENT_BACK
from apps.review.waiting import waiting_for
from apps.screening.models import Options
from tests.review.acting import act, apply, give, holding
from tests.runs import give_level


def listed(enrolment):
    return Listing.objects.filter(enrolment=enrolment).values_list("level__rank", flat=True).first()


def standing(enrolment):
    return {stage: each.rank for stage, each in standing_decisions([enrolment.pk])[enrolment.pk].items()}


def news(user):
    return list(user.notifications.values_list("message", flat=True))


def through(campus, *ranks):
    for user, rank in zip((campus.counsellor, campus.college_staff, campus.office), ranks, strict=False):
        give(user, campus.own, rank)


def test_each_stage_keeps_its_own_level_and_only_the_last_writes_the_list(staged):
    apply(staged.own)
    for name, rank in [("counsellor", 1), ("college_staff", 2), ("office", 3)]:
        assert (holding(staged, staged.own), listed(staged.own)) == ([name], None)
        assert final_decision(staged.own) is None
        give(getattr(staged, name), staged.own, rank)

    assert (holding(staged, staged.own), listed(staged.own)) == ([], 3)
    assert standing(staged.own) == {1: 1, 2: 2, 3: 3}
    assert final_decision(staged.own).actor == staged.office


def test_a_stage_may_correct_itself_only_until_the_next_has_decided(staged):
    through(staged, 1)
    through(staged, 2, 2)
    assert standing(staged.own) == {1: 2, 2: 2}
    with pytest.raises(Refusal, match="Aid centre"):
        give(staged.counsellor, staged.own, 3)
    act(staged.counsellor, staged.own, Outcome.NO_NEED)
    assert holding(staged, staged.own) == ["office"]


def test_sending_back_needs_a_reason_and_tells_the_stage_before(staged):
    through(staged, 2, 2)
    with pytest.raises(Refusal, match="Give a reason"):
        act(staged.office, staged.own, Outcome.SEND_BACK, "")
    with pytest.raises(Refusal, match="send it back"):
        act(staged.college_staff, staged.own, Outcome.SEND_BACK)

    act(staged.office, staged.own, Outcome.SEND_BACK)

    assert (holding(staged, staged.own), standing(staged.own)) == (["college_staff"], {1: 2})
    assert set(news(staged.college_staff)) == {ARRIVED, SENT_BACK}
    assert news(staged.counsellor) == []


@pytest.mark.parametrize("above", ["earlier stage", "list", "last round"])
def test_lowering_needs_a_ground_other_than_card_spending(staged, above):
    if above == "earlier stage":
        through(staged, 2)
    elif above == "list":
        give_level(staged.own, 2)
    else:
        give_level(create_round(staged.office, "2023-2024").enrolments.get(student=staged.own.student), 2)

    for reason, ground in [("Spends a lot.", ""), ("Spends a lot.", "cards"), ("", "improved")]:
        with pytest.raises(Refusal, match="choose a ground"):
            give(staged.college_staff, staged.own, 1, reason, ground)
    assert give(staged.college_staff, staged.own, 1, "Back at work.", "improved").ground == "improved"
    assert give(staged.office, staged.own, 1, "").ground == ""


def test_a_case_with_no_staff_falls_to_the_next_role_up(staged):
    apply(staged.own)
    apply(staged.classless)
    Listing.objects.all().delete()
    assert holding(staged, staged.classless) == ["college_staff"]
    User.objects.filter(pk=staged.counsellor.pk).update(is_active=False)
    staged.counsellor.refresh_from_db()
    assert holding(staged, staged.own) == ["college_staff"]
    staged.science.staff.clear()
    assert holding(staged, staged.own) == holding(staged, staged.classless) == ["office"]


def test_a_case_follows_a_student_who_moves(staged):
    through(staged, 2)
    act(staged.college_staff, staged.own, Outcome.SEND_BACK)
    Enrolment.objects.filter(pk=staged.own.pk).update(college=staged.arts, school_class=staged.history)
    assert holding(staged, staged.own) == ["outsider"]
    give(staged.outsider, staged.own, 2)
    assert (holding(staged, staged.own), news(staged.office)) == (["office"], [ARRIVED])


@pytest.mark.parametrize("event", ["left", "withdrawn", "returned"])
def test_a_case_under_way_stays_marked_but_is_not_confirmed_in_bulk(staged, browse, event):
    through(staged, 2)
    if event == "left":
        Enrolment.objects.filter(pk=staged.own.pk).update(status=event)
    else:
        apply(staged.own, event)

    context = browse(staged.college_staff).get(reverse("review:table")).context

    assert [row.offer.case.caution.lower().split()[0] for row in context["rows"]] == [event]
    assert context["unanimous"] == 0


def test_stepping_aside_hands_the_case_on(staged):
    apply(staged.own)
    act(staged.counsellor, staged.own, Outcome.STEP_ASIDE, "A relative.")
    assert (holding(staged, staged.own), news(staged.college_staff)) == (["college_staff"], [ARRIVED])
    with pytest.raises(Refusal, match="stepped aside"):
        give(staged.counsellor, staged.own, 3)

    staged.physics.counsellors.add(staged.outsider)
    assert holding(staged, staged.own) == ["outsider"]


def test_the_last_office_admin_cannot_step_aside(staged):
    second = User.objects.create(username="second", role=Role.OFFICE)
    act(second, staged.own, Outcome.STEP_ASIDE)
    with pytest.raises(Refusal, match="Nobody else"):
        act(staged.office, staged.own, Outcome.STEP_ASIDE)


def test_a_note_changes_nothing_else(staged):
    act(staged.counsellor, staged.own, Outcome.NOTE, "We talked.")
    assert (standing(staged.own), holding(staged, staged.own)) == ({}, [])
    assert not staged.own.decisions.get().closures.exists()


@pytest.mark.parametrize(
    ("kept", "holder"), [((1, 3), "office"), ((1,), "counsellor"), ((2, 3), "college_staff")]
)
def test_changing_the_stages_mid_round_loses_no_case(staged, kept, holder):
    through(staged, 2)
    save_stages(staged.office, staged.round, [Stage(number=number) for number in kept])
    assert (holding(staged, staged.own), standing(staged.own), listed(staged.own)) == ([holder], {1: 2}, None)


def test_a_level_meant_for_a_stage_that_has_gone_is_not_made_final(staged):
    save_stages(staged.office, staged.round, [Stage(number=3)])
    with pytest.raises(Refusal, match="changed while"):
        decide(staged.office, staged.own, Seen(0, 0, stage=1), Outcome.LEVEL, "For the panel.")


def test_stages_are_the_offices_and_must_make_sense(staged, browse):
    with pytest.raises(PermissionDenied):
        save_stages(staged.college_staff, staged.round, [Stage(number=2)])
    client, url = browse(staged.office), reverse("review:stages", args=[staged.round.pk])
    assert "at least one" in client.post(url, {}).text
    both = {"use_1": "on", "use_3": "on", "name_1": "Panel", "deadline_1": "2024-10-10"}
    assert "order of the stages" in client.post(url, both | {"deadline_3": "2024-10-09"}).text
    client.post(url, both)
    assert [str(stage) for stage in stages_of(staged.round)] == ["Panel", "Aid centre"]


def test_an_appeal_sets_the_final_level_from_anywhere(staged):
    through(staged, 1, 1, 1)
    set_final_level(staged.college_staff, staged.own, staged.round.levels.get(rank=3), "New papers.")
    assert (listed(staged.own), final_decision(staged.own).on_appeal) == (3, True)
    assert staged.own.decisions.count() == 4
    with pytest.raises(PermissionDenied):
        set_final_level(staged.outsider, staged.own, None, "No.", "mistake")


def test_a_reopened_case_keeps_its_level_until_decided_again(staged):
    through(staged, 1, 1, 1)
    reopen_case(staged.college_staff, staged.own, "A flood.")
    assert (holding(staged, staged.own), standing(staged.own), listed(staged.own)) == (["counsellor"], {}, 1)
    through(staged, 3, 3, 3)
    assert listed(staged.own) == 3


def test_what_is_overdue_shows_at_home_and_by_college(staged, browse):
    apply(staged.own)
    apply(staged.other)
    give(staged.outsider, staged.other, 2)
    staged.round.stages.filter(number=1).update(deadline=date(2020, 1, 1))

    assert [(each.count, each.overdue) for each in waiting_for(staged.counsellor, staged.round)] == [
        (1, True)
    ]
    assert [(each.label, each.overdue) for each in waiting_for(staged.office, staged.round)] == [
        ("Cases to decide: College", False),
        ("Cases overdue at an earlier stage", True),
    ]
    lines = browse(staged.office).get(reverse("review:progress")).context["lines"]
    assert [(each.name, each.total, each.overdue) for each in lines] == [("Science", 1, 1), ("Arts", 1, 0)]
    assert browse(staged.counsellor).get(reverse("review:progress")).context["total"].total == 1


def test_closing_freezes_the_round(staged):
    through(staged, 2)
    close_round(staged.office, staged.round)
    for change in (
        lambda: give(staged.college_staff, staged.own, 2),
        lambda: reopen_case(staged.office, staged.own, "Late."),
        lambda: set_final_level(staged.office, staged.own, None, "Late."),
        lambda: save_stages(staged.office, staged.round, [Stage(number=3)]),
    ):
        with pytest.raises(Refusal, match="closed"):
            change()


def test_the_next_round_starts_from_this_ones_settings(campus):
    day = date(2024, 10, 11)
    save_stages(
        campus.office, campus.round, [Stage(number=2, name="Board", deadline=day)], hide_suggestions=True
    )
    Round.objects.update(ends_on=day)
    Options.objects.create(round=campus.round, overlooked_percent=9, assessed={"2023": False})

    following = create_round(campus.office, "2025-2026")

    later = day + timedelta(weeks=52)
    assert [(each.role, each.name, each.deadline) for each in stages_of(following)] == [
        ("college", "Board", later)
    ]
    assert (following.hide_suggestions, following.ends_on) == (True, later)
    assert (Options.of(following).overlooked_percent, Options.of(following).assessed) == (9, {})
    assert Options.of(campus.round).assessed == {"2023": False}


def test_a_round_that_the_office_makes_has_three_stages(office, browse):
    browse(office).post(reverse("campus:rounds"), {"name": "2024-2025"})
    assert [str(each) for each in stages_of(Round.objects.get())] == ["Class panel", "College", "Aid centre"]
