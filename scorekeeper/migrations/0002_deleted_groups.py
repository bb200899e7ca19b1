import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelManagers(
            name="group",
            managers=[
                ("with_deleted", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name="group",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="group",
            name="deleted_by",
            field=models.CharField(blank=True, max_length=64),
        ),
    ]
