import threading

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.campus.rounds import close_round
from apps.committee.models import Listing
from apps.review.counts import Counts
from apps.review.flags import proved_right, track_records
from apps.review.models import Decision, FlagClosure, Outcome
from apps.review.queue import Queue
from apps.review.services import Seen, decide
from tests.runs import give_level, publish

UNTOUCHED = Seen(version=0, rank=0)


def level(campus, rank):
    return campus.round.levels.get(rank=rank)


def todo(campus):
    return list(Queue(campus.office, campus.round).enrolments("todo"))


def test_a_level_goes_on_the_list_and_into_the_audit_log(screened):
    decision = decide(
        screened.counsellor, screened.own, UNTOUCHED, Outcome.LEVEL, "We talked.", level(screened, 2)
    )

    listing = Listing.objects.get(enrolment=screened.own)
    assert (listing.level.rank, listing.decided, listing.prompted) == (2, True, True)
    entry = AuditEntry.objects.first()
    assert (entry.action, entry.detail) == ("Decided a level", {"decision": decision.pk})
    assert todo(screened) == [screened.other]


def test_a_decision_that_no_flag_prompted_says_so(screened):
    decision = decide(
        screened.office, screened.classless, Seen(0, 1), Outcome.LEVEL, "Papers.", level(screened, 3)
    )
    assert not decision.prompted


@pytest.mark.parametrize("outcome", [Outcome.INVITE, Outcome.NO_NEED, Outcome.DECLINED, Outcome.LATER])
def test_closing_a_flag_changes_no_level(screened, outcome):
    decide(screened.counsellor, screened.own, UNTOUCHED, outcome, "We talked.")

    assert not Listing.objects.filter(enrolment=screened.own).exists()
    assert todo(screened) == [screened.other]
    assert Counts(Queue(screened.office, screened.round))["later"] == (outcome == Outcome.LATER)


def test_a_decision_needs_a_reason(screened):
    with pytest.raises(Refusal, match="Give a reason"):
        decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.LEVEL, " \n", level(screened, 1))
    assert not Decision.objects.exists()


def test_a_closed_flag_stays_closed_in_the_next_run_but_a_new_kind_opens(screened):
    decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.NO_NEED, "Eats at home.")
    decide(screened.office, screened.other, UNTOUCHED, Outcome.INVITE, "Invited.")
    give_level(screened.other, 1)

    publish(
        screened.round,
        {
            screened.own: {"rank": 2, "flags": ["overlooked"]},
            screened.other: {"rank": 1, "flags": ["level_low"]},
        },
    )

    assert todo(screened) == [screened.other]


def test_a_decided_level_is_not_questioned_by_the_next_run(screened):
    decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.LEVEL, "We talked.", level(screened, 1))
    publish(screened.round, {screened.own: {"rank": 1, "flags": ["level_low"]}})
    assert todo(screened) == []


def test_a_student_listed_since_the_run_leaves_the_queue(screened):
    give_level(screened.own, 1)
    assert todo(screened) == [screened.other]


def test_history_is_kept_and_cannot_be_rewritten(screened):
    first = decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.LEVEL, "One.", level(screened, 1))
    decide(screened.office, screened.own, Seen(1, 1), Outcome.LEVEL, "Two.", ground="mistake")

    assert [each.reason for each in screened.own.decisions.all()] == ["Two.", "One."]
    assert Listing.objects.get(enrolment=screened.own).level is None
    with pytest.raises(TypeError):
        first.delete()
    with pytest.raises(IntegrityError):
        first.save()


def test_a_list_imported_meanwhile_is_not_overwritten(screened):
    give_level(screened.own, 3)
    with pytest.raises(Refusal, match="changed while you had it open"):
        decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.LEVEL, "We talked.", level(screened, 1))


def test_a_colleagues_decision_is_shown_and_the_typed_reason_kept(screened, browse):
    decide(
        screened.office, screened.own, UNTOUCHED, Outcome.LEVEL, "The colleague's reason.", level(screened, 3)
    )
    client, url = browse(screened.counsellor), reverse("review:case", args=[screened.own.pk])
    mine = {"choice": "1", "reason": "My own words", "version": 0, "rank": 0}

    page = client.post(url, mine)

    assert all(
        text in page.text for text in ("changed while you had it open", "My own words", "The colleague")
    )
    assert Listing.objects.get(enrolment=screened.own).level.rank == 3
    assert page.context["seen"] == Seen(1, 3, stage=1)
    assert client.post(url, mine | {"version": 1, "rank": 3, "ground": "criteria"}).status_code == 302
    assert Listing.objects.get(enrolment=screened.own).level.rank == 1


@pytest.mark.django_db(transaction=True)
def test_of_two_decisions_at_once_exactly_one_is_saved(screened):
    together, refusals = threading.Barrier(2), []

    def attempt(user, chosen):
        together.wait()
        try:
            decide(user, screened.own, UNTOUCHED, Outcome.LEVEL, "Mine.", chosen)
        except Refusal as refusal:
            refusals.append(refusal)
        connection.close()

    threads = [
        threading.Thread(target=attempt, args=(user, level(screened, rank)))
        for user, rank in [(screened.counsellor, 1), (screened.office, 2)]
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert len(refusals) == 1
    assert Decision.objects.get().level == Listing.objects.get(enrolment=screened.own).level


@pytest.mark.parametrize("who", ["outsider", "student"])
def test_only_the_students_own_staff_decide(screened, who):
    with pytest.raises(PermissionDenied):
        decide(getattr(screened, who), screened.own, UNTOUCHED, Outcome.NO_NEED, "No.")


def test_a_closed_round_takes_no_decision(screened):
    close_round(screened.office, screened.round)
    with pytest.raises(Refusal, match="closed"):
        decide(screened.counsellor, screened.own, UNTOUCHED, Outcome.NO_NEED, "No.")


@pytest.mark.parametrize(
    ("flag", "outcome", "change", "expected"),
    [
        ("overlooked", Outcome.LEVEL, 1, True),
        ("overlooked", Outcome.LEVEL, 0, False),
        ("overlooked", Outcome.INVITE, 0, True),
        ("overlooked", Outcome.NO_NEED, 0, False),
        ("overlooked", Outcome.DECLINED, 0, None),
        ("level_low", Outcome.LEVEL, 0, False),
        ("second_look", Outcome.LEVEL, -1, True),
        ("second_look", Outcome.LEVEL, 0, False),
    ],
)
def test_whether_a_flag_proved_right(flag, outcome, change, expected):
    assert proved_right(flag, outcome, change) is expected


def test_the_track_record_counts_each_cases_last_answer(screened, monkeypatch):
    decide(screened.office, screened.own, UNTOUCHED, Outcome.NO_NEED, "At first.")
    decide(screened.office, screened.own, Seen(1, 0), Outcome.INVITE, "On reflection.")
    decide(screened.office, screened.other, UNTOUCHED, Outcome.NO_NEED, "No.")
    assert FlagClosure.objects.count() == 3
    assert track_records() == {}

    monkeypatch.setattr("apps.review.flags.FEWEST_ANSWERS", 2)
    record = track_records()["overlooked"]
    assert (record.confirmed, record.answered) == (1, 2)
