from typing import Any, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    OFFICE = "office", _("Office admin")
    COLLEGE = "college", _("College staff")
    COUNSELLOR = "counsellor", _("Counsellor")
    STUDENT = "student", _("Student")


STAFF = (Role.OFFICE, Role.COLLEGE, Role.COUNSELLOR)


class UserManager(BaseUserManager["User"]):
    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        """Lets whoever runs the server make an office admin with Django's `createsuperuser`."""
        user = self.model(username=username, role=Role.OFFICE, **fields)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    username = models.CharField(_("Username"), max_length=64, unique=True)
    name = models.CharField(_("Name"), max_length=100, blank=True)
    email = models.EmailField(_("Email address"), blank=True)
    role = models.CharField(_("Role"), max_length=16, choices=Role)
    is_active = models.BooleanField(_("May sign in"), default=True)
    # Someone else has seen this password, so it is good only for choosing another.
    password_is_temporary = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        indexes = [models.Index(fields=["role"], name="user_by_role")]
        ordering = ["username"]

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def operator(cls) -> Self:
        """Whoever runs a command on the server: an office admin with no account.

        Its `pk` is None, so store it as `actor_id=actor.pk`; an empty actor always means the command line.
        """
        return cls(role=Role.OFFICE, name=gettext("Command line"))

    @property
    def is_office(self) -> bool:
        return self.role == Role.OFFICE

    @property
    def is_student(self) -> bool:
        return self.role == Role.STUDENT


class AuditEntry(models.Model):
    """Who did what to which record. Holds IDs and counts, never names, answers or reasons."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=100, db_index=True)
    subject_type = models.CharField(max_length=64, blank=True)
    subject_id = models.CharField(max_length=64, blank=True)
    detail = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["subject_type", "subject_id"], name="audit_subject")]

    def __str__(self) -> str:
        return f"{self.action} {self.subject_type} {self.subject_id}"

    @property
    def action_label(self) -> str:
        return gettext(self.action)


class Notification(models.Model):
    """A fixed sentence and a link. What it is about stays behind the link, where permission is checked."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notifications")
    message = models.CharField(max_length=200)
    href = models.CharField(max_length=200)
    at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)
    # When to try the email next. Empty if none is owed.
    mail_due = models.DateTimeField(null=True, db_index=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["user", "message", "href"], condition=models.Q(read_at=None), name="no_unread_twin"
            )
        ]

    def __str__(self) -> str:
        return gettext(self.message)
