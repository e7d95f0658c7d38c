from django.db import models

from apps.campus.models.students import Student


class ActivationCode(models.Model):
    """A student's one-time way to choose a password. Only a keyed digest is kept."""

    student = models.OneToOneField(Student, models.CASCADE, related_name="activation_code")
    digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.student_id)
