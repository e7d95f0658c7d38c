from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_notifications")]

    operations = [migrations.AddIndex("user", models.Index(fields=["role"], name="user_by_role"))]
