from enum import StrEnum

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Round
from hardship.vocabulary import Pool


class Options(models.Model):
    """How the office wants a round screened. Each run keeps its own copy."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="screening_options")
    overlooked_percent = models.PositiveSmallIntegerField(
        _("Flag as overlooked, per cent of each college and year group"),
        default=5,
        validators=[MaxValueValidator(50)],
    )
    other_flags_percent = models.PositiveSmallIntegerField(
        _("Other flags together, %"), default=2, validators=[MaxValueValidator(50)]
    )
    second_look_from_cards = models.BooleanField(
        _("Let card spending alone ask for a second look at a listed student"), default=False
    )
    sample_size = models.PositiveSmallIntegerField(
        _("Unflagged students to draw at random"), default=0, validators=[MaxValueValidator(1000)]
    )
    # The office's word on whether the committee assessed a year group, by the group's key.
    assessed = models.JSONField(default=dict)

    def __str__(self) -> str:
        return str(self.round)

    @classmethod
    def of(cls, round: Round) -> "Options":
        return cls.objects.filter(round=round).first() or cls(round=round)


class Run(models.Model):
    """One finished screening of a round. It is written whole, and never recomputed."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="runs")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    finished_at = models.DateTimeField(auto_now_add=True)
    # The round whose list taught the models.
    taught_by = models.ForeignKey(Round, models.PROTECT, null=True, related_name="+")
    cards_from = models.DateField(null=True)
    cards_to = models.DateField(null=True)
    settings = models.JSONField()
    inputs = models.JSONField()
    report = models.JSONField()
    # Medians by year group: {key: {"figures": {figure: value}, "monthly": {month: meal price}}}.
    peers = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.round} #{self.pk}"

    def ranked(self) -> "models.QuerySet[Result]":
        """Applicants and then the others, each by rank."""
        return self.results.filter(pool__in=list(Pool), rank__isnull=False).order_by(
            "pool", "rank", "enrolment_id"
        )


class Study(models.Model):
    """The papers' slower comparisons, made on request from a run's inputs. It describes groups only."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="study")
    finished_at = models.DateTimeField(auto_now=True)
    tables = models.JSONField()

    def __str__(self) -> str:
        return str(self.run)


class StandIn(StrEnum):
    WITHOUT_CARDS = "without_cards"
    WITHOUT_ANSWERS = "without_answers"


class Result(models.Model):
    """What a run found about one student. An empty field is unknown."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="results")
    year_group = models.CharField(max_length=8, blank=True)
    assessed = models.BooleanField()
    # Levels are held by rank; 0 is not recognised.
    listed_rank = models.PositiveSmallIntegerField()
    suggested_rank = models.PositiveSmallIntegerField(null=True)
    need = models.FloatField(null=True)
    # Applicants and the others are ranked apart, each in their `Pool`.
    pool = models.CharField(max_length=8, blank=True)
    rank = models.PositiveIntegerField(null=True)
    points = models.FloatField(null=True)
    second_opinion = models.BooleanField(null=True)
    evidence = models.JSONField(default=list)
    reasons = models.JSONField(default=list)
    checks = models.JSONField(default=list)
    figures = models.JSONField(default=dict)
    monthly = models.JSONField(default=list)
    # By `StandIn`: an applicant's findings and flags from one kind of evidence, for if the other goes.
    stand_ins = models.JSONField(default=dict)

    FINDINGS = (
        "need",
        "pool",
        "rank",
        "suggested_rank",
        "points",
        "second_opinion",
        "evidence",
        "reasons",
        "checks",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "enrolment"], name="one_result_per_run")]
        # Rows are wide, so queues are counted and sorted from these alone.
        indexes = [
            models.Index(fields=["run", "pool", "rank", "enrolment"], name="result_in_order"),
            models.Index(
                fields=["run", "enrolment", "pool", "rank", "suggested_rank"], name="result_for_queues"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.run} {self.enrolment_id}"


class RaisedFlag(models.Model):
    result = models.ForeignKey(Result, models.CASCADE, related_name="flags")
    flag = models.CharField(max_length=20)
    # The result's own, which never change. With them, a run's few flags are read without its many results.
    run = models.ForeignKey(Run, models.CASCADE, related_name="flags", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    listed_rank = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["result", "flag"], name="flag_once_per_result")]
        indexes = [models.Index(fields=["run", "enrolment", "flag", "listed_rank"], name="flag_by_run")]

    def __str__(self) -> str:
        return self.flag

    @classmethod
    def on(cls, result: Result, flag: str) -> "RaisedFlag":
        return cls(
            result=result,
            flag=flag,
            run_id=result.run_id,
            enrolment_id=result.enrolment_id,
            listed_rank=result.listed_rank,
        )
