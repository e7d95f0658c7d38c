from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry


class ScreeningConfig(AppConfig):
    name = "apps.screening"

    def ready(self) -> None:
        from apps.questionnaires.signals import application_withdrawn
        from apps.screening import withdrawal

        registry.register(
            "screen", "apps.screening.job.screen_round", title=_("Screening"), lane=registry.Lane.RUNS
        )
        registry.register(
            "study",
            "apps.screening.study.study_run",
            title=_("The papers' comparisons"),
            lane=registry.Lane.RUNS,
        )
        post_save.connect(withdrawal.on_student_saved, sender="campus.Student")
        application_withdrawn.connect(withdrawal.on_application_withdrawn)
