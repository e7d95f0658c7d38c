from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.apps import apps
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


def with_subjects(entries: Sequence[AuditEntry]) -> list[tuple[AuditEntry, Model | None]]:
    """Each entry with the record that it is about, if still held: names are never copied to the log."""
    wanted = defaultdict(list)
    for entry in entries:
        wanted[entry.subject_type].append(entry.subject_id)
    found = {
        (label, str(subject.pk)): subject
        for model in apps.get_models()
        if (label := model._meta.label_lower) in wanted
        for subject in model._default_manager.select_related().filter(pk__in=wanted[label])
    }
    return [(entry, found.get((entry.subject_type, entry.subject_id))) for entry in entries]


def record_sign_in(user: User, **_signal: Any) -> None:
    record(user, gettext_noop("Signed in"))
