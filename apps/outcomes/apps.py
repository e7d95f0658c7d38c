from django.apps import AppConfig


class OutcomesConfig(AppConfig):
    name = "apps.outcomes"

    def ready(self) -> None:
        from apps.outcomes.results import tell_if_released
        from apps.review.signals import levels_settled

        levels_settled.connect(tell_if_released)
