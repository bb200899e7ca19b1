"""Folds names by the wider rule, spells out the new options, and fills each group's shelf."""

from typing import Any

from django.db import migrations

from scorekeeper.rules import GAMES
from scorekeeper.rules.text import fold, unaccented

NEW_OPTIONS = {"skyjo": {"edition": "classic"}, "scorepad": {"blank": "missing"}}


def refold_players(apps: Any, schema_editor: Any) -> None:
    """Of two who would now be one, the second keeps the old key, and so they stay apart."""
    players = apps.get_model("scorekeeper", "Player").objects
    taken = set(players.values_list("group", "folded"))
    for player in list(players.order_by("id")):
        if (key := (player.group_id, fold(player.name))) not in taken:
            taken.add(key)
            player.folded = fold(player.name)
        player.sort_name = unaccented(player.name)
        player.save(update_fields=["folded", "sort_name"])


def complete_sessions(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("scorekeeper", "Session").objects
    for game, defaults in NEW_OPTIONS.items():
        stored = list(sessions.filter(game=game).only("options"))
        for session in stored:
            session.options |= defaults
            session.kind = GAMES[game].kind(session.options)
        sessions.bulk_update(stored, ["options", "kind"], batch_size=500)


def fill_shelves(apps: Any, schema_editor: Any) -> None:
    """Each game gets the rules that it was last started with, before any change to them."""
    shelf = apps.get_model("scorekeeper", "ShelfGame").objects
    sessions = apps.get_model("scorekeeper", "Session").objects
    started = sessions.filter(imported_by=None, source="", hidden=False, deleted_at=None)
    started = started.exclude(stopped="ended", round_count=0).exclude(kind="scorepad")
    rows = started.order_by("played_at", "id").values_list("group", "kind", "id")
    for id in {(group, kind): id for group, kind, id in rows}.values():
        session = sessions.get(id=id)
        first = session.changes.filter(before__has_key="options").order_by("version").first()
        options = session.options | (first.before["options"] if first else {})
        options |= {"title": session.options["title"]} if "title" in options else {}
        shelf.create(
            group_id=session.group_id,
            kind=session.kind,
            game=session.game,
            options=GAMES[session.game].chosen(options, _first_seats(session, options)),
            started_at=min(session.played_at, session.updated_at),
        )


def _first_seats(session: Any, options: dict[str, Any]) -> int:
    return sum(map(len, options.get("teams") or [])) or int(session.seats.count())


class Migration(migrations.Migration):
    dependencies = [("scorekeeper", "0003_shelf_and_people")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (refold_players, complete_sessions, fill_shelves)
    ]
