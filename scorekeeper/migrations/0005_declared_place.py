from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scorekeeper", "0004_fill_shelf_and_names")]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="declared_place",
            field=models.PositiveSmallIntegerField(null=True),
        ),
    ]
