from importlib import import_module

from django.apps import AppConfig

from apps.tables import registry


class QuestionnairesConfig(AppConfig):
    name = "apps.questionnaires"

    def import_models(self) -> None:
        super().import_models()
        import_module("apps.questionnaires.office.models")

    def ready(self) -> None:
        from apps.questionnaires.office.withdrawal import forget_replaced
        from apps.questionnaires.signals import application_withdrawn

        registry.register("answers", "apps.questionnaires.office.imports.answers.AnswersImporter")
        registry.register("special-groups", "apps.questionnaires.office.imports.agency.AgencyImporter")
        application_withdrawn.connect(forget_replaced)
