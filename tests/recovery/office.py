"""What an office does, and what it would see."""

import subprocess

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from apps.accounts.models import AuditEntry, User
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.work import perform
from apps.tables import services
from tests.programs import AIDPORTAL

OPERATOR = User.operator()


def bring_in(files, *kinds):
    for kind in kinds:
        path = getattr(files, kind.replace("-", "_"))
        services.import_file(OPERATOR, kind, path, round_name=files.round_name)


def confirmed_upload(kind, path):
    """An upload whose import is queued."""
    # In one transaction, so that no worker takes the check.
    with transaction.atomic():
        upload = services.receive(OPERATOR, kind, SimpleUploadedFile(path.name, path.read_bytes()))
        perform(upload.job.pk)
        services.confirm(OPERATOR, upload)
    return upload


def exported(what, round, path):
    call_command("export", what, round=round.name, to=path)
    return path.read_bytes()


def everything(folder):
    """Every row and file, but for what a backup and a restore themselves log."""
    tables = {}
    for model in apps.get_models(include_auto_created=True):
        rows = model._base_manager.order_by("pk").values()
        tables[model._meta.label] = [row for row in rows if "backup" not in row.get("action", "")]
    passing = ("locks", "summaries")
    kept = (path for path in folder.glob("*/**/*") if path.is_file() and path.parent.name not in passing)
    return tables, {path.relative_to(folder).as_posix(): path.read_bytes() for path in kept}


def command(env, *arguments, program=AIDPORTAL, **options):
    return subprocess.run(
        [*program, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=300, **options
    )


def state_of(job):
    return Job.objects.get(pk=job.pk).state


def give_up_on(job):
    """What the server does once a worker has been silent for long enough."""
    Job.objects.filter(pk=job.pk).update(touched_at=timezone.now() - jobs.SILENT_AFTER)
    jobs.sweep()
    assert state_of(job) == State.INTERRUPTED


def times_logged(action):
    return AuditEntry.objects.filter(action=action).count()
