from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0006_arrivals_and_winners"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="session",
            name="session_counted",
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(
                    ("counts", True),
                    ("deleted_at", None),
                    ("hidden", False),
                    ("status", "finished"),
                ),
                fields=["group", "status", "kind", "variant", "played_at", "id"],
                name="session_counted",
            ),
        ),
    ]
