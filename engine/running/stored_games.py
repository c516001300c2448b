"""All that it takes to play one stored row again."""

from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.decks import decks_of, opening_position
from pauchok.engine.game.position import Position, numbered_position
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.specs import AnyPlayer, parse_player
from pauchok.engine.running.frames import game_in
from pauchok.engine.running.tasks import GAMES
from pauchok.engine.storage.manifest import Manifest, check_same
from pauchok.engine.storage.parts import Part, list_parts


class Row(NamedTuple):
    position: Position
    key: str
    player: AnyPlayer
    seed: int


def _stored_player(manifest: Manifest, name: str, folder: Path) -> AnyPlayer:
    """A manifest is data, so a Python player is loaded only from a file that the user names."""
    stored = name in manifest.players and manifest.players[name]["kind"] != "python"
    if stored:
        known: dict[str, Any] = manifest.players[name]
        settings = known["options"], known.get("weights", {}), known.get("inherit", True)
        player: AnyPlayer = CompiledPlayer(name, known["kind"], *settings)
    elif ".py" in name.lower() or ".toml" in name.lower() or name in manifest.players:
        player = parse_player(name)
    else:
        raise unknown_name("stored player", name, manifest.players)
    if player.name not in manifest.players:
        raise unknown_name("stored player", player.name, manifest.players)
    what = f"since {folder} was made, player {player.name}"
    advice = "Its games cannot be shown again."
    check_same(what, manifest.players[player.name], player.definition(), advice)
    return player


def _stored_game(games: list[Game], choice: GameChoice) -> Game:
    chosen = [game for game in games if choice.allows(game)]
    game = chosen[0] if len(chosen) == 1 else choice.one_game()
    if game not in games:
        raise InputError(
            f"that player's stored games are {'; '.join(g.flags for g in games)}. Name one."
        )
    return game


def _position(game: Game, parts: list[Part], key: str) -> tuple[Position, str] | None:
    for part in parts:
        if part.numbers is None and (table := part.read()):
            for cards in table.filter(pc.equal(table["label"], key))["cards"].to_pylist():
                return opening_position(game, decks_of([cards])[0]), key
    digits = key.removeprefix("#")
    number = int(digits) if digits.isdecimal() and len(digits) < 30 else 0
    if any(number in (part.numbers or ()) for part in parts):
        return numbered_position(game, number), str(number)
    return None


def find_row(path: str, key: str, choice: GameChoice, players: tuple[str, ...]) -> Row:
    folder = Path(path)
    manifest = Manifest.read(folder)
    names = players or tuple(manifest.players)
    if len(names) != 1:
        raise InputError(
            "name one stored player with --player: "
            f"{', '.join(manifest.players) or 'there are none'}."
        )
    player = _stored_player(manifest, names[0], folder)
    series = {
        game_in(each.columns): name
        for name, each in manifest.series.items()
        if each.kind == GAMES and each.columns["player"] == player.name
    }
    game = _stored_game(list(series), choice)
    found = _position(game, list_parts(folder).get(series[game], []), key)
    if found is None:
        raise InputError(
            f"{folder} has no deal {quote(key)} by {player.name} in {game.title}. Check the deal."
        )
    return Row(*found, player, manifest.seed or 0)
