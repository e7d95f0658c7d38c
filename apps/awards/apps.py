from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from apps.cards import credits
from apps.jobs import registry


class AwardsConfig(AppConfig):
    name = "apps.awards"

    def ready(self) -> None:
        from apps.awards.subsidy import places
        from apps.awards.telling import on_release_saved

        registry.register(
            "subsidy",
            "apps.awards.subsidy.job.work_out_month",
            title=_("Meal subsidy"),
            lane=registry.Lane.RUNS,
        )
        post_save.connect(places.on_student_saved, sender="campus.Student")
        post_save.connect(on_release_saved, sender="outcomes.Release")
        credits.register(places.paid_credits)
