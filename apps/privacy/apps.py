from datetime import timedelta

from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from apps.jobs import periodic, registry


class PrivacyConfig(AppConfig):
    name = "apps.privacy"

    def ready(self) -> None:
        from apps.privacy.erasure import refusals

        post_save.connect(refusals.on_student_saved, sender="campus.Student")
        post_save.connect(refusals.on_import_saved, sender="tables.Import")
        registry.register(
            "erasure",
            "apps.privacy.erasure.services.erasure_job",
            title=_("Erasing a student"),
            lane=registry.Lane.IMPORTS,
        )
        periodic.register("apps.privacy.retention.purge_due", every=timedelta(hours=1))
        periodic.register("apps.privacy.orphans.sweep", every=timedelta(hours=1))
        periodic.register("apps.privacy.compaction.compact_if_owed", every=timedelta(minutes=5))
        periodic.register("apps.privacy.pairing.confirm", every=timedelta(minutes=1))
