from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Level
from apps.screening.models import Run


class Outcome(models.TextChoices):
    """A level, or one of the ways to close a flag, which change no level."""

    LEVEL = "level", _("Level decided")
    INVITE = "invite", _("Invite to apply")
    NO_NEED = "no_need", _("No need")
    DECLINED = "declined", _("Student declined")
    LATER = "later", _("Later")


class Decision(models.Model):
    """One entry in a case's history. Entries are only ever added."""

    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="decisions")
    # How many decisions the case had when its author saw it. Two authors cannot follow the same one.
    version = models.PositiveIntegerField()
    stage = models.PositiveSmallIntegerField(default=1)
    outcome = models.CharField(max_length=16, choices=Outcome)
    # With `Outcome.LEVEL`, having none is *not recognised*.
    level = models.ForeignKey(Level, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    prompted = models.BooleanField()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(fields=["enrolment", "version"], name="one_decision_per_version")
        ]

    def __str__(self) -> str:
        if self.outcome == Outcome.LEVEL:
            return str(self.level or _("Not recognised"))
        return self.get_outcome_display()

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *_args: Any, **_options: Any) -> NoReturn:
        raise TypeError("Decisions are append-only.")


class FlagClosure(models.Model):
    """A flag that a decision answered. It hangs on no run, so the answer holds in the next."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="closures")
    flag = models.CharField(max_length=20)
    # Whether the flag proved right; empty where the decision does not say.
    confirmed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return self.flag
