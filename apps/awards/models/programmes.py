from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.awards.models.payments import Payable
from apps.campus.models import College, Level, Round, Status


class Unit(models.TextChoices):
    PLACES = "places", _("A number of places")
    FEN = "fen", _("A budget")


class Programme(models.Model):
    """A grant in one round. `total`, and its quotas, count places or fen."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="programmes")
    name = models.CharField(max_length=100)
    unit = models.CharField(max_length=8, choices=Unit)
    total = models.PositiveBigIntegerField()
    by_points = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["round", "name"], name="programme_name_per_round")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("awards:programme", args=[self.pk])

    @property
    def has_budget(self) -> bool:
        return self.unit == Unit.FEN

    def shares(self) -> dict[int | None, int]:
        return {quota.college_id: quota.share for quota in self.quotas.all()}

    def cost(self, fen: int) -> int:
        """What an award of that amount takes from a quota."""
        return fen if self.has_budget else 1


class Tier(models.Model):
    programme = models.ForeignKey(Programme, models.CASCADE, related_name="tiers")
    name = models.CharField(max_length=50)
    fen = models.PositiveBigIntegerField()
    # For this level and those above it, up to the next tier's. With none, it is only given by hand.
    level = models.ForeignKey(Level, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-fen", "id"]

    def __str__(self) -> str:
        return self.name


class Quota(models.Model):
    """A college's share of a programme. Students with no college share the one that has none."""

    programme = models.ForeignKey(Programme, models.CASCADE, related_name="quotas")
    college = models.ForeignKey(College, models.CASCADE, null=True, related_name="+")
    share = models.PositiveBigIntegerField()
    used = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(used__lte=F("share")), name="quota_not_exceeded"),
            models.UniqueConstraint(
                "programme",
                Coalesce("college", 0, output_field=models.BigIntegerField()),
                name="one_quota_per_college",
            ),
        ]

    def __str__(self) -> str:
        return str(self.programme)


class AwardState(models.TextChoices):
    APPROVED = "approved", pgettext_lazy("award", "Approved")
    REVOKED = "revoked", pgettext_lazy("award", "Revoked")
    PASSED_OVER = "passed_over", _("Passed over")


# Money that has gone out keeps its place even when revoked, so it is never spent or paid again.
HOLDS_A_PLACE = Q(state=AwardState.APPROVED) | Q(payment__isnull=False)


class AwardQuerySet(models.QuerySet["Award"]):
    def approved(self) -> "AwardQuerySet":
        return self.filter(state=AwardState.APPROVED)

    def announced(self) -> "AwardQuerySet":
        """Those that their students may know of. A tier gives away a level, so results come first."""
        known = Q(programme__round__release__isnull=False) | Q(payment__isnull=False)
        return self.filter(known).exclude(state=AwardState.PASSED_OVER)

    def changed(self) -> "AwardQuerySet":
        """The student's level is not the one that was approved, or they left before being paid."""
        number = models.BigIntegerField()
        awards = self.approved().alias(
            then=Coalesce("level", 0, output_field=number),
            now=Coalesce("enrolment__listing__level", 0, output_field=number),
        )
        has_left = Q(enrolment__student__status=Status.LEFT, kept_after_leaving=False, payment=None)
        return awards.filter(Q(by_hand=False) & ~Q(then=F("now")) | has_left)

    def payable(self) -> "AwardQuerySet":
        return self.approved().filter(payment=None).exclude(pk__in=self.changed().values("pk"))


class Award(Payable):
    """What a person decided about one student in one programme."""

    programme = models.ForeignKey(Programme, models.PROTECT, related_name="awards")
    state = models.CharField(max_length=16, choices=AwardState, default=AwardState.APPROVED)
    tier = models.ForeignKey(Tier, models.PROTECT, null=True, related_name="awards")
    # It stays with the college that gave it, even if the student moves.
    quota = models.ForeignKey(Quota, models.PROTECT, null=True, related_name="awards")
    level = models.ForeignKey(Level, models.PROTECT, null=True, related_name="+")
    by_hand = models.BooleanField(default=False)
    kept_after_leaving = models.BooleanField(default=False)
    reason = models.CharField(max_length=500, blank=True)
    revoked_because = models.CharField(max_length=500, blank=True)
    decided_at = models.DateTimeField(auto_now_add=True)

    objects = AwardQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["programme", "enrolment"], condition=HOLDS_A_PLACE, name="one_award_per_programme"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("awards:award", args=[self.pk])
