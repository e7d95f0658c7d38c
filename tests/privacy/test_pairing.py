import pytest
from django.core.management import CommandError, call_command

from apps.accounts import audit
from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.cards.models import CardFile
from apps.privacy import orphans, pairing
from apps.privacy.due import Due
from apps.privacy.models import Retention
from tests.privacy.conftest import HEADINGS, sale
from tests.privacy.test_retention import ago


@pytest.fixture
def cards(campus, load):
    load("cards", f"学号,{HEADINGS}", sale("S1", "2024-09-02"))
    pairing.confirm()
    return CardFile.objects.get().path


@pytest.mark.parametrize("database", ["empty", "older copy", "older copy, used since"])
def test_another_database_touches_no_file(database, campus, cards, monkeypatch):
    monkeypatch.setattr(orphans, "SETTLED_AFTER", -orphans.SETTLED_AFTER)
    noted = AuditEntry.objects.filter(pk=pairing.noted_entry())
    CardFile.objects.all().delete()
    if database == "older copy, used since":
        noted.update(at=ago())
    else:
        (AuditEntry.objects.all() if database == "empty" else noted).delete()
    with pytest.raises(Refusal, match="another database"):
        orphans.sweep()
    with pytest.raises(CommandError, match="Check DATABASE_URL"):
        call_command("erase", "S1", yes=True)
    assert cards.is_file()


def test_the_note_follows_its_database_and_is_never_purged(campus, cards):
    audit.record(campus.office, "Later")
    pairing.confirm()
    kept = AuditEntry.objects.exclude(pk__in=Due(Retention(), ago(-30)).audit_entries)
    assert [entry.action for entry in kept] == ["Later"]
