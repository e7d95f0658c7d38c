from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.campus.models import Student
from apps.campus.rounds import close_round, create_round
from apps.questionnaires.applying import drafts, services
from apps.questionnaires.definition import Form, Kind, Question, Section, Words
from apps.questionnaires.models import Application, Source, Status
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.signals import application_withdrawn
from apps.questionnaires.versions import close_applications, open_applications, save_form
from tests.questionnaires.applicants import (
    COMPLETE,
    attach,
    own,
    save,
    send_back,
    start,
    stored,
    submit,
    typed,
)

EXTRA = Section("extra", Words(), (Question("worry", Kind.SCALE, Words(en="Worry"), required=True),))
LONGER_FORM = Form((*SHIPPED_FORM.sections, EXTRA))


def test_nobody_starts_before_applications_open(campus):
    with pytest.raises(Refusal, match="not open"):
        drafts.start(campus.student, own(campus), allow_cards=True)


def test_a_student_who_declines_card_analysis_applies_like_anyone_else(campus):
    open_applications(campus.office, campus.round)
    drafts.start(campus.student, own(campus), allow_cards=False)
    save(campus, COMPLETE)
    services.submit(campus.student, own(campus), revision=stored(campus).revision)
    assert Student.objects.get(user=campus.student).declined_cards
    assert stored(campus).status == Status.SUBMITTED


def test_an_invalid_draft_saves_in_two_queries_and_never_doubles(campus, django_assert_num_queries):
    start(campus)
    changes = {"national_id": "123", "members.5.name": "A"}
    with django_assert_num_queries(2):
        save(campus, changes)
    with django_assert_num_queries(1):
        save(campus, changes)
    start(campus)
    assert Application.objects.get().draft == typed(changes)
    with pytest.raises(Refusal, match="too much"):
        save(campus, {"address": "x" * 200_000})
    with pytest.raises(Refusal, match="missing"):
        services.submit(campus.student, own(campus), revision=stored(campus).revision)
    assert stored(campus).draft == typed(changes)


@pytest.mark.django_db(transaction=True)
def test_saves_at_the_same_moment_all_arrive(campus):
    start(campus)

    def tab(number):
        save(campus, {f"members.{number}.name": "A"})
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(tab, range(24)))
    assert len(stored(campus).draft) == 24


def test_what_is_submitted_is_what_was_seen_and_only_once(campus):
    start(campus)
    save(campus, COMPLETE)
    seen = stored(campus).revision
    save(campus, {"yearly_income": "20000"})
    with pytest.raises(Refusal, match="changed after"):
        services.submit(campus.student, own(campus), revision=seen)
    for _ in range(2):
        services.submit(campus.student, own(campus), revision=seen + 1)
    assert AuditEntry.objects.filter(action="Submitted an application").count() == 1
    with pytest.raises(Refusal, match="has been submitted"):
        save(campus, {"yearly_income": "1"})
    assert (stored(campus).answers["yearly_income"], stored(campus).draft) == (20_000, {})


def test_a_draft_outlasts_the_deadline_but_cannot_be_submitted(campus):
    start(campus)
    save(campus, COMPLETE)
    close_applications(campus.office, campus.round)
    with pytest.raises(Refusal, match="not open"):
        services.submit(campus.student, own(campus), revision=stored(campus).revision)
    assert stored(campus).draft == typed(COMPLETE)


def test_a_returned_application_stands_and_is_corrected_after_the_deadline_on_the_latest_form(campus):
    submit(campus)
    close_applications(campus.office, campus.round)
    assert save_form(campus.office, campus.round, LONGER_FORM).number == 2
    with pytest.raises(Refusal, match="Say what"):
        send_back(campus, " ")
    send_back(campus)
    assert list(save(campus, {"yearly_income": "20000"}).faults) == ["q.worry"]
    standing = Application.objects.counted().get()
    assert (standing.answers["yearly_income"], standing.version.number) == (30_000, 1)
    save(campus, {"worry": "4"})
    services.submit(campus.student, own(campus), revision=stored(campus).revision)
    corrected = stored(campus)
    assert (corrected.answers["yearly_income"], corrected.version.number, corrected.return_note) == (
        20_000,
        2,
        "",
    )


def test_a_student_is_told_of_a_return_but_not_its_note(campus):
    submit(campus)
    send_back(campus)
    assert list(campus.student.notifications.values_list("message", "href")) == [
        ("Your application has been returned for correction.", f"/applications/{campus.own.pk}/")
    ]


def test_an_unanswered_form_changes_in_place(campus):
    start(campus)
    assert save_form(campus.office, campus.round, LONGER_FORM).number == 1
    assert save(campus, {"worry": "2"}).answers == {"worry": 2}


def test_withdrawing_erases_everything_even_in_a_closed_round(campus, django_capture_on_commit_callbacks):
    start(campus)
    file = attach(campus)
    submit(campus)
    send_back(campus)
    close_round(campus.office, campus.round)
    told = []

    def listen(enrolment, **_):
        told.append(enrolment)

    application_withdrawn.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        services.withdraw(campus.student, own(campus))
    application_withdrawn.disconnect(listen)
    left = stored(campus)
    assert (left.answers, left.draft, left.return_note, left.attachments.count()) == ({}, {}, "", 0)
    assert not file.path.exists()
    assert told == [campus.own]


def test_a_forgotten_tab_cannot_write_to_a_withdrawn_application(campus):
    submit(campus)
    services.withdraw(campus.student, own(campus))
    with pytest.raises(Refusal, match="withdrawn"):
        save(campus, COMPLETE)
    assert start(campus).status == Status.DRAFT


@pytest.mark.parametrize("carry_over", [True, False])
def test_last_years_answers_are_offered_without_their_files(campus, carry_over):
    start(campus)
    attach(campus)
    submit(campus)
    later = create_round(campus.office, "2025-2026")
    open_applications(campus.office, later)
    enrolment = later.enrolments.get(student__user=campus.student)
    application = drafts.start(campus.student, enrolment, allow_cards=True, carry_over=carry_over)
    assert application.draft == (typed(COMPLETE) if carry_over else {})


def test_a_paper_form_may_have_blanks_but_never_replaces_the_students_own(campus):
    paper = typed({"yearly_income": "9000"})
    revision = submit(campus).revision
    with pytest.raises(Refusal, match="Return it"):
        services.enter_paper(campus.counsellor, own(campus), paper, revision=revision)
    send_back(campus)
    with pytest.raises(Refusal, match="changed after"):
        services.enter_paper(campus.counsellor, own(campus), paper, revision=revision)
    services.enter_paper(campus.counsellor, own(campus), paper, revision=revision + 1)
    assert (stored(campus).answers, stored(campus).source) == ({"yearly_income": 9000}, Source.PAPER)


def test_services_check_whose_student_it_is(campus):
    revision = submit(campus).revision
    for act in (
        lambda: services.return_for_correction(campus.outsider, own(campus), "No", revision=revision),
        lambda: services.enter_paper(campus.outsider, own(campus), typed(COMPLETE), revision=revision),
        lambda: services.withdraw(campus.office, own(campus)),
        lambda: drafts.start(campus.student, campus.other, allow_cards=True),
    ):
        with pytest.raises(PermissionDenied):
            act()
