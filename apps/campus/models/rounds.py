from datetime import date

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from hardship.vocabulary import MealHours

# Lowest first. Levels are stored under the office's names; these three are also shown in English.
DEFAULT_LEVELS = {"一般困难": _("Some hardship"), "困难": _("Hardship"), "特别困难": _("Severe hardship")}


class RoundQuerySet(models.QuerySet["Round"]):
    def open(self) -> "RoundQuerySet":
        return self.filter(closed_at=None)

    def up_to(self, last: "Round") -> "RoundQuerySet":
        """That round and those before it, latest first."""
        return self.filter(models.Q(year__lt=last.year) | models.Q(year=last.year, pk__lte=last.pk))


class Round(models.Model):
    """One academic year's recognition."""

    name = models.CharField(pgettext_lazy("thing", "Name"), max_length=50, unique=True)
    # Orders rounds, since an office may well enter last year's after this year's.
    year = models.PositiveSmallIntegerField(_("Year in which it starts"))
    starts_on = models.DateField(_("First day of recognition"), null=True, blank=True)
    ends_on = models.DateField(_("Last day of recognition"), null=True, blank=True)
    # From each reviewer, on each case, until they have given their own level.
    hide_suggestions = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True)
    cards_from = models.DateField(_("First day of card data"), null=True, blank=True)
    cards_to = models.DateField(_("Last day of card data"), null=True, blank=True)
    # The fields of `MealHours` that the office has changed.
    meal_hours = models.JSONField(default=dict, blank=True)

    objects = RoundQuerySet.as_manager()

    class Meta:
        ordering = ["-year", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campus:round", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def card_dates(self) -> tuple[date, date] | None:
        return (self.cards_from, self.cards_to) if self.cards_from and self.cards_to else None

    @property
    def hours(self) -> MealHours:
        return MealHours(**{meal: (start, end) for meal, (start, end) in self.meal_hours.items()})


class Level(models.Model):
    """A degree of hardship in one round. Having none is *not recognised*."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="levels")
    rank = models.PositiveSmallIntegerField()  # From 1, the lowest.
    name = models.CharField(max_length=30)

    class Meta:
        ordering = ["rank"]
        constraints = [models.UniqueConstraint(fields=["round", "rank"], name="level_rank_per_round")]

    def __str__(self) -> str:
        return str(DEFAULT_LEVELS.get(self.name, self.name))
