from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        migrations.AddIndex(
            "decision", models.Index(fields=["enrolment", "version", "outcome"], name="decision_by_case")
        ),
    ]
