from collections import Counter

from django.apps import apps

from apps.campus.models import Enrolment, Student
from apps.privacy.inventory import IMPERSONAL, MENTIONS, PERSONAL

MODELS = apps.get_models(include_auto_created=True)


def test_every_field_is_classed_once():
    """If this fails, add the field to apps/privacy/inventory.py, and a personal row to `marked`."""
    personal = [(label, f"{each.held} {each.private} {each.internal}") for label, each in PERSONAL.items()]
    classes = [*personal, *MENTIONS.items(), *IMPERSONAL.items()]
    classed = Counter(f"{label}.{name}" for label, names in classes for name in names.split())
    stored = {f"{m._meta.label}.{f.name}" for m in MODELS for f in m._meta.concrete_fields if f.name != "id"}
    assert set(classed) == stored
    assert max(classed.values()) == 1


def test_whatever_hangs_on_a_student_is_personal():
    hanging = {
        model._meta.label
        for model in MODELS
        for field in model._meta.concrete_fields
        if field.related_model in (Student, Enrolment)
    }
    assert hanging <= set(PERSONAL)
