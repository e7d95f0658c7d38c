import os
from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from apps.accounts.models import AuditEntry, Notification
from apps.campus.models import Round, Status, Student
from apps.campus.rounds import create_round
from apps.cards.models import CardFile
from apps.privacy import orphans
from apps.privacy.due import Due
from apps.privacy.models import Retention
from apps.privacy.retention import purge_due
from apps.privacy.services import set_periods
from apps.privacy.waiting import waiting_for
from apps.questionnaires.models import Attachment
from apps.questionnaires.versions import starting_form
from apps.tables.models import Import, Stage
from tests.privacy.conftest import HEADINGS, sale


def ago(years=0, days=0):
    return timezone.now() - timedelta(days=366 * years + days)


@pytest.fixture
def purge(django_capture_on_commit_callbacks):
    def run():
        with django_capture_on_commit_callbacks(execute=True):
            purge_due()

    return run


def test_an_open_round_keeps_everything_however_old(campus, marked, purge):
    Round.objects.update(cards_from=date(2024, 9, 1), cards_to=date(2025, 8, 31))
    assert Due(Retention(), ago(-30)).records() == []
    purge()
    assert marked.waiting.path.is_file()


def test_old_things_go_in_turn_and_the_office_is_warned(campus, marked, purge, data_dir):
    Student.objects.filter(pk=marked.student.pk).update(status=Status.LEFT)
    later, form = create_round(campus.office, "2025-2026"), starting_form(campus.round)
    old = Round.objects.filter(pk=campus.round.pk)
    old.update(closed_at=ago(5, -20))
    assert "Attached files" in waiting_for(campus.office)[-1].label
    purge()
    assert Attachment.objects.exists()

    old.update(closed_at=ago(5))
    Import.objects.update(created_at=ago(11))
    Notification.objects.update(at=ago(1))
    purge()
    assert [*(data_dir / "attachments").iterdir(), *(data_dir / "uploads").iterdir()] == []
    assert not Notification.objects.exists()
    assert marked.enrolment.decisions.exists()

    old.update(closed_at=ago(10))
    purge()
    assert list(Round.objects.all()) == [later]
    assert list(Student.objects.values_list("number", flat=True)) == ["S1", "S2", "S3"]
    assert starting_form(later) == form
    assert set(Import.objects.values_list("kind", "stage")) == {
        (kind, Stage.DONE) for kind in ("roster", "card-numbers", "cards")
    }
    Round.objects.update(closed_at=ago(20))
    purge()
    assert Round.objects.exists()


def test_old_card_rows_go_but_not_just_after_their_import(campus, load, purge):
    recent = ago(days=5).date()
    load("cards", f"学号,{HEADINGS}", sale("S1", "2019-09-02"), *[sale("S2", recent)] * 2)
    purge()
    assert CardFile.objects.get().rows == 3
    Import.objects.update(committed_at=ago(days=91))
    purge()
    assert CardFile.objects.get().rows_by_day == {recent.isoformat(): 2}


def test_audit_entries_last_three_years_and_a_change_or_a_wrong_clock_deletes_nothing(campus, purge):
    with pytest.raises(ValidationError):
        set_periods(campus.office, Retention(audit_months=35))
    set_periods(campus.office, Retention(audit_months=36))
    AuditEntry.objects.update(at=ago(days=3 * 365 + 1))
    expired = AuditEntry.objects.filter(pk=AuditEntry.objects.first().pk)
    expired.update(at=ago(3, 5))
    purge()
    Retention.objects.update(changed_at=ago(9), purged_as_of=ago(8))
    purge()
    assert expired.exists()
    Retention.objects.update(purged_as_of=ago(days=1))
    purge()
    assert not expired.exists()
    assert AuditEntry.objects.filter(action="Created a round").exists()


def test_the_sweep_takes_only_settled_orphans_of_this_database(marked, data_dir, monkeypatch):
    held = {path for path in data_dir.glob("*/*") if path.is_file()}
    strays = [data_dir / folder / "stray" for folder in ("cards", "uploads", "attachments")]
    foreign = data_dir / "cards" / "foreign"
    for path in (*strays, foreign):
        path.touch()
    os.utime(foreign, (0, ago(days=2).timestamp()))
    orphans.sweep()
    assert all(path.exists() for path in strays)
    monkeypatch.setattr(orphans, "SETTLED_AFTER", timedelta(0))
    orphans.sweep()
    assert {path for path in data_dir.glob("*/*") if path.is_file()} == held | {foreign}
