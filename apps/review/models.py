from datetime import date
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Role
from apps.campus.models import Enrolment, Level, Round
from apps.screening.models import Run

# A stage's number says whose it is, and so keeps its meaning when other stages come and go.
ROLES = {1: Role.COUNSELLOR, 2: Role.COLLEGE, 3: Role.OFFICE}
HIGHEST_STAGE: dict[str, int] = {role: number for number, role in ROLES.items()}
STAGE_NAMES = {1: _("Class panel"), 2: _("College"), 3: _("Aid centre")}


class Stage(models.Model):
    """One step of a round's review. A round has at most one for each role, lowest first."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    # Empty for the usual name, which is then shown in the reader's language.
    name = models.CharField(max_length=30, blank=True)
    deadline = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["round", "number"], name="one_stage_per_role"),
            models.CheckConstraint(condition=models.Q(number__in=list(ROLES)), name="stage_has_a_role"),
        ]

    def __str__(self) -> str:
        return self.name or str(STAGE_NAMES[self.number])

    @property
    def role(self) -> Role:
        return ROLES[self.number]

    @property
    def due(self) -> date | None:
        return self.deadline or self.round.ends_on

    @property
    def is_overdue(self) -> bool:
        return bool(self.round.is_open and self.due and self.due < timezone.localdate())


class Outcome(models.TextChoices):
    """What an entry does. Only the first changes a level."""

    LEVEL = "level", _("Level decided")
    INVITE = "invite", _("Invite to apply")
    NO_NEED = "no_need", _("No need")
    DECLINED = "declined", _("Student declined")
    LATER = "later", _("Later")
    SEND_BACK = "send_back", _("Sent back")
    REOPEN = "reopen", _("Reopened")
    NOTE = "note", _("Conversation")
    STEP_ASIDE = "step_aside", _("Stepped aside")


# The ways to close a flag.
CLOSINGS = (Outcome.INVITE, Outcome.NO_NEED, Outcome.DECLINED, Outcome.LATER)


class Ground(models.TextChoices):
    """Why a level is lowered. Card spending is left out on purpose."""

    IMPROVED = "improved", _("Family circumstances have improved")
    DOCUMENTS = "documents", _("Documents do not support it")
    CRITERIA = "criteria", _("Family circumstances fit a lower level")
    WISH = "wish", _("Student asked, withdrew or left")
    MISTAKE = "mistake", _("Entered by mistake")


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
    ground = models.CharField(max_length=16, choices=Ground, blank=True)
    # The stage that this entry moved the case to, or, if `final`, that it put its level on the list.
    goes_to = models.PositiveSmallIntegerField(null=True)
    final = models.BooleanField(default=False)
    on_appeal = models.BooleanField(default=False)
    prompted = models.BooleanField()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(fields=["enrolment", "version"], name="one_decision_per_version")
        ]
        indexes = [
            models.Index(fields=["outcome", "actor", "enrolment"], name="decision_by_outcome"),
            models.Index(fields=["enrolment", "version", "outcome"], name="decision_by_case"),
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

    @property
    def rank(self) -> int:
        return self.level.rank if self.level else 0

    @property
    def moves(self) -> bool:
        return self.final or self.goes_to is not None


class Progress(models.Model):
    """Where a case is, kept so that queues need not read histories. With no row, it is at the first stage."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, primary_key=True, related_name="progress")
    # Empty once the last stage has decided.
    stage = models.PositiveSmallIntegerField(null=True, db_index=True)
    # The rank that every stage so far has given, if they agree.
    agreed_rank = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return str(self.enrolment_id)


class FlagClosure(models.Model):
    """A flag that a decision answered. It hangs on no run, so the answer holds in the next."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="closures")
    flag = models.CharField(max_length=20)
    # Whether the flag proved right; empty where the decision does not say.
    confirmed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return self.flag
