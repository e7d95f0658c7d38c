import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


def copy_from_results(apps: Apps, _schema_editor: object) -> None:
    own = apps.get_model("screening", "Result").objects.filter(pk=models.OuterRef("result"))
    copied = {name: models.Subquery(own.values(name)) for name in ("run", "enrolment", "listed_rank")}
    apps.get_model("screening", "RaisedFlag").objects.update(**copied)


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0005_page_indexes"),
        ("screening", "0003_page_indexes"),
    ]

    operations = [
        migrations.AddField(
            "raisedflag",
            "run",
            models.ForeignKey("screening.run", CASCADE, related_name="flags", db_index=False, null=True),
        ),
        migrations.AddField(
            "raisedflag",
            "enrolment",
            models.ForeignKey("campus.enrolment", CASCADE, related_name="+", null=True),
        ),
        migrations.AddField("raisedflag", "listed_rank", models.PositiveSmallIntegerField(null=True)),
        migrations.RunPython(copy_from_results, migrations.RunPython.noop),
    ]
