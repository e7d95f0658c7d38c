from django.db.models import F
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.awards.models import Programme, SubsidyMonth


def take_turn(subject: Programme | SubsidyMonth) -> None:
    """Wait for other changes to it, and hold the next off until this transaction ends.

    An UPDATE does that on both databases; `select_for_update` does nothing on SQLite.
    """
    if not type(subject).objects.filter(pk=subject.pk).update(round=F("round")):
        raise Refusal(gettext("Someone has just removed this. Nothing was changed."))
    subject.refresh_from_db()
