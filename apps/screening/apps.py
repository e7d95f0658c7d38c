from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry


class ScreeningConfig(AppConfig):
    name = "apps.screening"

    def ready(self) -> None:
        from apps.committee.signals import levels_imported
        from apps.questionnaires.signals import application_withdrawn
        from apps.screening import applicants, withdrawal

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
        # Ahead of review's receiver, which tells staff of the case only if it waits.
        post_save.connect(applicants.on_application_saved, sender="questionnaires.Application")
        levels_imported.connect(applicants.on_levels_imported)
