from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("screening", "0005_queue_indexes")]

    operations = [
        migrations.RemoveIndex("result", "result_by_rank"),
        migrations.AddIndex(
            "result", models.Index(fields=["run", "pool", "rank", "enrolment"], name="result_in_order")
        ),
    ]
