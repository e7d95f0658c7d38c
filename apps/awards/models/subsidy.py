from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.awards.models.payments import Payable
from apps.campus.models import Round, Student


class SubsidyMonth(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="subsidy_months")
    # Unique across rounds, so that no month is paid twice.
    first_day = models.DateField(unique=True)
    budget_fen = models.PositiveBigIntegerField()
    fen = models.PositiveBigIntegerField()
    paid_fen = models.PositiveBigIntegerField(default=0)
    meals = models.PositiveSmallIntegerField()  # The least, in 30 term days.
    cheapest_percent = models.PositiveSmallIntegerField()
    sexes_apart = models.BooleanField(default=False)
    term_days = models.PositiveSmallIntegerField()
    meals_needed = models.PositiveSmallIntegerField()
    regulars = models.PositiveIntegerField()

    class Meta:
        ordering = ["-first_day"]
        constraints = [
            models.CheckConstraint(condition=Q(paid_fen__lte=F("budget_fen")), name="subsidy_within_budget")
        ]

    def __str__(self) -> str:
        return f"{self.first_day:%Y-%m}"

    def get_absolute_url(self) -> str:
        return reverse("awards:month", args=[self.pk])

    @property
    def places(self) -> int:
        return self.budget_fen // self.fen


class NomineeState(models.TextChoices):
    PROPOSED = "proposed", _("To confirm")
    CONFIRMED = "confirmed", pgettext_lazy("subsidy", "Confirmed")
    STRUCK = "struck", _("Struck off")
    IN_LINE = "in_line", _("Next in line")


class Nominee(Payable):
    """A student who met the month's rule. The figures are erased if they decline card analysis."""

    month = models.ForeignKey(SubsidyMonth, models.CASCADE, related_name="nominees")
    state = models.CharField(max_length=16, choices=NomineeState, default=NomineeState.IN_LINE)
    position = models.PositiveIntegerField(null=True)
    meals = models.PositiveSmallIntegerField(null=True)
    price_fen = models.PositiveIntegerField(null=True)
    peers_price_fen = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["month", "enrolment"], name="one_subsidy_per_month")]


class OptOut(models.Model):
    """The student wants no subsidy, in this round or a later one. Staff are never shown this."""

    student = models.OneToOneField(Student, models.CASCADE, related_name="subsidy_opt_out")

    def __str__(self) -> str:
        return str(self.student)
