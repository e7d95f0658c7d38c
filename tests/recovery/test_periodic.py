import os
import time
from datetime import timedelta

import pytest
from django.utils.module_loading import import_string

from apps.jobs import periodic
from apps.portal.housekeeping import ABANDONED_SECONDS, clear_scratch
from tests.programs import AIDPORTAL, eventually, running, sharing_database

pytestmark = pytest.mark.django_db(transaction=True)
DAY = timedelta(days=1)


def backdate(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def daily(monkeypatch, function):
    monkeypatch.setattr(periodic, "example", function, raising=False)
    return periodic.Task("apps.jobs.periodic.example", DAY)


def test_a_task_runs_once_a_period_and_never_beside_itself(monkeypatch, data_dir):
    calls = []
    task = daily(monkeypatch, lambda: calls.append(task.run_if_due()))
    task.run_if_due()
    task.run_if_due()
    assert len(calls) == 1
    backdate(*data_dir.glob("locks/*.done"), DAY.total_seconds())
    task.run_if_due()
    assert len(calls) == 2


def test_a_failed_task_is_tried_again_soon(monkeypatch, data_dir, caplog):
    task = daily(monkeypatch, lambda: 1 / 0)
    task.run_if_due()
    task.run_if_due()
    assert len(caplog.records) == 1
    backdate(*data_dir.glob("locks/*.failed"), periodic.RETRY_AFTER.total_seconds())
    task.run_if_due()
    assert len(caplog.records) == 2


def test_the_local_worker_runs_every_task_and_the_server_notices_when_nobody_does(data_dir, caplog):
    assert all(callable(import_string(task.function)) for task in periodic.tasks())
    periodic.warn_if_idle(since=0)
    assert "aidportal scheduler" in caplog.text
    with running([*AIDPORTAL, "worker"], env=sharing_database(data_dir)):
        eventually(lambda: all(task.age("done") < DAY for task in periodic.tasks()))
    periodic.warn_if_idle(since=0)
    assert len(caplog.records) == 1


def test_only_abandoned_working_files_are_cleared(data_dir):
    for name in ("abandoned", "in use"):
        (data_dir / "tmp" / name).mkdir()
        (data_dir / "tmp" / name / "rows").touch()
    backdate(data_dir / "tmp/abandoned", ABANDONED_SECONDS + 1)
    clear_scratch()
    assert [path.name for path in (data_dir / "tmp").iterdir()] == ["in use"]
