"""Real imports and runs, in processes that fail. Nothing is lost, and nothing is done twice."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest
from django.db import connections
from django.utils import timezone

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.cards import store
from apps.cards.models import CardFile
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.work import perform
from apps.screening import job as screening
from apps.screening.models import Result, Run
from apps.screening.services import start_run
from apps.screening.versions import input_versions
from apps.tables import services as tables
from apps.tables.models import Import
from tests.programs import AIDPORTAL, eventually, running, sharing_database
from tests.recovery.mishaps import meeting
from tests.recovery.office import OPERATOR, bring_in, command, confirmed_upload, exported

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def env(data_dir):
    return sharing_database(data_dir)


def state_of(job):
    return Job.objects.get(pk=job.pk).state


def give_up_on(job):
    """What the server does once a worker has been silent for long enough."""
    Job.objects.filter(pk=job.pk).update(touched_at=timezone.now() - jobs.SILENT_AFTER)
    jobs.sweep()
    assert state_of(job) == State.INTERRUPTED


def retry(job):
    jobs.retry(OPERATOR, job)
    perform(job.pk)
    assert state_of(job) == State.DONE


def times_logged(action):
    return AuditEntry.objects.filter(action=action).count()


@pytest.mark.parametrize("after", ["prepare", "commit"])
def test_a_worker_killed_during_an_import(after, round, files, env, tmp_path):
    whole = exported("behaviour", round, tmp_path / "whole.csv")
    tables.undo(OPERATOR, Import.objects.get(kind="cards"))
    upload = confirmed_upload("cards", files.cards)

    killed = command(env, "worker", program=meeting("SIGKILL", f"apps.cards.importer.CardImporter.{after}"))
    assert killed.returncode == -signal.SIGKILL
    assert not CardFile.objects.exists()

    give_up_on(upload.job)
    retry(upload.job)
    assert CardFile.objects.count() == 1
    assert exported("behaviour", round, tmp_path / "retried.csv") == whole


def test_a_worker_killed_while_it_saves_a_run(round, env):
    job = start_run(OPERATOR, round)
    killed = command(env, "worker", program=meeting("SIGKILL", "apps.screening.job._publish"))
    assert killed.returncode == -signal.SIGKILL
    assert not Run.objects.exists()
    assert not Result.objects.exists()

    give_up_on(job)
    retry(job)
    assert Run.objects.get().results.count() == round.enrolments.current().count()
    assert times_logged("Finished a screening") == 1


def test_a_worker_given_up_for_dead_cannot_add_a_second_run(round, env):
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


def test_of_runs_started_together_one_is_accepted(round):
    together = threading.Barrier(4)

    def start(_):
        with closing(connections["default"]), suppress(Refusal):
            together.wait()
            return start_run(OPERATOR, round)

    with ThreadPoolExecutor(4) as threads:
        [accepted] = filter(None, threads.map(start, range(4)))
    assert Job.objects.get(kind="screen") == accepted


def test_two_workers_racing_do_each_import_once(files, env):
    bring_in(files, "roster")
    uploads = [confirmed_upload("cards", files.samples.cards) for _ in range(6)]
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(running([*AIDPORTAL, "worker"], env=env))
        eventually(lambda: not any(Job.objects.get(pk=each.job.pk).is_active for each in uploads))
    assert set(Job.objects.values_list("state", flat=True)) == {State.DONE}
    assert sorted(CardFile.objects.values_list("upload", flat=True)) == [each.pk for each in uploads]
    assert times_logged("Imported a file") == 1 + len(uploads)


@pytest.mark.parametrize("after", ["apps.tables.work.open_upload", "apps.cards.importer.CardImporter.commit"])
def test_the_disk_fills_during_an_import(after, files, env):
    bring_in(files, "roster")
    ended = command(env, "import", "cards", files.cards, program=meeting("FULL", after))
    # PostgreSQL's own disk is not this process's, so once the files are in place nothing is left to fail.
    if connections["default"].vendor == "sqlite" or not after.endswith("commit"):
        assert ended.returncode == 1
        [message] = ended.stderr.splitlines()
        assert "disk" in message
        assert not CardFile.objects.exists()
        bring_in(files, "cards")
    assert CardFile.objects.get().path.exists()


@pytest.mark.parametrize(
    ("place", "name"), [(screening, "gather"), (store, "_view_kept_rows"), (screening, "screen")]
)
def test_an_import_undone_during_a_run(place, name, round, files, monkeypatch):
    """The run is refused with a reason, or is known to be out of date. It never passes for current."""
    original, upload = getattr(place, name), Import.objects.get(kind="cards")

    def then_undo(*args, **kwargs):
        result = original(*args, **kwargs)
        monkeypatch.undo()
        tables.undo(OPERATOR, upload)
        return result

    monkeypatch.setattr(place, name, then_undo)
    job = start_run(OPERATOR, round)
    perform(job.pk)
    job.refresh_from_db()
    assert not CardFile.objects.exists()
    if run := Run.objects.first():
        now = input_versions(round, run.taught_by, (run.cards_from, run.cards_to), run.settings)
        assert now["cards"] != run.inputs["cards"]
    else:
        assert job.state == State.FAILED
        assert "undone" in job.error
