from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0005_declared_place"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="arrived_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("won", True)),
                fields=["session", "player", "won"],
                name="seat_winners",
            ),
        ),
    ]
