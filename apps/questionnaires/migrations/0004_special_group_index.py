from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0003_page_indexes")]

    operations = [
        migrations.AddIndex(
            "application",
            models.Index(
                fields=["version", "status", "enrolment"],
                condition=models.Q(answers__has_key="special_groups"),
                name="application_special_group",
            ),
        ),
    ]
