"""Applications as they reach review."""

import pytest
from django.urls import reverse

from apps.campus.rounds import create_round
from apps.committee.models import Listing
from apps.review.models import Stage
from apps.review.queue import Queue
from apps.review.stages import save_stages
from apps.review.telling import ARRIVED
from tests.review.acting import apply, give
from tests.runs import give_level, publish


def told(campus):
    names = ("counsellor", "outsider", "college_staff", "office")
    return [name for name in names if getattr(campus, name).notifications.filter(message=ARRIVED).delete()[0]]


def test_an_application_is_news_to_whoever_has_its_case(staged):
    apply(staged.own, "draft")
    apply(staged.classless)  # The imported list has settled it.
    assert told(staged) == []
    apply(staged.own)
    assert told(staged) == ["counsellor"]

    give(staged.counsellor, staged.own, 1)
    apply(staged.own, "returned")
    told(staged)
    apply(staged.own)
    assert told(staged) == ["college_staff"]


@pytest.fixture
def renewing(campus):
    """All three applied and had the middle level last round, which the run suggests for all but `other`."""
    for enrolment in create_round(campus.office, "2023-2024").enrolments.all():
        give_level(enrolment, 2)
    for enrolment in (campus.own, campus.classless, campus.other):
        apply(enrolment)
    publish(
        campus.round,
        {
            campus.own: {"rank": 1, "suggested_rank": 2},
            campus.classless: {"rank": 2, "suggested_rank": 2, "flags": ["check_answers"]},
            campus.other: {"rank": 3, "suggested_rank": 3},
        },
    )
    return campus


def test_one_stage_confirms_those_on_whom_last_round_and_the_run_agree(renewing, browse):
    save_stages(renewing.office, renewing.round, [Stage(round=renewing.round, number=3)])
    client, url = browse(renewing.office), reverse("review:confirm", query={"round": renewing.round.pk})
    page = client.get(url)
    assert page.context["totals"] == [(str(renewing.round.levels.get(rank=2)), 1)]
    client.post(url, {"cases": page.context["seen"]})
    listed = Listing.objects.filter(enrolment__round=renewing.round)
    assert list(listed.values_list("enrolment", "level__rank")) == [(renewing.own.pk, 2)]


@pytest.mark.parametrize(("numbers", "hidden"), [((3,), True), ((1, 3), False)])
def test_last_round_stands_in_for_no_panel_and_gives_away_no_suggestion(renewing, numbers, hidden):
    stages = [Stage(round=renewing.round, number=number) for number in numbers]
    save_stages(renewing.office, renewing.round, stages, hide_suggestions=hidden)
    for user in (renewing.office, renewing.counsellor):
        assert Queue(user, renewing.round).count("unanimous") == 0
