from django.apps import AppConfig
from django.db.models.signals import post_save

from apps.jobs import registry as jobs
from apps.tables import registry as imports


class InsightsConfig(AppConfig):
    name = "apps.insights"

    def ready(self) -> None:
        from apps.insights.forecast import withdrawal
        from apps.insights.models import Topic

        for topic in Topic:
            function = f"apps.insights.{topic}.job.calculate"
            jobs.register(topic.job_kind, function, title=topic.label, lane=jobs.Lane.RUNS)
        imports.register("study-measures", "apps.insights.forecast.importer.MeasuresImporter")
        post_save.connect(withdrawal.on_student_saved, sender="campus.Student")
