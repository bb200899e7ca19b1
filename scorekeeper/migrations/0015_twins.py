import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0014_drawn_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="announced",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="twin",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="scorekeeper.session",
            ),
        ),
    ]
