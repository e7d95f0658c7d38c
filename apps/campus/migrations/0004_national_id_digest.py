from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0003_round_dates"),
    ]

    operations = [
        migrations.AddField(
            model_name="student",
            name="national_id_digest",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
    ]
