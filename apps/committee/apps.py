from django.apps import AppConfig

from apps.tables import registry


class CommitteeConfig(AppConfig):
    name = "apps.committee"

    def ready(self) -> None:
        registry.register("committee", "apps.committee.importer.CommitteeImporter")
