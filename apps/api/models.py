from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.tables.models import Import, Stage


class Scope(models.TextChoices):
    READ = "read", _("Read what I can see")
    WRITE = "write", _("Read, and make changes in my name")
    CARDS = "cards", _("Only send card exports, for the card centre")


class TokenQuerySet(models.QuerySet["Token"]):
    def live(self) -> "TokenQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now(), user__is_active=True)


class Token(models.Model):
    """Lets a program act as a member of staff, within a scope. Only its digest is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    scope = models.CharField(max_length=8, choices=Scope)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class PushState(models.TextChoices):
    WORKING = "working"
    IMPORTED = "imported"
    WAITING = "waiting"
    FAILED = "failed"
    REMOVED = "removed"


class Push(models.Model):
    """A card export that arrived with nobody there to confirm it."""

    token = models.ForeignKey(Token, models.CASCADE, related_name="pushes")
    # Empty once the office has discarded the file.
    upload = models.OneToOneField(Import, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Imported, or handed to the office: nothing more happens to it unasked.
    is_settled = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(self.upload or self.pk)

    @property
    def state(self) -> PushState:
        upload = self.upload
        if upload is None or upload.stage == Stage.UNDONE:
            return PushState.REMOVED
        if upload.stage == Stage.DONE:
            return PushState.IMPORTED
        if not self.is_settled:
            return PushState.WORKING
        return PushState.FAILED if upload.job and upload.job.can_retry else PushState.WAITING
