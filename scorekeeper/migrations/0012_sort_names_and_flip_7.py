from typing import Any

from django.db import migrations

from scorekeeper.rules.text import unaccented


def sort_names(apps: Any, schema_editor: Any) -> None:
    """Letters with a stroke, such as Ł and Ø, came after Z."""
    for player in apps.get_model("scorekeeper", "Player").objects.all():
        if player.sort_name != unaccented(player.name):
            player.sort_name = unaccented(player.name)
            player.save(update_fields=["sort_name"])


def play_off_ties(apps: Any, schema_editor: Any) -> None:
    """The next game of Flip 7 starts by its own rule. Those that were played keep their winners."""
    for row in apps.get_model("scorekeeper", "ShelfGame").objects.filter(kind="scorepad:flip 7"):
        row.options.setdefault("ties", "extra_round")
        row.save(update_fields=["options"])


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0011_moving_and_retired_keys"),
    ]

    operations = [
        migrations.RunPython(sort_names, migrations.RunPython.noop),
        migrations.RunPython(play_off_ties, migrations.RunPython.noop),
    ]
