from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class College(models.Model):
    name = models.CharField(pgettext_lazy("thing", "Name"), max_length=100, unique=True)
    # Everyone here sees the whole college, whether college staff or a counsellor whom the office chose.
    staff = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="colleges", blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class SchoolClass(models.Model):
    college = models.ForeignKey(
        College, models.PROTECT, null=True, blank=True, related_name="classes", verbose_name=_("College")
    )
    name = models.CharField(pgettext_lazy("thing", "Name"), max_length=100)
    counsellors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="classes", blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["college", "name"],
                name="class_name_per_college",
                violation_error_message=_("There is already a class with this name."),
            ),
            models.UniqueConstraint(
                fields=["name"],
                condition=models.Q(college=None),
                name="class_name_without_college",
                violation_error_message=_("There is already a class with this name."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def search(text: str) -> models.Q:
        return models.Q(name__icontains=text) | models.Q(college__name__icontains=text)
