import gc
import os
import subprocess
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import translation
from filelock import FileLock
from redis import Redis, RedisError
from threadpoolctl import threadpool_limits

from apps.accounts.models import Role, User
from apps.campus.models import College, SchoolClass, Student
from apps.campus.rounds import create_round
from apps.jobs import broker
from tests.programs import AIDPORTAL, environment, eventually, free_port, program, running


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no core is left to finish them alone."""
    items.sort(key=lambda item: item.path.parent.name != "browser")


def pytest_collection_finish():
    """Every library is loaded by now. Its objects stay for good, and its idle threads would spin."""
    gc.freeze()
    threadpool_limits(1)


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"
    (settings.DATA_DIR / "tmp").mkdir(parents=True)
    return settings.DATA_DIR


@pytest.fixture(autouse=True)
def english():
    """A request leaves its language active on the thread, where the next test would find it."""
    with translation.override("en"):
        yield


@pytest.fixture
def office(db):
    return User.objects.create(username="office", role=Role.OFFICE)


@pytest.fixture
def campus(office):
    """Two colleges with a class each, a round, and a user of every role.

    `own` is in the counsellor's class, `classless` in the same college, and `other` in the other college.
    """
    science, arts = (College.objects.create(name=name) for name in ("Science", "Arts"))
    physics = SchoolClass.objects.create(college=science, name="Physics 1")
    history = SchoolClass.objects.create(college=arts, name="History 1")
    roles = {
        "college_staff": Role.COLLEGE,
        "counsellor": Role.COUNSELLOR,
        "outsider": Role.COUNSELLOR,
        "student": Role.STUDENT,
    }
    users = {name: User.objects.create(username=name, role=role) for name, role in roles.items()}
    science.staff.add(users["college_staff"])
    physics.counsellors.add(users["counsellor"])
    history.counsellors.add(users["outsider"])
    students = {
        "own": {"number": "S1", "college": science, "school_class": physics, "user": users["student"]},
        "classless": {"number": "S2", "college": science},
        "other": {"number": "S3", "college": arts, "school_class": history},
    }
    for fields in students.values():
        Student.objects.create(entry_year=2023, name=f"Student {fields['number']}", **fields)
    round = create_round(office, "2024-2025")
    enrolments = {
        name: round.enrolments.get(student__number=each["number"]) for name, each in students.items()
    }
    return SimpleNamespace(
        office=office, round=round, science=science, arts=arts, physics=physics, history=history,
        **users, **enrolments,
    )  # fmt: skip


@pytest.fixture
def browse():
    """`browse(user)` is a test client signed in as that user."""

    def signed_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A data folder with an empty database, for tests to copy. All of xdist's workers share it."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "migrated"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = tmp_path_factory.mktemp("migrating")
            subprocess.run([*AIDPORTAL, "migrate", "--skip-checks"], env=environment(draft), check=True)
            draft.rename(folder)
    return folder


@pytest.fixture(scope="session")
def redis_port():
    """One for all tests, since Celery keeps its connections for as long as the process lives."""
    port = free_port()
    broker.app.conf.broker_url = f"redis://127.0.0.1:{port}"
    return port


@pytest.fixture
def redis(redis_port, settings, tmp_path):
    """Configures Redis, and gives a context manager that runs it."""
    settings.REDIS_URL = broker.app.conf.broker_url
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]

    def answers():
        with suppress(RedisError), Redis("127.0.0.1", redis_port) as client:
            return client.ping()

    @contextmanager
    def started():
        with running(command, cwd=tmp_path, stdout=subprocess.DEVNULL):
            eventually(answers)
            yield

    return started
