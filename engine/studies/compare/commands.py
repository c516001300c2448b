"""The `play` command that shows a compared game again, where there is one that will run."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pauchok.engine.game.variants import Game
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.stored_games import rebuilt_player
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, SeriesKey

PlayCommand = Callable[[Game, Mapping[str, Any]], str | None]  # from a game's row


def _command(deal: str, game: Game, flags: Sequence[str]) -> str:
    words, key = f"{game.flags} {shlex.join(flags)}", shlex.quote(deal)
    return (
        f"pauchok play {words} -- {key}" if deal.startswith("-") else f"pauchok play {key} {words}"
    )


def commands_for_played(plan: Plan, requests: Sequence[Request[Play]]) -> PlayCommand:
    specs = {task.player.name: task.player.spec for task, _ in requests}
    flags = ["--seed", str(plan.seed)] if plan.seed else []
    flags += [word for path in plan.deals_from for word in ("--deals-from", str(path))]
    flags += ["--encoding", plan.encoding] if plan.encoding else []

    def command(game: Game, row: Mapping[str, Any]) -> str | None:
        if not all(path.is_file() for path in plan.deals_from):  # a pipe cannot be read again
            return None
        deal = row["deal"] if pd.isna(row["label"]) else row["label"]
        return _command(str(deal), game, ["--player", specs[row["player"]], *flags])

    return command


def commands_for_stored(folders: Sequence[str]) -> PlayCommand:
    manifests = {str(Path(folder)): Stored(folder).manifest for folder in folders}

    def command(game: Game, row: Mapping[str, Any]) -> str | None:
        manifest = manifests[row["folder"]]
        entry = manifest.entries[SeriesKey(GAMES.name, game.id, row["player"])]
        if rebuilt_player(entry.series) is None:
            return None
        deal = row["stored_label"]
        if pd.isna(deal):  # `play` would take a listed deal with this number for its id first
            is_an_id = any(str(row["deal"]) in each.labels for each in manifest.lists)
            deal = "#" * is_an_id + str(row["deal"])
        return _command(deal, game, ["--player", row["player"], "--from", row["folder"]])

    return command
