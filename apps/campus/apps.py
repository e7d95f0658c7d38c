from django.apps import AppConfig

from apps.tables import registry


class CampusConfig(AppConfig):
    name = "apps.campus"

    def ready(self) -> None:
        registry.register("roster", "apps.campus.imports.roster.RosterImporter")
        registry.register("staff", "apps.campus.imports.staff.StaffImporter")
