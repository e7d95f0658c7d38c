from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "apps.review"

    def ready(self) -> None:
        from apps.campus.signals import round_created
        from apps.review.stages import on_round_created

        round_created.connect(on_round_created)
