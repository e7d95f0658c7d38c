from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry


class State(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", pgettext_lazy("job", "Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")
    INTERRUPTED = "interrupted", _("Interrupted")


ACTIVE = (State.QUEUED, State.RUNNING)
RETRYABLE = (State.FAILED, State.CANCELLED, State.INTERRUPTED)


class Job(models.Model):
    """One piece of background work. This row is the truth; a broker's message only points to it."""

    kind = models.CharField(max_length=64)
    arguments = models.JSONField(default=dict)
    # Jobs that share a key are never active together.
    key = models.CharField(max_length=100, blank=True, db_index=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    language = models.CharField(max_length=16)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    claim = models.UUIDField(null=True)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # When the job was last sent to a worker or, once running, last heard from.
    touched_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(state__in=ACTIVE) & ~models.Q(key=""),
                name="one_active_job_per_key",
            )
        ]

    def __str__(self) -> str:
        return str(registry.kind(self.kind).title)

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.state in RETRYABLE

    @property
    def percent(self) -> int:
        return int(100 * self.progress)

    @property
    def poll_milliseconds(self) -> int:
        """How soon a page asks again. Most jobs end within moments, and nobody should wait on after that."""
        return 200 if timezone.now() - self.created_at < timedelta(seconds=5) else 1000

    @property
    def step_label(self) -> str:
        return gettext(self.step) if self.step else ""
