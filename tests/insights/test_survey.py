import pytest
from django.core.exceptions import PermissionDenied
from django.template import RequestContext, Template
from django.urls import reverse

from apps.accounts.refusal import Refusal
from apps.insights.models import Report, Response, Topic
from apps.insights.segments import survey
from apps.insights.segments.questions import AID, SURVEY
from apps.outcomes.results import release
from apps.questionnaires.evidence import sheets
from tests.runs import give_level

TYPED = {f"q.{key}": "4" for key in SURVEY.questions}


@pytest.fixture
def invited(campus):
    give_level(campus.own, 1)
    release(campus.office, campus.round)
    survey.set_open(campus.office, campus.round, is_open=True)
    return reverse("insights:answer", args=[campus.own.pk])


@pytest.fixture
def home_card(rf):
    def render(user):
        request = rf.get("/")
        request.user = user
        return Template("{% load insights %}{% follow_up_survey %}").render(RequestContext(request)).strip()

    return render


def respond(enrolments):
    for at, enrolment in enumerate(enrolments):
        mark = 4 + at // 2 % 2 if at % 2 else 1
        answers = dict.fromkeys(SURVEY.questions, 5 if at % 2 else 1) | dict.fromkeys(AID, "none")
        Response.objects.create(enrolment=enrolment, answers=answers | {"grant": str(mark)})


def test_a_student_answers_and_withdraws_even_once_closed(campus, invited, browse, home_card):
    client = browse(campus.student)
    assert "never affect your level" in home_card(campus.student)
    assert client.post(invited, TYPED).status_code == 302
    assert Response.objects.get().answers["interest_1"] == 4
    assert sheets(campus.round) == {}
    assert home_card(campus.office) == ""

    survey.set_open(campus.office, campus.round, is_open=False)
    client.post(invited, TYPED | {"q.interest_1": "1"})
    assert Response.objects.get().answers["interest_1"] == 4
    assert "Withdraw my answers" in home_card(campus.student)
    client.post(reverse("insights:withdraw", args=[campus.own.pk]))
    assert not Response.objects.exists()
    assert home_card(campus.student) == ""


def test_a_bad_answer_saves_nothing_and_keeps_the_rest(campus, invited, browse):
    page = browse(campus.student).post(invited, TYPED | {"q.gain_1": "9"}).text
    assert (page.count("This needs an answer"), page.count(" checked")) == (1, len(TYPED) - 1)
    assert not Response.objects.exists()


def test_only_an_aided_student_answers_and_only_for_themselves(campus):
    release(campus.office, campus.round)
    survey.set_open(campus.office, campus.round, is_open=True)
    with pytest.raises(Refusal):
        survey.answer(campus.student, campus.own, {})
    for actor, enrolment in ((campus.student, campus.other), (campus.office, campus.own)):
        with pytest.raises(PermissionDenied):
            survey.withdraw(actor, enrolment)


def test_segments_are_shown_and_exported(campus, crowd, calculate, browse, exported):
    respond(crowd[::2])
    calculate(campus.counsellor, Topic.SEGMENTS)
    page = browse(campus.counsellor).get(reverse("insights:segments")).text
    assert "40 of your 40 aided students" in page
    assert "Satisfaction differs: highest among “Diligent, keen”" in page
    rows = exported(campus.counsellor, "segments")
    assert sum(int(row["students"]) for row in rows if row["figure"] == "Share") == 40 - survey.SET_ASIDE
    assert "Student loan" not in {row["figure"] for row in rows}


def test_a_few_answers_give_nothing_not_even_a_count(campus, crowd, calculate, browse):
    respond(crowd[:18:2])
    assert "Fewer than ten" in browse(campus.counsellor).get(reverse("insights:segments")).text
    with pytest.raises(Refusal, match="need answers from 25"):
        calculate(campus.counsellor, Topic.SEGMENTS)


def test_one_more_answer_is_not_the_difference_between_two_reports(campus, crowd, calculate, settings):
    settings.SECRET_KEY = "fixed"

    def sizes():
        calculate(campus.office, Topic.SEGMENTS)
        return sorted(each["students"] for each in Report.objects.get().data["segments"])

    respond(crowd[:120:2])
    seen = [sizes()]
    assert sizes() == seen[0]
    for enrolment in crowd[120:132:2]:
        respond([enrolment])
        seen.append(sizes())
    # Every newcomer is of one segment, yet the other's size moves too.
    assert len({smaller for smaller, _larger in seen[2:]}) > 1


def test_the_survey_cannot_tell_a_student_their_result(campus, home_card):
    give_level(campus.own, 1)
    with pytest.raises(Refusal, match="Release the results first"):
        survey.set_open(campus.office, campus.round, is_open=True)
    assert home_card(campus.student) == ""
