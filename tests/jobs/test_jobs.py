import uuid
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone, translation

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.campus.models import College
from apps.jobs import services
from apps.jobs.models import Job, State
from apps.jobs.terminal import wait_for
from apps.jobs.work import ClaimLost, Work, perform


def start(actor, **arguments):
    return services.start(actor, "test-runs", **{"name": "Made", **arguments})


def performed(job):
    perform(job.pk)
    job.refresh_from_db()
    return job


def claimed(job, silent_for=timedelta()):
    claim = uuid.uuid4()
    Job.objects.filter(pk=job.pk).update(
        state=State.RUNNING, claim=claim, touched_at=timezone.now() - silent_for
    )
    return Work(job, claim)


def test_a_second_delivery_does_nothing(office):
    job = performed(performed(start(office)))
    assert (job.state, job.percent) == (State.DONE, 100)
    assert College.objects.count() == 1


def test_a_refusal_is_shown_in_the_askers_language_and_publishes_nothing(office):
    with translation.override("zh-hans"):
        job = start(office, problem="refusal")
    assert (performed(job).state, job.error) == (State.FAILED, "Refused in zh-hans <b>")
    assert not College.objects.exists()


def test_a_fault_goes_to_the_log_and_not_the_page(office, caplog):
    job = performed(start(office, problem="fault"))
    assert job.state == State.FAILED
    assert "a private value" in caplog.text
    assert "a private value" not in job.error
    assert not College.objects.exists()


def test_a_cancelled_worker_cannot_publish_even_once_the_job_is_retried(office):
    job = start(office)
    stale = claimed(job)
    services.cancel(office, job)
    services.retry(office, job)
    claimed(job)
    with pytest.raises(ClaimLost):
        stale.progress(0.9)
    with pytest.raises(ClaimLost), stale.publishing():
        College.objects.create(name="Stale")
    assert not College.objects.exists()
    assert [entry.action for entry in AuditEntry.objects.all()] == ["Retried a job", "Cancelled a job"]


def test_a_finished_job_is_neither_cancelled_nor_retried(campus):
    job = performed(start(campus.office))
    for service in (services.cancel, services.retry):
        with pytest.raises(Refusal):
            service(campus.office, job)
        with pytest.raises(PermissionDenied):
            service(campus.counsellor, job)


def test_jobs_that_share_a_key_are_never_active_together(office):
    first = start(office, key="round-1")
    with pytest.raises(Refusal, match="already under way"):
        start(office, key="round-1")
    services.cancel(office, first)
    start(office, key="round-1")
    with pytest.raises(Refusal, match="already under way"):
        services.retry(office, first)


def test_the_sweep_interrupts_silent_jobs_only(office):
    silent, lively = start(office), start(office)
    claimed(silent, silent_for=services.SILENT_AFTER)
    claimed(lively, silent_for=services.SILENT_AFTER / 2)
    services.sweep()
    assert dict(Job.objects.values_list("pk", "state")) == {
        silent.pk: State.INTERRUPTED,
        lively.pk: State.RUNNING,
    }


def test_a_killed_command_frees_its_key_with_no_server_running(office):
    claimed(start(office, key="round-1"), silent_for=services.SILENT_AFTER)
    assert start(office, key="round-1").is_active


def test_a_command_does_its_own_job_and_reports_a_refusal(office):
    wait_for(start(office))
    assert College.objects.count() == 1
    with pytest.raises(Refusal, match="Refused in en"):
        wait_for(start(office, name="Other", problem="refusal"))


def test_pages_follow_a_job_and_offer_cancel_then_retry(office, browse):
    client, job = browse(office), start(office, problem="refusal")
    index = reverse("jobs:index")
    progress, cancel, retry = (reverse(f"jobs:{n}", args=[job.pk]) for n in ("progress", "cancel", "retry"))
    claimed(job).progress(0.4, "Halfway")
    polled = client.get(progress)
    assert 'value="40"' in polled.text
    assert "Halfway" in polled.text
    assert "HX-Refresh" not in polled
    for age, pace in ((timedelta(seconds=-60), "every 200ms"), (timedelta(seconds=60), "every 1000ms")):
        Job.objects.update(created_at=timezone.now() - age)
        assert pace in client.get(progress).text

    assert cancel in client.get(index).text
    assert retry in client.post(cancel, headers={"Referer": index}, follow=True).text
    assert client.get(progress)["HX-Refresh"] == "true"
    assert "already ended" in client.post(cancel, headers={"Referer": index}, follow=True).text

    client.post(retry)
    perform(job.pk)
    page = client.get(index).text
    assert "Refused in en &lt;b&gt;" in page
    assert progress + '"' not in page


def test_a_form_returns_to_this_site_only_even_behind_a_proxy(office, browse, settings):
    settings.PUBLIC_URL = "https://aid.example.edu"
    client, cancel = browse(office), reverse("jobs:cancel", args=[start(office).pk])
    for referrer, expected in [
        ("https://aid.example.edu/jobs/", "https://aid.example.edu/jobs/"),
        ("https://elsewhere.example/", "/"),
        ("", "/"),
    ]:
        assert client.post(cancel, headers={"Referer": referrer}).url == expected
