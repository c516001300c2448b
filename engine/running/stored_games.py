"""All that it takes to play one stored row again."""

from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow.compute as pc

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.decks import decks_of, opening_position
from pauchok.engine.game.position import Position, numbered_position
from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.players.compiled import CompiledPlayer, is_rebuildable
from pauchok.engine.players.options import sort_settings
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.spec_syntax import names_a_file
from pauchok.engine.plugins.specs import AnyPlayer, parse_player
from pauchok.engine.running.resuming import check_replay
from pauchok.engine.running.tasks import Play
from pauchok.engine.search.tip_lists import check_tips
from pauchok.engine.storage.changes import check_same, check_same_player
from pauchok.engine.storage.deal_columns import deal_numbers
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, Series

_SETTINGS = ("options", "weights", "inherit", "tips")


class StoredGame(NamedTuple):
    position: Position
    key: str
    player: AnyPlayer
    seed: int


def player_in(record: PlayerRecord) -> CompiledPlayer:
    """A folder may be a stranger's and kernels check no bounds, so it is checked as flags are."""
    settings = record.settings
    try:
        for key in settings.keys() - _SETTINGS:
            raise unknown_name("setting", key, _SETTINGS)
        given = {**record.options, **settings["weights"]}
        unused = [name for name in given if given[name] == 0]  # may be a user's own features
        options, weights = sort_settings(record.kind, given, unused)
        checked = {**settings, "options": options, "weights": weights}
        player = CompiledPlayer.from_record(replace(record, settings=checked))
        check_tips(player.tips, ())
    except (InputError, LookupError, TypeError) as error:
        raise InputError(
            f"this pauchok cannot rebuild the stored player {record.name}: {error}"
        ) from None
    return player


def rebuilt_player(series: Series) -> CompiledPlayer | None:
    """None if it needs a user's files, or if this pauchok would play otherwise."""
    if series.player is None or not is_rebuildable(series.player):
        return None
    try:
        player = player_in(series.player)
    except InputError:
        return None
    return player if player.record(series.game) == series.player else None


def _player_for(spec: str, records: dict[str, PlayerRecord]) -> AnyPlayer:
    """A manifest is data, so Python code is loaded only from what the user names."""
    record = records.get(spec)
    if record and is_rebuildable(record):
        return player_in(record)
    if record and record.kind == PERSON:
        raise InputError(
            f"{spec} is a person, whose games cannot be played again. To see one, give its deal "
            "and the log to `review N --games FILE`."
        )
    try:
        player = parse_player(spec)
    except InputError:
        if names_a_file(spec):
            raise
        if record is None:
            raise unknown_name("stored player", spec, records) from None
        raise InputError(
            f"{spec} has code or a network of your own, which stored results do not hold. Give "
            "its file to --player."
        ) from None
    if player.name not in records:
        raise unknown_name("stored player", player.name, records)
    return player


def _entry_for(entries: list[Entry], choice: GameChoice) -> Entry:
    by_game = {entry.series.game: entry for entry in entries}
    chosen = [game for game in by_game if choice.allows(game)]
    if len(chosen) > 1 and not choice.rules:
        chosen = [game for game in chosen if not game.labels]
    game = chosen[0] if len(chosen) == 1 else choice.one_game()
    if game not in by_game:
        flags = "; ".join(game.flags for game in by_game)
        raise InputError(f"that player's stored games are {flags}. Name one.")
    return by_game[game]


def _row_of(stored: Stored, entry: Entry, key: str) -> dict[str, Any] | None:
    """A deal with this id comes before the deal with this number."""
    digits = key.removeprefix("#")
    number = int(digits) if digits.isdecimal() and len(digits) < 30 else 0
    numbered = None
    for rows, _ in stored.rows_of(entry, GAMES):
        if labelled := rows.filter(pc.equal(rows["label"], key)):
            return dict(labelled.to_pylist()[0])
        if number and (matching := rows.filter(deal_numbers(rows) == number)):
            numbered = matching.to_pylist()[0]
    return numbered


def find_game(folder: str, key: str, choice: GameChoice, specs: tuple[str, ...]) -> StoredGame:
    stored = Stored(folder)
    played = [e for e in stored.manifest.entries.values() if e.series.table == GAMES.name]
    records = {record.name: record for entry in played if (record := entry.series.player)}
    if len(specs or records) != 1:
        names = ", ".join(records) or "there are none"
        raise InputError(f"name one stored player with --player: {names}.")
    only = next(iter(records.values()), None)
    if not specs and only and only.kind != PERSON and not is_rebuildable(only):
        raise InputError(f"stored results cannot rebuild {only.name}. Give it to --player.")
    player = _player_for(next(iter(specs or records)), records)
    entry = _entry_for([e for e in played if e.series.key.player == player.name], choice)
    game, then, now = entry.series.game, entry.series.player, player.record(entry.series.game)
    assert then
    since, advice = f"since {folder} was made", "Its games cannot be shown again."
    check_same_player(since, then, now, advice)
    check_same(f"{since}, player {player.name}", then.build, now.build, advice)
    if (row := _row_of(stored, entry, key)) is None:
        raise InputError(
            f"{folder} has no deal {quote(key)} by {player.name} in {game.title}. Check the deal."
        )
    seed = entry.series.seed or 0
    if not is_rebuildable(then):
        check_replay(Play(game, player, seed), row, folder, advice)
    if row["label"] is None:
        return StoredGame(numbered_position(game, row["deal"]), str(row["deal"]), player, seed)
    return StoredGame(opening_position(game, decks_of([row["cards"]])[0]), key, player, seed)
