import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.campus.models import Student
from apps.questionnaires.models import Application
from apps.questionnaires.versions import is_accepting, open_applications
from tests.questionnaires.applicants import NATIONAL_ID, PHONE, save, send_back, start, stored, submit, typed


def url(name, campus):
    return reverse(f"questionnaires:{name}", args=[campus.own.pk])


@pytest.mark.parametrize("given", [{}, {"agree": "on"}, {"cards": "allow"}])
def test_each_consent_must_be_answered(campus, browse, given):
    open_applications(campus.office, campus.round)
    client = browse(campus.student)
    assert client.get(url("fill", campus)).url == url("consent", campus)
    assert client.post(url("consent", campus), given).context["form"].errors
    assert not Application.objects.exists()


def test_the_home_page_says_what_to_do_now(campus, browse):
    client = browse(campus.student)
    for step, words in [
        (lambda campus: None, "Applications are not open"),
        (lambda campus: open_applications(campus.office, campus.round), "Start an application"),
        (start, "Continue the application"),
        (submit, "being reviewed"),
        (send_back, "Check the income."),
    ]:
        step(campus)
        assert words in client.get(reverse("home")).text


@pytest.mark.parametrize("returned", [False, True])
def test_staff_never_read_a_draft(campus, browse, returned):
    start(campus)
    if returned:
        submit(campus)
        send_back(campus)
    save(campus, {"address": "Unsent Street"})
    client = browse(campus.office)
    pages = [client.get(url(name, campus)) for name in ("application", "print", "paper")]
    pages += [client.post(url("reveal", campus)), client.get(reverse("questionnaires:progress"))]
    assert [(page.status_code, "Unsent" in page.text) for page in pages] == [(200, False)] * 5


@pytest.mark.parametrize(
    ("method", "name", "action"),
    [("post", "reveal", "Revealed"), ("get", "paper", "Revealed"), ("get", "print", "Printed")],
)
def test_numbers_are_masked_and_every_way_to_them_is_audited(campus, browse, method, name, action):
    submit(campus, other_circumstances=f"Ring {PHONE} <b>now</b>")
    send_back(campus)
    client = browse(campus.counsellor)
    page = client.get(url("application", campus)).text
    assert "•002X" in page
    assert not any(text in page for text in (NATIONAL_ID, PHONE, "<b>now"))
    assert NATIONAL_ID in getattr(client, method)(url(name, campus)).text
    assert AuditEntry.objects.filter(actor=campus.counsellor, action__startswith=action).count() == 1


def test_a_refused_paper_form_keeps_its_typing(campus, browse):
    open_applications(campus.office, campus.round)
    client = browse(campus.counsellor)
    sent = {"signed": "on", "revision": 0} | typed({"address": "Mill Lane", "members.7.name": "Kept"})
    page = client.post(url("paper", campus), sent | typed({"national_id": "12"})).text
    assert all(text in page for text in ("Mill Lane", "Kept", "This has 2"))
    assert not Application.objects.exists()
    client.post(url("paper", campus), sent)
    assert stored(campus).answers == {"address": "Mill Lane", "members": [{"name": "Kept"}]}


def test_progress_counts_the_viewers_students_in_a_fixed_number_of_queries(campus, browse):
    start(campus)

    def progress(user, **query):
        client = browse(user)
        with CaptureQueriesContext(connection) as queries:
            context = client.get(reverse("questionnaires:progress"), query).context
        counts = {stage: count for stage, _, count in context["stages"] if count}
        return counts, list(context["page"]), len(queries)

    assert progress(campus.outsider)[:2] == ({"none": 1}, [campus.other])
    assert progress(campus.office, show="draft")[:2] == ({"draft": 1, "none": 2}, [campus.own])
    few = progress(campus.office)[2]
    for number in range(5):
        campus.round.enrolments.create(
            student=Student.objects.create(number=number), school_class=campus.physics
        )
    assert progress(campus.office)[2] == few


def test_the_office_opens_and_closes_applications(campus, browse):
    for button in ("open", "close"):
        browse(campus.office).post(reverse("questionnaires:intake", args=[campus.round.pk]), {button: ""})
        assert is_accepting(campus.round) == (button == "open")


def test_a_note_that_could_not_be_sent_is_given_back(campus, browse):
    start(campus)
    submit(campus)
    send_back(campus)
    given = {"note": "Attach the <certificate>.", "revision": stored(campus).revision}
    page = browse(campus.counsellor).post(url("return", campus), given, follow=True).text
    assert "Only a submitted application" in page
    assert "It said: Attach the &lt;certificate&gt;." in page
