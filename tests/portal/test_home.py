from apps.accounts.models import Notification
from apps.outcomes.results import release
from apps.portal.home import checklist
from apps.review.models import Outcome
from apps.review.services import Seen, decide
from tests.runs import give_level, publish


def next_title(user, round):
    return checklist.next_step(checklist.steps(user, round)).title


def test_an_empty_office_is_led_to_a_round(office, browse):
    assert next_title(office, None) == "Round"
    home = browse(office).get("/").text
    assert "Make a round" in home
    assert "Record the legal basis" in home


def test_with_a_roster_and_staff_the_cards_come_next(campus):
    assert next_title(campus.office, campus.round) == "Card data"


def test_a_counsellor_sees_their_open_flags_and_nobody_elses(campus, browse):
    flagged = {"rank": 1, "need": 0.6, "flags": ["overlooked"]}
    publish(campus.round, {campus.own: flagged, campus.other: flagged})
    home = browse(campus.counsellor)
    assert [case.enrolment for case in home.get("/").context["cases"]] == [campus.own]

    decide(campus.counsellor, campus.own, Seen(0, 0), Outcome.INVITE, "Spoke on Monday.")
    assert "No open flags" in home.get("/").text


def test_a_student_learns_their_level_only_once_it_is_released(campus, browse):
    give_level(campus.own, 3)
    assert "Severe hardship" not in browse(campus.student).get("/").text
    release(campus.office, campus.round)
    assert "Severe hardship" in browse(campus.student).get("/").text


def test_a_level_given_after_the_release_is_announced(campus):
    release(campus.office, campus.round)
    level = campus.round.levels.first()
    decide(campus.counsellor, campus.own, Seen(0, 0), Outcome.LEVEL, "Spoke on Monday.", level)
    assert Notification.objects.filter(user=campus.student).count() == 1


def test_a_student_sees_no_estimate_or_flag(campus, browse):
    give_level(campus.other, 1)
    publish(campus.round, {campus.own: {"rank": 1, "need": 0.61, "flags": ["overlooked"]}})
    page = browse(campus.student).get("/").text
    assert "Your campus card" in page
    assert not [word for word in ("61%", "Overlooked", "Student S3") if word in page]
