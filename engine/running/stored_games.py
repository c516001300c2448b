"""All that it takes to play one stored row again."""

from typing import NamedTuple

import pyarrow.compute as pc

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.decks import decks_of, opening_position
from pauchok.engine.game.position import Position, numbered_position
from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.players.compiled import CompiledPlayer, has_own_files, is_rebuildable
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.specs import AnyPlayer, names_a_file, parse_player
from pauchok.engine.storage.changes import check_same
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES


class StoredGame(NamedTuple):
    position: Position
    key: str
    player: AnyPlayer
    seed: int


def _player_for(spec: str, records: dict[str, PlayerRecord]) -> AnyPlayer:
    """A manifest is data, so Python code is loaded only from what the user names."""
    if spec in records and is_rebuildable(records[spec]):
        return CompiledPlayer.from_record(records[spec])
    if spec in records and records[spec].kind == PERSON:
        raise InputError(
            f"{spec} is a person, whose games cannot be played again. To see one, give its deal "
            "and the log to `review N --games FILE`."
        )
    leads_to_its_files = names_a_file(spec) or "network=" in spec
    if spec in records and has_own_files(records[spec]) and not leads_to_its_files:
        raise InputError(
            f"{spec} has features or a network of your own, which stored results do not hold. "
            "Give its TOML file, or its name with its options, to --player."
        )
    player = parse_player(spec) if spec in records or leads_to_its_files else None
    if player is None or player.name not in records:
        raise unknown_name("stored player", player.name if player else spec, records)
    return player


def _entry_for(entries: list[Entry], choice: GameChoice) -> Entry:
    by_game = {entry.series.game: entry for entry in entries}
    chosen = [game for game in by_game if choice.allows(game)]
    game = chosen[0] if len(chosen) == 1 else choice.one_game()
    if game not in by_game:
        flags = "; ".join(game.flags for game in by_game)
        raise InputError(f"that player's stored games are {flags}. Name one.")
    return by_game[game]


def _opening(stored: Stored, entry: Entry, key: str) -> tuple[Position, str] | None:
    """A deal with this id comes before the deal with this number."""
    game, digits = entry.series.game, key.removeprefix("#")
    number = int(digits) if digits.isdecimal() and len(digits) < 30 else 0
    numbered = None
    for rows in stored.rows_of(entry, GAMES):
        if labelled := rows.filter(pc.equal(rows["label"], key)):
            return opening_position(game, decks_of(labelled["cards"].to_pylist())[0]), key
        if number in rows["deal"].drop_null().to_numpy():
            numbered = numbered_position(game, number), str(number)
    return numbered


def find_game(folder: str, key: str, choice: GameChoice, specs: tuple[str, ...]) -> StoredGame:
    stored = Stored(folder)
    played = [e for e in stored.manifest.entries.values() if e.series.table == GAMES.name]
    records = {record.name: record for entry in played if (record := entry.series.player)}
    if len(specs or records) != 1:
        names = ", ".join(records) or "there are none"
        raise InputError(f"name one stored player with --player: {names}.")
    player = _player_for(next(iter(specs or records)), records)
    entry = _entry_for([e for e in played if e.series.key.player == player.name], choice)
    game, then, now = entry.series.game, entry.series.player, player.record(entry.series.game)
    assert then
    then = then.completed_by(now)
    what = f"since {folder} was made, player {player.name}"
    advice = "Its games cannot be shown again."
    check_same(what, {**then.choices, **then.build}, {**now.choices, **now.build}, advice)
    if (found := _opening(stored, entry, key)) is None:
        raise InputError(
            f"{folder} has no deal {quote(key)} by {player.name} in {game.title}. Check the deal."
        )
    return StoredGame(*found, player, entry.series.seed or 0)
