import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha256
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder

from apps.accounts.models import AuditEntry, User
from apps.accounts.refusal import Refusal
from apps.campus.models import College
from apps.cards.models import CardFile
from apps.jobs.models import Job, State
from apps.portal.backup import files as kept
from apps.portal.backup import rows, schema, snapshot
from apps.portal.backup.create import back_up
from apps.portal.backup.restore import check, restore
from apps.portal.installation import in_use
from apps.privacy.models import Retention
from apps.questionnaires.applying.attachments import detach
from apps.tables.models import Import
from apps.tables.services import undo
from tests.programs import environment, sharing_database
from tests.questionnaires import applicants
from tests.recovery.mishaps import meeting
from tests.recovery.office import OPERATOR, bring_in, command, everything, exported

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


def rewrite(path, change):
    """`change(members, manifest)` edits a backup, whose checksums are then made right."""
    with ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(members, manifest)
    manifest["sha256"] = {name: sha256(content).hexdigest() for name, content in members.items()}
    with ZipFile(path, "w") as zipped:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            zipped.writestr(name, content)


def elsewhere(action):
    """On another connection, as the server would."""

    def act():
        with closing(connections["default"]):
            action()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(act).result()


def test_a_move_to_sqlite_and_back_keeps_every_row_file_and_export(round, files, backup, data_dir, tmp_path):
    """With the tests on PostgreSQL, this crosses between the two databases in both directions."""
    bring_in(files, "staff", "grades", "answers")
    call_command("screen", round=round.name)
    (data_dir / "secret-key").write_text("the key that activation codes depend on")
    odd = {"text": 'a\tb\n"\\N" 贫困 \U00020bb7\u2028', "numbers": [0.1 + 0.2, 1e-9, 2**60], "none": None}
    entry = AuditEntry.objects.create(action="\\N\t\r\n", detail=odd)
    AuditEntry.objects.filter(pk=entry.pk).update(at=datetime(2025, 1, 2, 3, 4, 5, 678901, UTC))
    Import.objects.filter(kind="staff").update(receipt=models.Value(None, models.JSONField()))
    College.objects.create(pk=9000, name="Newest")
    back_up(OPERATOR, backup)
    before = everything(data_dir)
    exports = {what: exported(what, round, tmp_path / "before.csv") for what in ("behaviour", "results")}
    assert backup.stat().st_mode & 0o777 == 0o600

    other = environment(tmp_path / "other")
    assert command(other, "restore", backup).returncode == 0
    command(other, "export", "results", "--round", round.name, "--to", tmp_path / "other.csv", check=True)
    assert (tmp_path / "other.csv").read_bytes() == exports["results"]
    assert (tmp_path / "other/secret-key").read_text() == (data_dir / "secret-key").read_text()
    command(other, "backup", "--to", backup, check=True)

    undo(OPERATOR, Import.objects.get(kind="cards"))
    bring_in(files, "cards")
    restore(OPERATOR, backup, replace=True)
    AuditEntry.objects.filter(action__startswith="Exported").delete()
    assert Retention.objects.filter(changed_at__isnull=False).delete()[0] == 1
    assert everything(data_dir) == before
    assert Import.objects.get(receipt=models.Value(None, models.JSONField())).kind == "staff"
    assert {what: exported(what, round, tmp_path / "after.csv") for what in exports} == exports
    assert College.objects.create(name="New").pk == 9001


@pytest.mark.parametrize("app", ["campus", "sessions"])
def test_a_migration_not_yet_applied_is_noticed(app):
    assert schema.is_current()
    with transaction.atomic():
        MigrationRecorder.Migration.objects.filter(app=app).latest("pk").delete()
        assert not schema.is_current()
        transaction.set_rollback(True)


def test_a_backup_from_before_later_migrations_is_brought_up_to_date(backup, tmp_path):
    old = environment(tmp_path / "old")
    script = (
        "from django.core.management import call_command; from django.db import connection;"
        "call_command('migrate', 'campus', '0001');"
        "connection.cursor().execute(\"INSERT INTO campus_college (name) VALUES ('理学院'), ('Closed')\");"
        "connection.cursor().execute(\"DELETE FROM campus_college WHERE name = 'Closed'\")"
    )
    command(old, "shell", "--command", script, check=True)
    command(old, "backup", "--to", backup, check=True)
    manifest = restore(OPERATOR, backup)
    assert [name for name in manifest.migrations if name.startswith("campus")] == ["campus.0001_initial"]
    assert "cards_cardfile" not in manifest.tables
    call_command("migrate", check_unapplied=True)
    assert not CardFile.objects.exists()
    assert College.objects.get().name == "理学院"
    # The audit log may still name the deleted one by its ID.
    assert College.objects.create(name="New").pk == 3


@pytest.mark.parametrize("has_links", [True, False])
def test_what_is_deleted_during_a_backup_is_in_it_whole(has_links, campus, files, backup, monkeypatch):
    applicants.start(campus)
    bring_in(files, "cards")
    held = {"cards": CardFile.objects.get().path.read_bytes()}
    gone = applicants.attach(campus)
    paused, describe, late = snapshot._writers_paused, rows.describe, []

    def change_then_pause():
        detach(campus.student, gone)
        late.append(applicants.attach(campus, applicants.picture(colour="blue")))
        held["attachments"] = late[0].path.read_bytes()
        return paused()

    def delete_then_describe(model):
        if late:
            elsewhere(lambda: detach(campus.student, late.pop()))
            elsewhere(lambda: undo(OPERATOR, Import.objects.get()))
        return describe(model)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(snapshot, "_writers_paused", change_then_pause)
    monkeypatch.setattr(rows, "describe", delete_then_describe)
    if not has_links:
        monkeypatch.setattr(kept.os, "link", refuse)
    manifest = back_up(OPERATOR, backup)
    assert not CardFile.objects.exists()
    with ZipFile(backup) as zipped:
        assert {name.partition("/")[0]: zipped.read(f"files/{name}") for name in manifest.files} == held
        for table in ("cards_cardfile", "questionnaires_attachment"):
            assert len(zipped.read(f"tables/{table}").splitlines()) == manifest.tables[table]["rows"] == 1


