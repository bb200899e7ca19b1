import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0007_counted_by_status"),
    ]

    operations = [
        migrations.CreateModel(
            name="OpeningBalance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=150)),
                ("line_up", models.CharField(max_length=264)),
                ("game", models.CharField(max_length=20)),
                ("options", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="OpeningWins",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("count", models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="session",
            name="line_up",
            field=models.CharField(default="", max_length=264),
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
                fields=["group", "status", "line_up", "kind", "played_at", "id"],
                name="session_by_line_up",
            ),
        ),
        migrations.AddField(
            model_name="openingbalance",
            name="group",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="balances",
                to="scorekeeper.group",
            ),
        ),
        migrations.AddField(
            model_name="openingbalance",
            name="imported_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="balances",
                to="scorekeeper.import",
            ),
        ),
        migrations.AddField(
            model_name="openingwins",
            name="balance",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="wins",
                to="scorekeeper.openingbalance",
            ),
        ),
        migrations.AddField(
            model_name="openingwins",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="opening_wins",
                to="scorekeeper.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="openingbalance",
            constraint=models.UniqueConstraint(
                fields=("group", "kind", "line_up"), name="balance_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="openingwins",
            constraint=models.UniqueConstraint(
                fields=("balance", "player"), name="opening_wins_once"
            ),
        ),
    ]
