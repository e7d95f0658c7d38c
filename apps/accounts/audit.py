from typing import Any

from django.db.models import Model
from django.utils.translation import gettext_noop

from apps.accounts.models import AuditEntry, User


def record(actor: User, action: str, subject: Model | None = None, **detail: Any) -> None:
    """Write an audit entry, in the transaction of the change that it describes.

    `action` is a short past-tense phrase marked with `gettext_noop`: it is stored in English and shown
    translated. `detail` takes IDs and counts only.
    """
    AuditEntry.objects.create(
        actor_id=actor.pk,
        action=action,
        subject_type=subject._meta.label_lower if subject else "",
        subject_id=str(subject.pk) if subject else "",
        detail=detail,
    )


def record_sign_in(user: User, **_signal: Any) -> None:
    record(user, gettext_noop("Signed in"))
