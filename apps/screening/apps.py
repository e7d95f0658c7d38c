from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry


class ScreeningConfig(AppConfig):
    name = "apps.screening"

    def ready(self) -> None:
        from apps.screening.consent import erase_on_withdrawal

        registry.register(
            "screen", "apps.screening.job.screen_round", title=_("Screening"), lane=registry.Lane.RUNS
        )
        post_save.connect(erase_on_withdrawal, sender="campus.Student")
