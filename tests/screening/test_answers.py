"""Whole runs in rounds that have applications."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.accounts.models import User
from apps.campus.rounds import create_round
from apps.campus.students import account_for, set_card_consent
from apps.committee.models import Listing
from apps.questionnaires.applying.services import withdraw
from apps.questionnaires.models import Application
from apps.review.queue import Queue
from apps.screening import job
from apps.screening.report import changed_inputs
from apps.tables.services import import_file
from tests.screening.conftest import STUDENTS


@pytest.fixture
def answered(listed, files, office):
    import_file(office, "answers", files.answers, round_name=listed.name)
    return listed


def screen(round):
    call_command("screen", "--round", round.name)
    return round.runs.first()


def account(result):
    return account_for(User.operator(), result.enrolment.student)


def test_a_withdrawal_leaves_only_what_the_other_evidence_says(answered, export, office, browse):
    # So small a campus needs more unlisted applicants before a model can learn from them.
    Listing.objects.filter(
        enrolment__in=list(Application.objects.values_list("enrolment", flat=True)[::3])
    ).delete()
    run = screen(answered)
    rows = export("results", answered)
    applicants = set(Application.objects.values_list("enrolment__student__number", flat=True))
    assert len(rows) == STUDENTS
    assert {number for number, row in rows.items() if "answers" in row["evidence"]} == applicants

    first, second = [each for each in run.results.filter(pool="answers") if "cards" in each.evidence][:2]
    page = browse(office).get(reverse("review:case", args=[first.enrolment_id])).text
    assert 'id="points"' in page
    assert 'id="application"' in page

    set_card_consent(account(first), declined=True)
    first.refresh_from_db()
    assert (first.evidence, first.figures, first.pool) == (["answers"], {}, "answers")
    assert not [reason for reason in first.reasons if "figure" in reason]
    assert first.rank

    withdraw(account(second), second.enrolment)
    second.refresh_from_db()
    assert (second.evidence, second.points, second.pool) == (["cards"], None, "cards")
    assert "question" not in str([second.reasons, second.checks, second.stand_ins])
    assert changed_inputs(run) == ["answers"]

    withdraw(account(first), first.enrolment)
    set_card_consent(account(second), declined=True)
    for result in (first, second):
        result.refresh_from_db()
        assert (result.evidence, result.reasons, result.rank, result.stand_ins) == ([], [], None, {})


def test_an_application_withdrawn_during_a_run_leaves_no_finding(answered, monkeypatch):
    enrolment, real = Application.objects.first().enrolment, job.screen

    def withdraw_meanwhile(*arguments):
        withdraw(account_for(User.operator(), enrolment.student), enrolment)
        return real(*arguments)

    monkeypatch.setattr(job, "screen", withdraw_meanwhile)
    result = screen(answered).results.get(enrolment=enrolment)
    assert "answers" not in result.evidence
    assert result.points is None


def test_last_years_listed_who_do_not_apply_again_are_flagged(answered, files, office):
    following = create_round(office, "2030-2031")
    import_file(office, "answers", files.samples.answers, round_name=following.name)
    screen(following)

    def students(enrolments):
        return set(enrolments.values_list("student", flat=True))

    queue, were_listed = Queue(office, following), students(Queue(office, answered).enrolments("listed"))
    assert students(queue.enrolments("not_reapplied")) == were_listed - students(queue.enrolments("applied"))
    assert not students(queue.enrolments("overlooked")) & (
        were_listed | students(queue.enrolments("applied"))
    )
