from importlib import import_module

from django.apps import AppConfig


class QuestionnairesConfig(AppConfig):
    name = "apps.questionnaires"

    def import_models(self) -> None:
        super().import_models()
        import_module("apps.questionnaires.office.models")

    def ready(self) -> None:
        from apps.questionnaires import office

        office.register()
