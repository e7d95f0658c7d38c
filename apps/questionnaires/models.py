import json
import uuid
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Enrolment, Round
from apps.questionnaires.definition import Form


class Status(models.TextChoices):
    DRAFT = "draft", _("Started")
    SUBMITTED = "submitted", _("Submitted")
    RETURNED = "returned", _("Returned for correction")
    WITHDRAWN = "withdrawn", _("Withdrawn")


# A returned application stands, with its last submitted answers, until it is submitted again.
COUNTED = (Status.SUBMITTED, Status.RETURNED)


class Source(models.TextChoices):
    STUDENT = "student", _("Filled in by the student")
    PAPER = "paper", _("Entered from a paper form")
    IMPORT = "import", _("Imported from a spreadsheet")


class Intake(models.Model):
    """Exists while students may apply in a round."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="intake")
    opened_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.round)


@lru_cache(maxsize=32)
def _parsed(definition: str) -> Form:
    """Most pages read the form. It is remembered by its whole text, so an edit is seen at once."""
    return Form.from_json(json.loads(definition))


class FormVersion(models.Model):
    """A round's form at one time. The highest number is the one that students fill in."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="form_versions")
    number = models.PositiveIntegerField()
    definition = models.JSONField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="form_number_per_round")]

    def __str__(self) -> str:
        return f"{self.round} ({self.number})"

    @cached_property
    def form(self) -> Form:
        return _parsed(json.dumps(self.definition))

    @property
    def is_frozen(self) -> bool:
        return self.applications.filter(status__in=COUNTED).exists()


class ApplicationQuerySet(models.QuerySet["Application"]):
    def counted(self) -> "ApplicationQuerySet":
        """The applicants: the only applications whose answers staff and models may read."""
        return self.filter(status__in=COUNTED)


class Application(models.Model):
    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="application")
    # The form that `answers` answer. A draft is always read against the round's latest.
    version = models.ForeignKey(FormVersion, models.RESTRICT, related_name="applications")
    # As last submitted, in the shape that `definition` describes. Empty until then, and once withdrawn.
    answers = models.JSONField(default=dict)
    # What the student has typed since, by field name. Nobody else reads it.
    draft = models.JSONField(default=dict)
    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT)
    source = models.CharField(max_length=16, choices=Source, default=Source.STUDENT)
    consented_at = models.DateTimeField(null=True, blank=True)
    submitted_at = models.DateTimeField(null=True, blank=True)
    changed_at = models.DateTimeField(auto_now=True)
    return_note = models.TextField(blank=True)
    # Rises with every change, so that nobody submits, returns or replaces what they have not seen.
    revision = models.PositiveIntegerField(default=0)

    objects = ApplicationQuerySet.as_manager()

    class Meta:
        # Enough to count a round's applicants, and to see that they have changed, without reading answers.
        indexes = [
            models.Index(
                fields=["version", "status", "enrolment", "submitted_at"], name="application_by_status"
            ),
            # The shipped form's question. An office's own is found by reading every applicant's answers.
            models.Index(
                fields=["version", "status", "enrolment"],
                condition=models.Q(answers__has_key="special_groups"),
                name="application_special_group",
            ),
        ]

    def __str__(self) -> str:
        return str(self.enrolment)

    @property
    def is_counted(self) -> bool:
        return self.status in COUNTED


class Attachment(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    application = models.ForeignKey(Application, models.CASCADE, related_name="attachments")
    question = models.TextField()
    name = models.CharField(max_length=120)
    is_pdf = models.BooleanField()  # Otherwise a JPEG of our own making.
    size = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    added_at = models.DateTimeField(auto_now_add=True)
    # While a returned application is being corrected, staff go on seeing the files that were submitted.
    in_draft = models.BooleanField(default=True)
    submitted = models.BooleanField(default=False)

    class Meta:
        ordering = ["added_at"]
        constraints = [
            models.UniqueConstraint(fields=["application", "question", "digest"], name="attached_once")
        ]

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def path(self) -> Path:
        return Path(settings.DATA_DIR, "attachments", self.pk.hex)


@receiver(post_delete, sender=Attachment)
def _erase_file(instance: Attachment, **_signal: Any) -> None:
    """However the row goes, as when its student is erased, the file follows once that is certain."""
    transaction.on_commit(partial(instance.path.unlink, missing_ok=True))
