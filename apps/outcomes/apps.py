from django.apps import AppConfig


class OutcomesConfig(AppConfig):
    name = "apps.outcomes"

    def ready(self) -> None:
        from apps.committee.signals import levels_imported
        from apps.outcomes.results import on_levels_imported, tell_if_released
        from apps.review.signals import levels_settled

        levels_settled.connect(tell_if_released)
        levels_imported.connect(on_levels_imported)
