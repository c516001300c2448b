"""A log of games: JSON Lines or a table, with a player, a deal and its moves in each row."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError, in_source, quote
from pauchok.engine.formats.deals.reading import DEAL_FILE_LIMIT
from pauchok.engine.formats.deals.records import deck_tokens
from pauchok.engine.formats.deals.sheets import CARD_HEADINGS
from pauchok.engine.formats.deals.written import LONGEST_LABEL, WrittenDecks
from pauchok.engine.formats.json_values import Value, json_start, json_values
from pauchok.engine.formats.moves.records import moves_in
from pauchok.engine.formats.moves.typed import holds_a_move
from pauchok.engine.formats.moves.written import play_out
from pauchok.engine.formats.sources import Source, counted, is_title, on_line
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    find_header,
    heading_key,
    plain_cell,
    rows_under,
)
from pauchok.engine.game.deal_numbers import parse_saved_deal_number
from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game, GameChoice, find_variant
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.textfiles import is_one_line

_PLAYER = ("player", "playername", "playerid", "user", "username", "userid", "игрок")
_MOVES = ("moves", "ходы")
_ID = ("label", "id", *DEAL_HEADINGS)
_NEEDS = "`player`, `moves`, and either `deal` or an `id` with `cards`"


@dataclass(frozen=True, eq=False)
class LoggedGame:
    line: int
    player: str
    game: Game
    number: int | None
    label: str | None  # the id of a deal given by its cards
    deck: Bytes  # in dealing order
    moves: list[Move]  # the legal moves that stand, after any undo
    used_undo: bool
    won: bool

    @property
    def opening(self) -> Position:
        return opening_position(self.game, self.deck)


class BadRow(NamedTuple):
    line: int
    message: str  # names the file, the line and the cause


@dataclass
class GameLog:
    games: list[LoggedGame] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)


def _json_rows(source: Source, start: int) -> Iterator[Value]:
    for line in source.content(start - 1):
        if is_title(line.text, holds_a_move):
            source.skip(line)
        else:
            yield Value(line.number, None, "this is not valid JSON. Fix it.")
    # A spoilt line of JSON Lines may come apart into several values.
    last_line = 0
    for item in json_values(source, start):
        if isinstance(item.value, dict) or item.line != last_line:
            yield item
        last_line = item.line


def _table_rows(source: Source) -> Iterator[Value]:
    header = find_header(source, _MOVES, lambda text: ">" in text)
    if header is None or header.column(*_PLAYER) is None or not header.columns((*_ID, "cards")):
        cause = f"a log of games is JSON Lines, or a table with a header. It needs {_NEEDS}."
        raise on_line(header.line, cause) if header else source.refusal(cause)
    source.skip_titles(header.line, lambda text: ">" in text)
    moves_come_last = header.column(*_MOVES) == len(header.names) - 1
    for row in rows_under(source, header):
        cells = {name: plain_cell(row.cell(index)) for index, name in enumerate(header.names)}
        surplus = row.cells[len(header.names) :]
        if moves_come_last:
            cells[header.names[-1]] = " , ".join([cells[header.names[-1]], *surplus])
        elif any(map(str.strip, surplus)):
            yield Value(row.line, None, "this row is wider than the header. Check its quotes.")
            continue
        if len(row.cells) <= (header.column(*_MOVES) or 0):
            yield Value(row.line, None, "this row ends before its moves. Is it cut short?")
        else:
            yield Value(row.line, cells)


def _first_given(row: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((row[key] for key in keys if row.get(key) not in (None, "")), None)


def _row_choice(row: dict[str, Any], flags: GameChoice) -> GameChoice:
    """Flags give what a row does not say. A user's game is named in rows, and given by a flag."""
    variant, suits, rules = (_first_given(row, (key,)) for key in ("variant", "suits", "rules"))
    if variant is not None:
        variant = find_variant(str(variant), own=flags.named_variants())
    if suits is not None:
        suits = str(suits).removesuffix(".0")  # as a column with blanks is saved
    return GameChoice(variant or flags.variants, suits or flags.suits, rules or flags.rules)


def _game_and_deck(
    row: dict[str, Any], flags: GameChoice, line: int
) -> tuple[Game, int | None, str | None, Bytes]:
    """The game, the deal's number or else its id, and its cards."""
    cards = _first_given(row, CARD_HEADINGS)
    key = _first_given(row, DEAL_HEADINGS if cards is None else _ID)
    if key is None:
        raise on_line(line, f"this game names no deal. A game needs {_NEEDS}.")
    decks = WrittenDecks()
    try:
        choice = _row_choice(row, flags)
        game = choice.one_game()
        if cards is None:
            number = parse_saved_deal_number(str(key))
            return game, number, None, shuffled_decks(game, [number])[0]
        decks.add(str(key), deck_tokens(cards), line)
    except InputError as error:
        raise on_line(line, error) from None
    ((game, deals),) = decks.for_games(choice, narrow=True).items()
    return game, None, str(key), deals.cards[0]


def _logged_game(source: Source, item: Value, flags: GameChoice) -> LoggedGame:
    line = item.line
    value = item.checked()
    row = {heading_key(key): each for key, each in value.items()} if isinstance(value, dict) else {}
    player = _first_given(row, _PLAYER)
    listed = next((row[key] for key in _MOVES if row.get(key) is not None), None)
    if not isinstance(player, str | int) or listed is None:
        raise on_line(line, f"a game needs {_NEEDS}.")
    if not is_one_line(str(player).strip(), LONGEST_LABEL):
        raise on_line(line, f"a player's name is one line of at most {LONGEST_LABEL} characters.")
    game, number, label, deck = _game_and_deck(row, flags, line)
    if not flags.allows(game):
        raise on_line(line, f"this game is {game.title}, which the flags rule out. Leave them out.")
    try:
        written = moves_in(listed, line)
    except InputError as error:
        raise on_line(line, error) from None
    moves, undos, end = play_out(opening_position(game, deck), written, source.warn)
    if str(row.get("won")).lower() == "true" and not end.won:
        source.warn(f"line {line} says that the game was won, but its moves do not win it.")
    used_undo = bool(undos) or row.get("mode") == UNDO
    name = str(player).strip()
    return LoggedGame(line, name, game, number, label, deck, moves, used_undo, end.won)


def games_in(source: Source, flags: GameChoice) -> GameLog:
    log = GameLog()
    first_with_id: dict[tuple[Game, str | None], LoggedGame] = {}
    with source:
        start = json_start(source)
        for item in _table_rows(source) if start is None else _json_rows(source, start):
            try:
                logged = _logged_game(source, item, flags)
                first = first_with_id.setdefault((logged.game, logged.label), logged)
                if logged.label is not None and (first.deck != logged.deck).any():
                    cause = f"the id {quote(logged.label)} has other cards on line {first.line}."
                    raise on_line(item.line, f"{cause} Rename one.")
                log.games.append(logged)
            except InputError as error:
                log.bad_rows.append(BadRow(item.line, str(in_source(source.name, error))))
        if not log.games and not log.bad_rows:
            raise InputError(f"it holds no games. Each needs {_NEEDS}.")
        if not log.bad_rows:
            players = counted(len({each.player for each in log.games}), "player")
            source.summary = f"Read {counted(len(log.games), 'game')} of {players}."
    return log


def read_log(path: str | Path, flags: GameChoice, encoding: str | None = None) -> GameLog:
    """Every row becomes a legal game or a bad row. Only a file that is no log at all raises."""
    flags.games()  # a wrong name is not the file's fault
    return games_in(Source.open(path, encoding, DEAL_FILE_LIMIT), flags)
