"""Refusing card analysis or the meal subsidy outlasts erasure: the next roster may bring the student back."""

from collections.abc import Collection
from typing import Any

from django.utils.crypto import salted_hmac

from apps.awards.models import OptOut
from apps.campus.models import Student
from apps.privacy.models import KeptRefusal
from apps.tables.models import Import


def keep(student: Student) -> None:
    KeptRefusal.objects.filter(digest=_digest(student.number)).delete()
    cards, subsidy = student.declined_cards, OptOut.objects.filter(student=student).exists()
    if cards or subsidy:
        KeptRefusal.objects.create(digest=_digest(student.number), cards=cards, subsidy=subsidy)


def on_student_saved(instance: Student, created: bool, **_signal: Any) -> None:
    if created:
        _honour([instance.pk])


def on_import_saved(instance: Import, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    """A roster adds its students in bulk, and saves its receipt in the same transaction."""
    if instance.kind == "roster" and "receipt" in (update_fields or ()) and instance.receipt:
        _honour(instance.receipt["added"])


def _honour(new_ids: Collection[int]) -> None:
    if not (new_ids and (kept := KeptRefusal.objects.in_bulk(field_name="digest"))):
        return
    # A range, since a whole roster's IDs are too many for one query.
    numbers = dict(Student.objects.filter(pk__gte=min(new_ids)).values_list("pk", "number"))
    refusals = {pk: kept[digest] for pk in new_ids if (digest := _digest(numbers[pk])) in kept}
    declining = [pk for pk, refusal in refusals.items() if refusal.cards]
    Student.objects.filter(pk__in=declining).update(declined_cards=True)
    OptOut.objects.bulk_create(OptOut(student_id=pk) for pk, refusal in refusals.items() if refusal.subsidy)


def _digest(number: str) -> str:
    return salted_hmac("kept refusal", number, algorithm="sha256").hexdigest()
