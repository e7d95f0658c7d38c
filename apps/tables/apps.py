from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry as jobs


class TablesConfig(AppConfig):
    name = "apps.tables"

    def ready(self) -> None:
        lane = jobs.Lane.IMPORTS
        jobs.register("tables.check", "apps.tables.work.check", title=_("Checking a file"), lane=lane)
        jobs.register("tables.commit", "apps.tables.work.commit", title=_("Importing a file"), lane=lane)
