"""Restoring a backup: all of it or none."""

from io import BufferedReader
from pathlib import Path

from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.jobs.models import Job, State
from apps.portal.backup import rows, schema, staging
from apps.portal.backup.archive import TABLES, Archive, Manifest, from_another_version, verified
from apps.portal.installation import alone
from apps.privacy import retention


def check(path: Path) -> Manifest:
    with verified(path) as archive:
        _models(archive.manifest)
        return archive.manifest


def restore(actor: User, path: Path, *, replace: bool = False) -> Manifest:
    require(actor, Role.OFFICE)
    with verified(path) as archive, alone():
        models = _models(archive.manifest)
        # Files with no database may be those of an installation whose DATABASE_URL was left out.
        if not replace and (schema.holds_data() or staging.own_files() - set(archive.manifest.files)):
            raise Refusal(
                gettext("This installation already has data. To erase it and restore, add --replace.")
            )
        try:
            staged = staging.unpack(archive)
            # SQLite alters tables inside a transaction only if its foreign keys were turned off before.
            with connection.constraint_checks_disabled(), transaction.atomic():
                schema.rebuild_at(archive.manifest.migrations)
                _load(archive, models)
                schema.migrate_forward()
                running = Job.objects.filter(state=State.RUNNING)
                running.update(state=State.INTERRUPTED, claim=None, ended_at=timezone.now())
                # An old backup may have been restored for the very records that have had their time.
                retention.pause()
                staging.commit(actor, staged)
        finally:
            staging.settle()
        return archive.manifest


def _models(manifest: Manifest) -> dict[str, type[Model]]:
    models = schema.models_at(manifest.migrations)
    expected = {table: set(rows.fields_of(model)) for table, model in models.items()}
    if expected != {name: set(table["columns"]) for name, table in manifest.tables.items()}:
        raise from_another_version()
    return models


def _load(archive: Archive, models: dict[str, type[Model]]) -> None:
    for name, table in archive.manifest.tables.items():
        try:
            with archive.zip.open(TABLES + name) as member:
                rows.load(models[name], table, BufferedReader(member))  # type: ignore[type-var]
        except (DataError, IntegrityError) as error:
            raise _does_not_fit(f"{name}: {error}") from error
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise _does_not_fit(str(error)) from error


def _does_not_fit(why: str) -> Refusal:
    message = gettext("The database refused the backup's rows, and nothing was changed: %(why)s")
    # The later lines quote the row.
    return Refusal(message % {"why": why.splitlines()[0]})
