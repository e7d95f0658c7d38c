from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.refusal import Refusal
from apps.tables.models import Import
from hardship.vocabulary import MerchantKind, RowKind

MERCHANT_KINDS = {
    MerchantKind.MEALS.value: _("Meals"),
    MerchantKind.PRIVATE_MEALS.value: _("Meals, never named"),
    MerchantKind.SHOP.value: _("Shop"),
    MerchantKind.LIBRARY.value: _("Library"),
    MerchantKind.HEALTH.value: _("Health"),
    MerchantKind.OTHER.value: _("Other"),
}
BASES = {
    "name": _("From its name"),
    "category": _("From its category"),
    "hours": _("From its hours"),
    "default": _("No sign of its kind"),
}


class Meaning(models.TextChoices):
    """What a type of row is. All but the last are a `RowKind`."""

    PURCHASE = RowKind.PURCHASE.value, _("Purchase")
    REFUND = RowKind.REFUND.value, _("Refund")
    TOPUP = RowKind.TOPUP.value, _("Top-up")
    SUBSIDY = RowKind.SUBSIDY.value, _("Subsidy")
    ADMIN = "admin", _("Card administration")


class CardFile(models.Model):
    """One export, kept whole as Parquet. A file without such a row does not count."""

    upload = models.ForeignKey(Import, models.PROTECT, related_name="+")
    name = models.TextField()
    stored_as = models.UUIDField(unique=True)
    digest = models.CharField(max_length=64)
    rows = models.PositiveBigIntegerField()
    rows_by_day = models.JSONField()
    # For each type as written: its rows, and how many of them are above and below zero.
    rows_by_type = models.JSONField()
    # The sign of a purchase, if the office had to say. Otherwise it is that of most purchases.
    stated_sign = models.SmallIntegerField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return Path(settings.DATA_DIR, "cards", f"{self.stored_as.hex}.parquet")

    def require_rows(self) -> None:
        if not self.path.is_file():
            message = gettext(
                "The rows of %(file)s are missing from the data folder. Restore it, or undo that import."
            )
            raise Refusal(message % {"file": self.name})


class CardNumber(models.Model):
    """Whose a card is. It names the student by number, since the roster may come later."""

    upload = models.ForeignKey(Import, models.PROTECT, related_name="+")
    card = models.CharField(max_length=64)
    student_number = models.CharField(max_length=64)

    class Meta:
        # Where imports disagree the latest holds, so undoing it brings back the one before.
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["upload", "card"], name="card_once_per_import")]

    def __str__(self) -> str:
        return self.card


class RowType(models.Model):
    """The office's word on a type of row, which outranks what its name suggests."""

    name = models.CharField(max_length=100, unique=True, blank=True)
    meaning = models.CharField(max_length=16, choices=Meaning)

    def __str__(self) -> str:
        return self.name


class Merchant(models.Model):
    name = models.CharField(max_length=200, unique=True)
    category = models.CharField(max_length=200, blank=True)
    sales = models.PositiveBigIntegerField(default=0)
    customers = models.PositiveIntegerField(default=0)
    typical_fen = models.PositiveBigIntegerField(default=0)
    mealtime_share = models.FloatField(default=0)
    inferred_kind = models.CharField(max_length=16, choices=MERCHANT_KINDS)
    basis = models.CharField(max_length=16, choices=BASES)
    corrected_kind = models.CharField(max_length=16, choices=MERCHANT_KINDS, blank=True)

    class Meta:
        ordering = ["-sales", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> MerchantKind:
        return MerchantKind(self.corrected_kind or self.inferred_kind)

    @property
    def typical_price(self) -> float:
        return self.typical_fen / 100


class MerchantSurvey(models.Model):
    """One row, naming the version of the transactions that the merchants' figures describe."""

    version = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.version
