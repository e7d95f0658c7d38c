from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Student
from apps.tables.models import Import


class Peers(models.TextChoices):
    COLLEGE = "college", _("College")
    MAJOR = "major", _("Major")
    CLASS = "class", _("Class")


class Transcript(models.Model):
    """What one file says of one student's grades. Where files overlap, the later one counts."""

    upload = models.ForeignKey(Import, models.PROTECT, related_name="+")
    student = models.ForeignKey(Student, models.CASCADE, related_name="transcripts")
    # Lists in the order of `records.Attempt` and `records.Summary`. A student's are always read together,
    # and a table row for each attempt would be a million rows a year.
    attempts = models.JSONField(default=list)
    summaries = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["upload", "student"], name="one_transcript_per_upload")
        ]

    def __str__(self) -> str:
        return str(self.student)
