from datetime import timedelta

import pytest
from django.template import Context, Template
from django.urls import reverse
from django.utils import timezone

from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Status
from apps.campus.students import set_card_consent
from apps.outcomes import notices, results
from apps.outcomes.models import Circle, Detail, Notice
from apps.questionnaires.applying.services import withdraw
from tests.outcomes.steps import apply, decide, post
from tests.runs import give_level, publish


@pytest.fixture
def listed(campus):
    for enrolment in (campus.own, campus.classless, campus.other):
        apply(campus, enrolment)
        give_level(enrolment, 3)
    return campus


def numbers(user, notice):
    return sorted(notices.readable(user, notice).values_list("student__number", flat=True))


def home_card(campus):
    context = Context({"user": campus.student, "enrolment": Enrolment.objects.get(pk=campus.own.pk)})
    return Template("{% load outcomes %}{% own_outcome enrolment %}").render(context)


@pytest.mark.parametrize(
    ("circle", "seen"),
    [(Circle.CLASS, ["S1"]), (Circle.COLLEGE, ["S1", "S2"]), (Circle.UNIVERSITY, ["S1", "S2", "S3"])],
)
def test_a_reader_sees_their_own_circle(listed, circle, seen):
    notice = post(listed, circle)
    assert numbers(listed.student, notice) == numbers(listed.counsellor, notice) == seen
    Enrolment.objects.filter(pk=listed.own.pk).update(status=Status.LEFT)
    assert numbers(listed.student, notice) == []


def test_only_recognised_applicants_are_named(campus):
    apply(campus, campus.own)
    apply(campus, campus.other)
    for enrolment, rank in ((campus.own, 1), (campus.classless, 3), (campus.other, 0)):
        decide(campus.office, enrolment, rank)
    notice = post(campus)
    assert numbers(campus.office, notice) == ["S1"]
    withdraw(campus.student, campus.own)
    assert numbers(campus.office, notice) == []


def test_only_the_chosen_permitted_details_are_shown(listed, browse):
    notice = post(listed, details=[Detail.COLLEGE, "student__number"])
    assert notice.details == [Detail.COLLEGE]
    page = browse(listed.student).get(notice.get_absolute_url()).text
    assert "Student S3" in page
    assert "Arts" in page
    assert "Severe hardship" not in page
    assert "History 1" not in page
    notices.take_down(listed.office, notice)
    page = browse(listed.student).get(post(listed, details=Detail.values).get_absolute_url()).text
    assert "Severe hardship" in page
    assert "History 1" in page


def test_a_notice_is_posted_once_and_comes_down_by_itself(listed, browse):
    notice = post(listed)
    with pytest.raises(Refusal, match="already up"):
        post(listed)
    Notice.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    for reader in (listed.student, listed.office):
        response = browse(reader).get(notice.get_absolute_url())
        assert response.status_code == 404
        assert "Student S3" not in response.text


def test_a_refused_notice_releases_nothing(campus):
    with pytest.raises(Refusal, match="nobody to name"):
        post(campus)
    assert not results.is_released(campus.round)


def test_a_student_learns_nothing_before_release(listed, browse):
    assert "Severe hardship" not in home_card(listed)
    assert browse(listed.student).get(reverse("outcomes:reasons", args=[listed.own.pk])).status_code == 404
    results.release(listed.office, listed.round)
    assert "Severe hardship" in home_card(listed)
    assert listed.student.notifications.count() == 1


def test_a_student_who_was_only_looked_at_never_learns_of_it(campus):
    before = home_card(campus)
    decide(campus.office, campus.own, 0)
    results.release(campus.office, campus.round)
    assert home_card(campus) == before
    assert not campus.student.notifications.exists()


def test_the_reasons_are_those_used_and_nothing_private(campus, browse):
    publish(campus.round, {campus.own: {"rank": 1, "need": 0.87, "flags": ["overlooked"]}})
    decide(campus.counsellor, campus.own, 2)
    publish(campus.round, {campus.own: {"rank": 1, "reasons": []}})
    results.release(campus.office, campus.round)
    client, url = browse(campus.student), reverse("outcomes:reasons", args=[campus.own.pk])
    page = client.get(url).text
    assert "¥6.10" in page
    assert not [each for each in ("private comment", "Overlooked", "87%", "0.87") if each in page]
    set_card_consent(campus.student, declined=True)
    assert "¥6.10" not in client.get(url).text
