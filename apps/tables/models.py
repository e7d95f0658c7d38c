from functools import cached_property
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from apps.jobs.models import Job
from apps.tables import registry
from apps.tables.importer import Importer
from apps.tables.phrases import in_own_language
from apps.tables.report import Report


class Stage(models.TextChoices):
    DRAFT = "draft", _("Not imported yet")
    DONE = "done", _("Imported")
    UNDONE = "undone", _("Undone")


class Import(models.Model):
    """One file on its way in, and afterwards the record of it."""

    kind = models.CharField(max_length=32)
    file_name = models.CharField(max_length=255)
    # An upload's is within the data folder, and is deleted once imported. A command's is absolute.
    source = models.TextField()
    round_name = models.CharField(max_length=50, blank=True)
    # Nobody, for a command.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.DRAFT)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    answers = models.JSONField(default=dict)
    findings = models.JSONField(default=dict)
    # The file, line and reason of each row left out.
    left_out = models.JSONField(default=list)
    # The headings chosen by hand for each layout, by its signature: the next such file gets them too.
    layouts = models.JSONField(default=dict)
    receipt = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    committed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("tables:detail", args=[self.pk])

    @cached_property
    def importer(self) -> Importer[Any]:
        return registry.importer(self.kind)

    @property
    def report(self) -> Report:
        return Report.from_json(self.findings)

    @property
    def rows_left_out(self) -> list[tuple[str, int, str]]:
        return [(file, line, in_own_language(reason)) for file, line, reason in self.left_out]

    @property
    def path(self) -> Path:
        return Path(settings.DATA_DIR, self.source)

    def remove_upload(self) -> None:
        if not Path(self.source).is_absolute():
            self.path.unlink(missing_ok=True)
