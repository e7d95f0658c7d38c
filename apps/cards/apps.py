from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext_lazy as _

from apps.jobs import registry as jobs
from apps.tables import registry as tables


class CardsConfig(AppConfig):
    name = "apps.cards"

    def ready(self) -> None:
        from apps.cards import stretches

        post_delete.connect(stretches.tidy_on_commit, sender="cards.CardFile")
        post_save.connect(stretches.on_student_saved, sender="campus.Student")
        tables.register("card-numbers", "apps.cards.numbers.CardNumberImporter")
        tables.register("cards", "apps.cards.importer.CardImporter")
        title = _("Working out what merchants sell")
        jobs.register("cards.survey", "apps.cards.survey.survey_job", title=title, lane=jobs.Lane.IMPORTS)
