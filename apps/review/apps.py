from django.apps import AppConfig
from django.db.models.signals import post_save


class ReviewConfig(AppConfig):
    name = "apps.review"

    def ready(self) -> None:
        from apps.campus.signals import round_created
        from apps.questionnaires.signals import applications_imported
        from apps.review.stages import on_round_created
        from apps.review.telling import on_application_saved, on_applications_imported

        round_created.connect(on_round_created)
        applications_imported.connect(on_applications_imported)
        post_save.connect(on_application_saved, sender="questionnaires.Application")
