"""Failures of several processes, too slow for every test run: `pytest tests/recovery/drills.py`."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.utils import timezone

from apps.accounts.models import AuditEntry
from apps.cards.models import CardFile
from apps.jobs import broker
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.registry import Lane
from apps.jobs.work import perform
from apps.screening.models import Run
from apps.screening.services import start_run
from tests.programs import AIDPORTAL, eventually, free_port, running, sharing_database
from tests.recovery.mishaps import meeting
from tests.recovery.office import (
    OPERATOR,
    bring_in,
    command,
    confirmed_upload,
    give_up_on,
    state_of,
    times_logged,
)
from tests.recovery.test_deployment import SERVICES

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_worker_given_up_for_dead_cannot_add_a_second_run(round, data_dir):
    env = sharing_database(data_dir)
    first = start_run(OPERATOR, round)
    with running(
        [*meeting("SIGSTOP", "apps.screening.job.screen"), "worker", "--lane=runs"], env=env
    ) as asleep:
        try:
            eventually(lambda: os.WIFSTOPPED(os.waitpid(asleep.pid, os.WUNTRACED | os.WNOHANG)[1]))
            give_up_on(first)
            perform(start_run(OPERATOR, round).pk)
            published = Run.objects.get()
            # The worker takes this only once it has let go of its own job.
            next_job = jobs.start(OPERATOR, "screen", round_id=0)
        finally:
            asleep.send_signal(signal.SIGCONT)
        eventually(lambda: state_of(next_job) == State.FAILED)
    assert Run.objects.get() == published
    assert state_of(first) == State.INTERRUPTED


def test_two_workers_racing_do_each_import_once(files, data_dir):
    env = sharing_database(data_dir)
    bring_in(files, "roster")
    uploads = [confirmed_upload("cards", files.samples.cards) for _ in range(6)]
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(running([*AIDPORTAL, "worker"], env=env))
        eventually(lambda: not any(Job.objects.get(pk=each.job.pk).is_active for each in uploads))
    assert set(Job.objects.values_list("state", flat=True)) == {State.DONE}
    assert sorted(CardFile.objects.values_list("upload", flat=True)) == [each.pk for each in uploads]
    assert times_logged("Imported a file") == 1 + len(uploads)


def test_the_services_outlast_an_emptied_redis_and_a_second_delivery(round, files, redis, settings, data_dir):
    env = sharing_database(data_dir, REDIS_URL=settings.REDIS_URL)
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    del env["DJANGO_SETTINGS_MODULE"]
    port = str(free_port())

    def here(text):
        return text.replace("0.0.0.0", "127.0.0.1").replace("8000", port).replace("$$", "$")

    def start(name):
        arguments = shlex.split(here(SERVICES[name]["command"]))
        return running([*AIDPORTAL, *arguments], env=env, stdout=subprocess.DEVNULL)

    def is_healthy(name):
        return command(env, "-c", here(SERVICES[name]["healthcheck"]["test"]), program=["sh"]).returncode == 0

    with ExitStack() as stack:
        assert not is_healthy("web")
        assert not is_healthy("scheduler")
        with redis():
            for name in ("web", "scheduler", "imports"):
                stack.enter_context(start(name))
            eventually(lambda: is_healthy("scheduler"), 240)
            run = start_run(OPERATOR, round)
        upload = confirmed_upload("cards", files.samples.cards)

        # Entered beneath the services, so that it outlives them.
        services = stack.pop_all()
        with redis(), services:
            for mark in data_dir.glob("locks/*.done"):
                mark.unlink()
            Job.objects.filter(pk=upload.job.pk).update(touched_at=timezone.now() - jobs.RESEND_AFTER)
            eventually(Job.objects.filter(pk=upload.job.pk, state=State.DONE).exists, 240)
            assert is_healthy("imports")

            services.enter_context(start("runs"))
            for _ in range(2):
                broker.send(upload.job.pk, Lane.IMPORTS)
                broker.send(run.pk, Lane.RUNS)
            eventually(Job.objects.filter(pk=run.pk, state=State.DONE).exists, 240)
            eventually(lambda: is_healthy("scheduler"), 240)
            assert is_healthy("web")
    assert Run.objects.count() == CardFile.objects.filter(upload=upload).count() == 1
    assert AuditEntry.objects.filter(action="Imported a file", subject_id=upload.pk).count() == 1
