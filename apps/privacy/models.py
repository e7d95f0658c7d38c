from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.tables.services import DRAFT_LIFE

LONGEST_MONTHS = 600
LEAST_AUDIT_MONTHS = 36


class Ground(models.TextChoices):
    DUTY = "duty", _("A statutory duty or legal obligation")
    CONTRACT = "contract", _("A contract with the student")
    CONSENT = "consent", _("Separate consent, which the university collects elsewhere")
    OTHER = "other", _("Another basis that the law provides")


class LegalBasis(models.Model):
    """Why the cards of students who never applied may be analysed. A change adds a row; the latest holds."""

    ground = models.CharField(_("Legal basis"), max_length=16, choices=Ground)
    statement = models.TextField(
        _("Explanation for students"),
        max_length=4000,
        help_text=_("Name the law or the university's rule, and say what the analysis is for."),
    )
    contact = models.CharField(
        _("Whom students can ask"), max_length=200, help_text=_("An office, with its phone or email.")
    )
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.get_ground_display()


def _between(least: int, most: int = LONGEST_MONTHS) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Retention(models.Model):
    """How long things are kept. It has one row."""

    upload_days = models.PositiveSmallIntegerField(
        _("Uploads that were never imported, in days"),
        default=DRAFT_LIFE.days,
        validators=_between(1, DRAFT_LIFE.days),
        help_text=_("An upload is deleted as soon as it is imported."),
    )
    card_months = models.PositiveSmallIntegerField(
        _("Card transactions, in months"),
        default=36,
        validators=_between(12),
        help_text=_("Those that an open round uses, or that were imported in the last 90 days, stay."),
    )
    attachment_months = models.PositiveSmallIntegerField(
        _("Attached files, in months after their round closes"), default=60, validators=_between(1)
    )
    round_months = models.PositiveSmallIntegerField(
        _("Rounds, in months after they close"),
        default=120,
        validators=_between(12),
        help_text=_("With their applications, decisions and payments, and the students who have left."),
    )
    notification_months = models.PositiveSmallIntegerField(
        _("Notifications, in months"), default=12, validators=_between(1)
    )
    audit_months = models.PositiveSmallIntegerField(
        _("Audit entries, in months"), default=120, validators=_between(LEAST_AUDIT_MONTHS)
    )
    changed_at = models.DateTimeField(null=True, editable=False)
    # The time that the last purge took for the present.
    purged_as_of = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return str(_("Retention periods"))

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)


class KeptRefusal(models.Model):
    """What an erased student had refused. All that is held of them is a keyed digest of their number."""

    digest = models.CharField(max_length=64, unique=True)
    cards = models.BooleanField(default=True)
    subsidy = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.pk)
