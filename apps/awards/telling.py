"""When students hear of their awards."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.notifications import notify
from apps.awards.models import Award
from apps.outcomes.models import Release


def tell_of(**which: object) -> None:
    """Tell the students of those awards that match, and that they may know of."""
    students = User.objects.filter(student__enrolments__awards__in=Award.objects.announced().filter(**which))
    notify(students.distinct(), gettext_noop("There is news about your aid."), reverse("home"))


def on_release_saved(instance: Release, created: bool, **_signal: Any) -> None:
    if created:
        tell_of(programme__round=instance.round_id, payment=None)