def test_nothing_commits_between_the_rows_moment_and_the_files(office):
    writer = threading.Thread(target=elsewhere, args=[lambda: College.objects.create(name="Late")])
    with snapshot._writers_paused():
        writer.start()
        writer.join(0.3)
        assert not College.objects.exists()
    writer.join()
    assert College.objects.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members, manifest: manifest.update(format=2), "later version"),
        (lambda members, manifest: manifest["migrations"].append("campus.9999_later"), "later version"),
        (lambda members, manifest: members.pop("tables/campus_student"), "damaged"),
        (lambda members, manifest: members.update({"files/cards/../../outside": b""}), "outside the data"),
        (lambda members, manifest: members.update({"tables/campus_college": b""}), "refused the backup"),
    ],
)
def test_a_backup_that_cannot_be_loaded_changes_nothing(change, message, campus, backup, data_dir):
    back_up(OPERATOR, backup)
    rewrite(backup, change)
    applicants.start(campus)
    applicants.attach(campus)
    before = everything(data_dir)
    with pytest.raises(Refusal, match=message):
        restore(OPERATOR, backup, replace=True)
    assert everything(data_dir) == before


def test_a_backup_signs_nobody_in(office, browse, backup):
    key = browse(office).session.session_key.encode()
    back_up(OPERATOR, backup)
    with ZipFile(backup) as zipped:
        assert [name for name in zipped.namelist() if key in zipped.read(name)] == []


def test_damage_is_found(campus, backup):
    applicants.start(campus)
    photo = applicants.attach(campus).path.read_bytes()
    back_up(OPERATOR, backup)
    whole = backup.read_bytes()
    for damaged in (b"", whole[:-30], whole[: len(whole) // 2], whole.replace(photo, photo[:-1] + b"x")):
        backup.write_bytes(damaged)
        with pytest.raises(Refusal, match="damaged"):
            check(backup)


def test_a_restore_spares_an_installation_with_data_or_in_use(office, backup, data_dir):
    back_up(OPERATOR, backup)
    with pytest.raises(Refusal, match="--replace"):
        restore(OPERATOR, backup)
    with in_use(), pytest.raises(Refusal, match="is running"):
        restore(OPERATOR, backup, replace=True)
    AuditEntry.objects.all().delete()
    User.objects.all().delete()
    (data_dir / "cards").mkdir()
    (data_dir / "cards" / f"{'0' * 32}.parquet").touch()
    with pytest.raises(Refusal, match="--replace"):
        restore(OPERATOR, backup)


def test_a_restore_leaves_no_summary_of_the_cards_that_it_replaces(office, backup, data_dir):
    back_up(OPERATOR, backup)
    (data_dir / "summaries").mkdir()
    (data_dir / "summaries" / f"{'0' * 32}.spending.{'0' * 32}.parquet").touch()
    restore(OPERATOR, backup, replace=True)
    assert not list(data_dir.glob("summaries/*"))


@pytest.mark.parametrize(("after", "is_restored"), [("commit", False), ("own_files", True)])
def test_a_killed_restore_is_all_or_nothing(after, is_restored, campus, backup, data_dir):
    applicants.start(campus)
    first = applicants.attach(campus)
    env = sharing_database(data_dir)
    Job.objects.create(kind="screen", state=State.RUNNING, touched_at=first.added_at)
    back_up(OPERATOR, backup)
    detach(campus.student, first)
    second = applicants.attach(campus, applicants.picture(colour="blue"))
    (second.path.parent / "notes.txt").write_text("Not AidPortal's")

    program = meeting("SIGKILL", f"apps.portal.backup.staging.{after}")
    assert command(env, "restore", backup, "--replace", program=program).returncode == -signal.SIGKILL
    with in_use():
        attachment = applicants.stored(campus).attachments.get()
    assert attachment.digest == (first if is_restored else second).digest
    assert set(everything(data_dir)[1]) == {f"attachments/{attachment.pk.hex}", "attachments/notes.txt"}
    assert Job.objects.get().state == (State.INTERRUPTED if is_restored else State.RUNNING)


def test_a_full_disk_leaves_the_last_backup(office, backup, data_dir):
    backup.write_bytes(b"last night's")
    program = meeting("FULL", "apps.portal.backup.rows.describe")
    ended = command(sharing_database(data_dir), "backup", "--to", backup, program=program)
    assert ended.returncode == 1
    [message] = ended.stderr.splitlines()
    assert "cannot be written" in message
    assert backup.read_bytes() == b"last night's"
    assert set(backup.parent.iterdir()) == {backup, data_dir}


def test_a_backup_overwrites_nothing_that_it_should_not(backup, data_dir):
    with pytest.raises(Refusal, match="nothing to back up"):
        back_up(OPERATOR, backup)
    (data_dir / "aidportal.sqlite3").write_text("rows")
    for path in (data_dir, data_dir / "aidportal.sqlite3", data_dir / "cards/backup.zip"):
        with pytest.raises(Refusal, match=r"not a file|outside the data folder"):
            back_up(OPERATOR, path)
