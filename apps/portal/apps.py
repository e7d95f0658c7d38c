from datetime import timedelta
from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from apps.jobs import periodic


class PortalConfig(AppConfig):
    name = "apps.portal"

    def ready(self) -> None:
        connection_created.connect(_without_jit)
        periodic.register("apps.accounts.mail.send_due", every=timedelta(seconds=10))
        periodic.register("apps.portal.housekeeping.clear_sessions", every=timedelta(hours=1))
        periodic.register("apps.portal.housekeeping.clear_scratch", every=timedelta(hours=1))


def _without_jit(connection: Any, **_signal: Any) -> None:
    """On a large campus, PostgreSQL would spend longer compiling a queue's query than running it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
