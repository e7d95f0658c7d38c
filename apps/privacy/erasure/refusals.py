"""A refusal of card analysis outlasts erasure, since the next roster may bring the student back."""

from collections.abc import Collection
from typing import Any

from django.utils.crypto import salted_hmac

from apps.campus.imports.known import batches
from apps.campus.models import Student
from apps.privacy.models import KeptRefusal
from apps.tables.models import Import


def keep(student: Student) -> None:
    KeptRefusal.objects.filter(digest=_digest(student.number)).delete()
    if student.declined_cards:
        KeptRefusal.objects.create(digest=_digest(student.number))


def on_student_saved(instance: Student, created: bool, **_signal: Any) -> None:
    if created:
        _honour([instance.pk])


def on_import_saved(instance: Import, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    """A roster adds its students in bulk, and saves its receipt in the same transaction."""
    if instance.kind == "roster" and "receipt" in (update_fields or ()) and instance.receipt:
        _honour(instance.receipt["added"])


def _honour(new_ids: Collection[int]) -> None:
    if kept := set(KeptRefusal.objects.values_list("digest", flat=True)):
        for ids in batches(list(new_ids)):
            numbers = Student.objects.filter(pk__in=ids).values_list("pk", "number")
            refusing = [pk for pk, number in numbers if _digest(number) in kept]
            Student.objects.filter(pk__in=refusing).update(declined_cards=True)


def _digest(number: str) -> str:
    return salted_hmac("kept refusal", number, algorithm="sha256").hexdigest()
