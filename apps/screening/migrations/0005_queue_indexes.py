import django.db.models.deletion
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    """Apart from the copying before it, since PostgreSQL cannot alter a table that has checks pending."""

    dependencies = [("screening", "0004_flags_by_run")]

    operations = [
        migrations.AlterField(
            "raisedflag",
            "run",
            models.ForeignKey("screening.run", CASCADE, related_name="flags", db_index=False),
        ),
        migrations.AlterField(
            "raisedflag", "enrolment", models.ForeignKey("campus.enrolment", CASCADE, related_name="+")
        ),
        migrations.AlterField("raisedflag", "listed_rank", models.PositiveSmallIntegerField()),
        migrations.AddIndex(
            "raisedflag", models.Index(fields=["run", "enrolment", "flag", "listed_rank"], name="flag_by_run")
        ),
        migrations.AddIndex(
            "result",
            models.Index(
                fields=["run", "enrolment", "pool", "rank", "suggested_rank"], name="result_for_queues"
            ),
        ),
    ]
