from django.db import models

from apps.campus.models import Enrolment, Round
from apps.tables.models import Import


class PointsSheet(models.Model):
    """The office's own points sheet, which later rounds use too until they have theirs."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="points_sheet")
    rules = models.JSONField()

    def __str__(self) -> str:
        return str(self.round)


class AgencyEntry(models.Model):
    """A student whom a government agency lists in a special group."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="+")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="agency_entries")
    group = models.CharField(max_length=200, blank=True)
    agency = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return str(self.enrolment)


class Replaced(models.Model):
    """An application as it stood before an import wrote over it. It goes when the student withdraws."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="+")
    application = models.ForeignKey("questionnaires.Application", models.CASCADE, related_name="+")
    version = models.ForeignKey("questionnaires.FormVersion", models.RESTRICT, related_name="+")
    answers = models.JSONField()
    status = models.CharField(max_length=16)
    source = models.CharField(max_length=16)
    submitted_at = models.DateTimeField(null=True)

    FIELDS = ("version_id", "answers", "status", "source", "submitted_at")

    def __str__(self) -> str:
        return str(self.upload)
