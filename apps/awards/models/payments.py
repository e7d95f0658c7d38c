from django.conf import settings
from django.db import models

from apps.campus.models import Enrolment


class Payment(models.Model):
    """One payment file. Its lines are the awards or the subsidies that point to it, and never change."""

    programme = models.ForeignKey("Programme", models.PROTECT, null=True, related_name="payments")
    month = models.ForeignKey("SubsidyMonth", models.PROTECT, null=True, related_name="payments")
    made_at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    purpose = models.CharField(max_length=200)
    count = models.PositiveIntegerField(default=0)
    fen = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.purpose


class Payable(models.Model):
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="%(class)ss")
    fen = models.PositiveBigIntegerField()
    payment = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="%(class)ss")
    # As the payment file has them, whatever a later roster says.
    payee_number = models.CharField(max_length=64, blank=True)
    payee_name = models.CharField(max_length=100, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.enrolment)


def among(enrolments: models.QuerySet[Enrolment]) -> models.Exists:
    """Asks of each award or nominee, where `enrolment__in` would list the whole campus first."""
    return models.Exists(enrolments.filter(pk=models.OuterRef("enrolment")))
