from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Round, Student
from apps.tables.models import Import


class Topic(models.TextChoices):
    PATTERNS = "patterns", _("Patterns")
    SEGMENTS = "segments", _("Segments")
    FORECAST = "forecast", _("Grade forecast")

    @property
    def job_kind(self) -> str:
        return f"insights-{self.value}"


class Report(models.Model):
    """The latest calculation of a topic for one set of students. Its data describes groups only."""

    topic = models.CharField(max_length=16, choices=Topic)
    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    # See `Scope.digest`.
    scope = models.CharField(max_length=32, blank=True)
    viewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    finished_at = models.DateTimeField(auto_now_add=True)
    data = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "round", "scope"], name="one_report_per_scope")
        ]

    def __str__(self) -> str:
        return f"{self.get_topic_display()} {self.round}"


class Outlook(models.Model):
    """One student's forecast, in marks out of 100."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="outlook")
    last = models.FloatField()
    forecast = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    slipping = models.BooleanField()
    reasons = models.JSONField(default=list)
    # How far off last term's forecast would have been, and how far off "same as the term before".
    miss = models.FloatField(null=True)
    naive_miss = models.FloatField(null=True)
    # The fields to take on if the student declines card analysis.
    without_cards = models.JSONField(null=True)

    def __str__(self) -> str:
        return str(self.enrolment)


class StudyMeasures(models.Model):
    """What one file says of one student, as {term: {measure: number}}. The later file counts."""

    upload = models.ForeignKey(Import, models.PROTECT, related_name="+")
    student = models.ForeignKey(Student, models.CASCADE, related_name="study_measures")
    terms = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.student)


class Survey(models.Model):
    round = models.OneToOneField(Round, models.CASCADE, related_name="survey")
    is_open = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.round)


class Response(models.Model):
    """Kept apart from applications, so that screening cannot reach it. Only its student ever sees it."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="survey_response")
    answers = models.JSONField()

    def __str__(self) -> str:
        return str(self.enrolment)
