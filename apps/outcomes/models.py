from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.campus.models import Enrolment, Round

ANSWER_DAYS = 10


class Release(models.Model):
    """Exists once students may see their own results in a round."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="release")
    at = models.DateTimeField(auto_now_add=True)
    answer_days = models.PositiveSmallIntegerField(default=ANSWER_DAYS)

    def __str__(self) -> str:
        return str(self.round)


class Circle(models.TextChoices):
    CLASS = "class", _("The student's class")
    COLLEGE = "college", _("The student's college")
    UNIVERSITY = "university", _("The whole university")


class Detail(models.TextChoices):
    """All that a notice may show beside a name (教财厅函〔2017〕28号). Values are lookups on Enrolment."""

    COLLEGE = "college__name", _("College")
    YEAR = "entry_year", _("Year of entry")
    MAJOR = "major", _("Major")
    CLASS = "school_class__name", _("Class")
    LEVEL = "listing__level", _("Level")


class NoticeQuerySet(models.QuerySet["Notice"]):
    def up(self) -> "NoticeQuerySet":
        """Every reader asks this, so a notice comes down with no job to take it down."""
        return self.filter(ends_at__gt=timezone.now(), round__closed_at=None)


class Notice(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="notices")
    circle = models.CharField(max_length=16, choices=Circle)
    details = models.JSONField(default=list)
    # Fixed when it is posted, so that everyone on it is there for the whole period.
    named = models.ManyToManyField(Enrolment, related_name="notices")
    posted_at = models.DateTimeField(auto_now_add=True)
    ends_at = models.DateTimeField()

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(self.round)

    def get_absolute_url(self) -> str:
        return reverse("outcomes:notice", args=[self.pk])


class Kind(models.TextChoices):
    APPEAL = "appeal", _("Appeal")
    CHANGE = "change", _("Change of circumstances")
    OBJECTION = "objection", _("Objection to a notice")


class Verdict(models.TextChoices):
    STANDS = "stands", _("No change")
    CHANGED = "changed", _("The level is changed")
    REOPENED = "reopened", _("The case is reviewed again")


class Appeal(models.Model):
    """A request to look at a case again: from its student, or from a reader of the notice."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="appeals")
    kind = models.CharField(max_length=16, choices=Kind)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="appeals")
    text = models.TextField()
    made_at = models.DateTimeField(auto_now_add=True)
    due_on = models.DateField()
    # Whose decision it questions. They may not answer it, whoever decides the case afterwards.
    decider = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    verdict = models.CharField(max_length=16, choices=Verdict, blank=True)
    answer = models.TextField(blank=True)
    answerer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["enrolment", "kind", "author"], condition=models.Q(verdict=""), name="one_open_appeal"
            )
        ]

    def __str__(self) -> str:
        return str(self.enrolment)

    def get_absolute_url(self) -> str:
        return reverse("outcomes:appeal", args=[self.pk])

    @property
    def is_objection(self) -> bool:
        return self.kind == Kind.OBJECTION

    @property
    def is_overdue(self) -> bool:
        return not self.verdict and self.due_on < timezone.localdate()


class Template(models.Model):
    """Someone else's workbook, emptied of students, and what goes in each of its columns."""

    name = models.CharField(pgettext_lazy("thing", "Name"), max_length=100)
    workbook = models.BinaryField()
    sheet = models.CharField(max_length=100)
    first_row = models.PositiveIntegerField()
    # Where the lines under the table begin, if it has any.
    footer_row = models.PositiveIntegerField(null=True)
    # Of its headings. Values are written in it, whatever language the person exporting reads.
    language = models.CharField(max_length=10)

    MOST_BYTES = 2 * 1024**2

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class TemplateColumn(models.Model):
    template = models.ForeignKey(Template, models.CASCADE, related_name="columns")
    position = models.PositiveSmallIntegerField()  # From 1.
    heading = models.TextField()
    source = models.TextField(blank=True)
    # From a value to the template's word for it. The empty value stands for an empty cell.
    translations = models.JSONField(default=dict, blank=True)
    longest = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.heading
