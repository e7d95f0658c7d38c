"""Real workers, each in a process of its own, on the tests' database."""

import sys
from contextlib import ExitStack

import pytest
from django.utils import timezone

from apps.accounts.models import User
from apps.campus.models import College
from apps.jobs import broker, services, work
from apps.jobs.models import Job, State
from apps.jobs.registry import Lane
from tests.programs import eventually, running, sharing_database

pytestmark = pytest.mark.django_db(transaction=True)
OPERATOR = User.operator()


@pytest.fixture
def worker(data_dir, settings):
    return lambda: running(
        [sys.executable, "-m", "tests.jobs.kinds", "worker"],
        env=sharing_database(data_dir, REDIS_URL=settings.REDIS_URL),
    )


def reaches(job, **fields):
    eventually(Job.objects.filter(pk=job.pk, **fields).exists)


def published():
    return set(College.objects.values_list("name", flat=True))


@pytest.mark.parametrize("kind", ["local", "celery"])
def test_a_worker_reports_progress_and_obeys_cancel_and_retry(kind, worker, request, tmp_path):
    with ExitStack() as stack:
        if kind == "celery":
            stack.enter_context(request.getfixturevalue("redis")())
        stack.enter_context(worker())
        gate = tmp_path / "gate"
        stack.callback(gate.touch)
        slow = services.start(OPERATOR, "test-runs", name="Slow", gate=str(gate))
        reaches(slow, state=State.RUNNING, step="Halfway", progress=0.5)

        reaches(services.start(OPERATOR, "test-imports", name="Quick"), state=State.DONE)
        refused = services.start(OPERATOR, "test-imports", name="Refused", problem="refusal")
        reaches(refused, state=State.FAILED, error="Refused in en <b>")

        services.cancel(OPERATOR, slow)
        reaches(services.start(OPERATOR, "test-runs", name="Next"), state=State.DONE)
        assert published() == {"Quick", "Next"}

        gate.touch()
        services.retry(OPERATOR, slow)
        reaches(slow, state=State.DONE)
        assert published() == {"Quick", "Next", "Slow"}


def test_a_job_asked_for_while_redis_is_down_runs_once_it_is_back(worker, redis):
    job = services.start(OPERATOR, "test-runs", name="Once")
    with redis():
        Job.objects.update(touched_at=timezone.now() - services.RESEND_AFTER)
        services.sweep()
        with worker():
            reaches(job, state=State.DONE)
            broker.send(job.pk, Lane.RUNS)
            reaches(services.start(OPERATOR, "test-runs", name="Later"), state=State.DONE)
    assert set(Job.objects.values_list("state", flat=True)) == {State.DONE}
    assert published() == {"Once", "Later"}


def test_a_stopped_local_worker_leaves_its_job_ready_to_retry(worker, tmp_path):
    with worker() as process:
        job = services.start(OPERATOR, "test-runs", name="Slow", gate=str(tmp_path / "never"))
        reaches(job, step="Halfway")
    assert process.returncode == 0
    assert Job.objects.get().state == State.INTERRUPTED
    assert published() == set()


def test_the_heartbeat_speaks_for_a_job_that_reports_nothing(monkeypatch):
    monkeypatch.setattr(work, "HEARTBEAT_SECONDS", 0.01)
    job = services.start(OPERATOR, "test-runs", name="Quiet")
    Job.objects.update(state=State.RUNNING)
    with work.Work(job, claim=None).heartbeat():
        assert eventually(lambda: Job.objects.get().touched_at > job.touched_at)
