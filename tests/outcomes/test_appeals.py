from datetime import date

import pytest
from django.core.exceptions import PermissionDenied
from django.template import Context, Template
from django.urls import reverse

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.rounds import close_round
from apps.committee.models import Listing
from apps.outcomes import appeals, results
from apps.outcomes.models import Appeal, Verdict
from apps.outcomes.waiting import waiting_for
from apps.review.course import standing_decisions
from apps.review.stages import default_stages, save_stages
from tests.outcomes.steps import apply, decide, post


@pytest.fixture
def appeal(campus):
    apply(campus, campus.own)
    decide(campus.college_staff, campus.own, 2)
    results.release(campus.office, campus.round, 5)
    return appeals.appeal(campus.student, campus.own, "Hospital bills.")


def rank(enrolment):
    return Listing.objects.get(enrolment=enrolment).level.rank


def test_there_is_no_appeal_before_a_result(campus):
    with pytest.raises(Refusal, match="no result"):
        appeals.appeal(campus.student, campus.own, "Too early.")


def test_a_double_submit_makes_one_appeal_and_other_words_are_kept(campus, appeal, browse):
    client, url = browse(campus.student), reverse("outcomes:make_appeal", args=[campus.own.pk])
    assert client.post(url, {"text": "Hospital bills."}).status_code == 302
    page = client.post(url, {"text": "Something else."}).text
    assert "still waiting" in page
    assert "Something else." in page
    assert list(Appeal.objects.all()) == [appeal]


def test_someone_other_than_the_decider_answers_once(campus, appeal, browse):
    assert appeals.answerers(appeal) == [campus.office]
    for barred in (campus.college_staff, campus.counsellor, campus.student):
        with pytest.raises(PermissionDenied):
            appeals.answer(barred, appeal, Verdict.STANDS, "No.")
    client, given = browse(campus.office), {"verdict": "changed", "level": "3", "text": "We agree."}
    assert client.post(appeal.get_absolute_url(), given).status_code == 302
    assert "already been answered" in client.post(appeal.get_absolute_url(), given | {"level": "1"}).text
    assert rank(campus.own) == 3
    assert "We agree." in browse(campus.student).get(reverse("outcomes:own")).text


def test_a_refused_answer_leaves_the_appeal_open(campus, appeal):
    with pytest.raises(Refusal, match="ground"):
        appeals.answer(campus.office, appeal, Verdict.CHANGED, "Lower.", campus.round.levels.first())
    assert Appeal.objects.get().verdict == ""
    assert rank(campus.own) == 2


def test_an_appeal_that_nobody_can_answer_stays_with_the_office(campus, browse):
    save_stages(campus.office, campus.round, default_stages(campus.round)[1:])
    for actor in (campus.college_staff, campus.office):
        decide(actor, campus.own, 1)
    results.release(campus.office, campus.round)
    appeal = appeals.appeal(campus.student, campus.own, "Please.")
    assert appeals.answerers(appeal) == []
    assert "add another office admin" in browse(campus.office).get(appeal.get_absolute_url()).text
    Appeal.objects.update(due_on=date(2020, 1, 1))
    (item,) = waiting_for(campus.office, campus.round)
    assert (item.label, item.count, item.overdue) == ("Appeals that someone else must answer", 1, True)
    second = User.objects.create(username="second", role=Role.OFFICE)
    assert [item.label for item in waiting_for(second, campus.round)] == ["Appeals and objections to answer"]
    assert waiting_for(campus.outsider, campus.round) == []


def test_a_change_of_circumstances_starts_the_case_again(campus, appeal):
    change = appeals.report_change(campus.student, campus.own, "A flood.")
    appeals.answer(campus.office, change, Verdict.REOPENED, "The panel will meet.")
    assert standing_decisions([campus.own.pk])[campus.own.pk] == {}
    assert rank(campus.own) == 2
    context = Context({"user": campus.counsellor, "enrolment": campus.own})
    card = Template("{% load outcomes %}{% appeals_card enrolment %}").render(context)
    assert "A flood." in card
    assert "Hospital bills." not in card


def test_a_change_is_taken_and_answered_after_the_round_closes(campus):
    close_round(campus.office, campus.round)
    change = appeals.report_change(campus.student, campus.own, "A flood.")
    with pytest.raises(Refusal, match="closed"):
        appeals.answer(campus.office, change, Verdict.REOPENED, "Again.")
    appeals.answer(campus.office, change, Verdict.STANDS, "Come and see us about an emergency grant.")
    with pytest.raises(Refusal, match="already"):
        appeals.withdraw(campus.student, change)


def test_an_objector_learns_nothing_of_the_student(campus, browse):
    apply(campus, campus.other)
    decide(campus.outsider, campus.other, 2)
    objection = appeals.object_to(campus.student, post(campus), campus.other, "On leave.")
    assert appeals.answerers(objection) == [campus.office]
    appeals.answer(
        campus.office, objection, Verdict.CHANGED, "Her father is ill.", campus.round.levels.last()
    )
    page = browse(campus.student).get(reverse("outcomes:own")).text
    assert "looked into" in page
    assert "father" not in page
    assert "level is changed" not in page
    assert "father" not in campus.other.decisions.first().reason
