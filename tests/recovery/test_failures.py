"""Real imports and runs, in processes that fail. Nothing is lost, and nothing is done twice."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import connections

from apps.accounts.refusal import Refusal
from apps.cards.models import CardFile
from apps.cards.transactions import Transactions
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.work import perform
from apps.screening import job as screening
from apps.screening.models import Result, Run
from apps.screening.report import changed_inputs
from apps.screening.services import start_run
from apps.tables import services as tables
from apps.tables.models import Import
from tests.programs import sharing_database
from tests.recovery.mishaps import meeting
from tests.recovery.office import (
    OPERATOR,
    bring_in,
    command,
    confirmed_upload,
    exported,
    give_up_on,
    state_of,
    times_logged,
)

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def env(data_dir):
    return sharing_database(data_dir)


def retry(job):
    jobs.retry(OPERATOR, job)
    perform(job.pk)
    assert state_of(job) == State.DONE


def test_a_worker_killed_while_it_saves_an_import(round, files, env, tmp_path):
    whole = exported("behaviour", round, tmp_path / "whole.csv")
    tables.undo(OPERATOR, Import.objects.get(kind="cards"))
    upload = confirmed_upload("cards", files.cards)

    killed = command(env, "worker", program=meeting("SIGKILL", "apps.cards.importer.CardImporter.commit"))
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


def test_of_runs_started_together_one_is_accepted(round):
    together = threading.Barrier(4)

    def start(_):
        with closing(connections["default"]), suppress(Refusal):
            together.wait()
            return start_run(OPERATOR, round)

    with ThreadPoolExecutor(4) as threads:
        [accepted] = filter(None, threads.map(start, range(4)))
    assert Job.objects.get(kind="screen") == accepted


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
    ("place", "name"), [(screening, "gather"), (Transactions, "prepare"), (screening, "screen")]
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
        assert "cards" in changed_inputs(run)
    else:
        assert job.state == State.FAILED
        assert "undone" in job.error
