from django.apps import AppConfig

from apps.tables import registry


class GradesConfig(AppConfig):
    name = "apps.grades"

    def ready(self) -> None:
        registry.register("grades", "apps.grades.importer.GradesImporter")
