from collections import defaultdict
from typing import Any

from django.db import migrations

BATCH = 500


def fill_line_ups(apps: Any, schema_editor: Any) -> None:
    seated, games = defaultdict(list), defaultdict(list)
    seats = apps.get_model("scorekeeper", "Seat").objects.values_list("session", "player")
    for session, player in seats.iterator():
        seated[session].append(player)
    for session, players in seated.items():
        if all(players):
            games[",".join(sorted(players))].append(session)
    sessions = apps.get_model("scorekeeper", "Session").objects
    for line_up, ids in games.items():
        for start in range(0, len(ids), BATCH):
            sessions.filter(id__in=ids[start : start + BATCH]).update(line_up=line_up)


class Migration(migrations.Migration):
    dependencies = [
        ("scorekeeper", "0008_running_score"),
    ]

    operations = [
        migrations.RunPython(fill_line_ups, migrations.RunPython.noop),
    ]
