from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Role, User
from apps.campus.models.rounds import Round
from apps.campus.models.units import College, SchoolClass


class Status(models.TextChoices):
    ENROLLED = "enrolled", _("Enrolled")
    LEFT = "left", _("Left")


class Sex(models.TextChoices):
    FEMALE = "female", _("Female")
    MALE = "male", _("Male")


class Placement(models.Model):
    """Where a student stands: today on `Student`, and during one round on `Enrolment`."""

    college = models.ForeignKey(College, models.PROTECT, null=True, blank=True, verbose_name=_("College"))
    school_class = models.ForeignKey(
        SchoolClass, models.PROTECT, null=True, blank=True, verbose_name=_("Class")
    )
    major = models.CharField(_("Major"), max_length=100, blank=True)
    entry_year = models.PositiveSmallIntegerField(_("Year of entry"), null=True, blank=True)
    status = models.CharField(_("Status"), max_length=16, choices=Status, default=Status.ENROLLED)

    FIELDS = ("college_id", "school_class_id", "major", "entry_year", "status")

    class Meta:
        abstract = True

    @property
    def placement(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in self.FIELDS}

    @property
    def has_left(self) -> bool:
        return self.status == Status.LEFT


class Student(Placement):
    """A row of the current roster. Leavers stay, with their history."""

    number = models.CharField(_("Student number"), max_length=64, unique=True)
    name = models.CharField(_("Name"), max_length=100, blank=True)
    sex = models.CharField(_("Sex"), max_length=8, choices=Sex, blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    national_id_digest = models.CharField(max_length=64, blank=True, editable=False)
    declined_cards = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name or self.number

    def get_absolute_url(self) -> str:
        return reverse("campus:student", args=[self.pk])


class EnrolmentQuerySet(models.QuerySet["Enrolment"]):
    def visible_to(self, user: User | AnonymousUser) -> "EnrolmentQuerySet":
        """The one place that decides whose records a user may see. By default, nobody's."""
        if not (isinstance(user, User) and user.is_active):
            return self.none()
        match user.role:
            case Role.OFFICE:
                return self.all()
            case Role.COLLEGE:
                return self.filter(college__in=user.colleges.all())
            case Role.COUNSELLOR:
                # Each half of a union has its index, where an OR would read every student.
                in_class = Enrolment.objects.filter(school_class__counsellors=user).values("pk")
                in_college = Enrolment.objects.filter(college__staff=user).values("pk")
                return self.filter(pk__in=in_class.union(in_college, all=True))
            case Role.STUDENT:
                return self.filter(student__user=user)
        return self.none()

    def current(self) -> "EnrolmentQuerySet":
        return self.filter(status=Status.ENROLLED)

    def matching(self, text: str) -> "EnrolmentQuerySet":
        return self.filter(student_search(text, "student__"))


def student_search(text: str, prefix: str = "") -> models.Q:
    return models.Q((f"{prefix}number__icontains", text)) | models.Q((f"{prefix}name__icontains", text))


class Enrolment(Placement):
    """A student in one round. Scoping, results and cases all hang on this."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="enrolments")
    student = models.ForeignKey(Student, models.CASCADE, related_name="enrolments")

    objects = EnrolmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "student"], name="one_enrolment_per_round")]
        indexes = [
            models.Index(fields=["round", field], name=f"enrolment_by_{field}")
            for field in ("status", "college", "school_class")
        ]

    def __str__(self) -> str:
        return str(self.student)
