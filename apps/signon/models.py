from django.conf import settings
from django.db import models


class CampusSignOn(models.Model):
    """The office's word that the campus account with this username is this member of staff."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="campus_sign_on")

    def __str__(self) -> str:
        return str(self.user_id)
