from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0013_replaced_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="group",
            name="evenings_by",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="session",
            name="table_number",
            field=models.PositiveSmallIntegerField(null=True),
        ),
    ]
