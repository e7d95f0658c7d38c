from datetime import timedelta

from django.apps import AppConfig

from apps.jobs import periodic


class PortalConfig(AppConfig):
    name = "apps.portal"

    def ready(self) -> None:
        periodic.register("apps.accounts.mail.send_due", every=timedelta(seconds=10))
        periodic.register("apps.portal.housekeeping.clear_sessions", every=timedelta(hours=1))
        periodic.register("apps.portal.housekeeping.clear_scratch", every=timedelta(hours=1))
