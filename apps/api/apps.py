from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_delete, post_save

from apps.jobs import periodic


class ApiConfig(AppConfig):
    name = "apps.api"

    def ready(self) -> None:
        from apps.api.tokens import on_sign_on_stopped, on_user_saved

        post_save.connect(on_user_saved, sender=settings.AUTH_USER_MODEL)
        post_delete.connect(on_sign_on_stopped, sender="signon.CampusSignOn")
        periodic.register("apps.api.pushes.advance", every=timedelta(seconds=periodic.TICK_SECONDS))
