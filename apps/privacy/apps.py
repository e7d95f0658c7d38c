from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from apps.jobs import periodic, registry


class PrivacyConfig(AppConfig):
    name = "apps.privacy"

    def ready(self) -> None:
        registry.register(
            "erasure",
            "apps.privacy.erasure.services.erasure_job",
            title=_("Erasing a student"),
            lane=registry.Lane.IMPORTS,
        )
        periodic.register("apps.privacy.retention.purge_due", every=timedelta(hours=1))
        periodic.register("apps.privacy.orphans.sweep", every=timedelta(hours=1))
        periodic.register("apps.privacy.compaction.compact_if_owed", every=timedelta(minutes=5))
