"""The scheduled purge. Each part is one transaction, so it may be cut off and run again."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.models import User
from apps.privacy.due import Due
from apps.privacy.erasure.services import running_jobs
from apps.privacy.models import Retention
from apps.privacy.old_rounds import delete_round
from apps.tables.services import discard

# After a restore, or a change of the periods, so that the preview shows a loss before it happens.
PAUSE = timedelta(days=7)
# A clock set years ahead by mistake must not delete those years.
LONGEST_STEP = timedelta(days=1)

PURGED = gettext_noop("Deleted data past its retention period")


def pause() -> None:
    Retention.objects.update_or_create(pk=1, defaults={"changed_at": timezone.now()})


def purge_due() -> None:
    periods, now = Retention.current(), timezone.now()
    if running_jobs().exists() or (periods.changed_at and now < periods.changed_at + PAUSE):
        return
    due = Due(periods, min(now, (periods.purged_as_of or now) + LONGEST_STEP))
    Retention.objects.update_or_create(pk=1, defaults={"purged_as_of": due.at})
    for upload in due.uploads:
        discard(User.operator(), upload)
    _purge_rows(due)
    if due.card_rows:
        _purge_cards(due)
    for round in list(due.rounds):
        delete_round(round)


@transaction.atomic
def _purge_rows(due: Due) -> None:
    due.notifications.delete()
    counts = {"attachments": due.attachments.delete()[0], "audit_entries": due.audit_entries.delete()[0]}
    if any(counts.values()):
        audit.record(User.operator(), PURGED, None, **counts)


def _purge_cards(due: Due) -> None:
    from apps.privacy import card_rows  # Loads Arrow.

    with (
        card_rows.rewritten(due.card_rows, card_rows.before(due.first_card_day)) as swap_files,
        transaction.atomic(),
    ):
        swap_files()
        audit.record(User.operator(), PURGED, card_rows=sum(due.card_rows.values()))
