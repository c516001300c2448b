"""A log of games as a frame, with a row for each game.

| column | holds |
|---|---|
| `player` | the name |
| `game` | the `Game`, as a category |
| `deal`, `label` | the deal's number, or else the site's own id; the other is None |
| `mode`, `won` | as in every result |
| `deck` | the cards in dealing order, as bytes; None if the row has neither cards nor moves |
| `moves` | the legal moves that stand after any undo; None if the row has only a result |
| `repeat` | whether the person had met the deal before, and so knew its cards |
"""

import functools
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, in_source, quote
from pauchok.engine.formats.deals.reading import DEAL_FILE_LIMIT
from pauchok.engine.formats.deals.records import deck_tokens
from pauchok.engine.formats.deals.written import LONGEST_LABEL, WrittenDecks
from pauchok.engine.formats.game_columns import NamedGame
from pauchok.engine.formats.log_rows import NEEDS, Cells, LogRows, as_listed
from pauchok.engine.formats.moves.records import moves_in
from pauchok.engine.formats.moves.written import Played, play_out
from pauchok.engine.formats.sources import Source, counted, on_line
from pauchok.engine.formats.tables import heading_key
from pauchok.engine.game.deal_numbers import parse_saved_deal_number
from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.textfiles import is_one_line

_COLUMNS = ("player", "game", "deal", "label", "mode", "won", "deck", "moves")
_YES = ("true", "yes", "y", "t", "да", "истина")
_NO = ("false", "no", "n", "f", "нет", "ложь")
_WON = (*_YES, "won", "win", "w", "победа", "выигрыш")
_LOST = (*_NO, "lost", "loss", "lose", "l", "поражение", "проигрыш", "abandoned", "quit", "gaveup")
_HONEST = ("honest", "noundo", "withoutundo", "честно", "честная", "безотмены", "безотмен")
_UNDO = ("undo", "undos", "withundo", "отмена", "сотменой", "сотменойходов")
_COUNT = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")  # as a column with blanks is saved

_log = logging.getLogger("pauchok")


class BadRow(NamedTuple):
    line: int
    message: str  # names the file, the line and the cause


def _count_in(text: str) -> int | None:
    return int(match[1]) if (match := _COUNT.fullmatch(text)) else None


@functools.lru_cache
def _result(text: str) -> bool:
    key, count = heading_key(text), _count_in(text)
    if count not in (0, 1) and key not in (*_WON, *_LOST):
        raise InputError(f"{quote(text)} is no result. Write 1 for a win, and 0 for any other.")
    return count == 1 or key in _WON


@functools.lru_cache
def _says_undo(mode: str, undos: str) -> bool:
    if mode and heading_key(mode) not in (*_HONEST, *_UNDO):
        raise InputError(
            f"a mode is `honest` or `undo`, not {quote(mode)}. If the column means something "
            "else, rename it."
        )
    if undos and _count_in(undos) is None and heading_key(undos) not in (*_YES, *_NO):
        raise InputError(f"undos are a count, or true or false, not {quote(undos)}.")
    return heading_key(mode) in _UNDO or heading_key(undos) in _YES or bool(_count_in(undos))


@functools.lru_cache(100_000)  # so that rows share one copy of a name
def _name(cell: object, what: str) -> str:
    if not isinstance(cell, str) or not is_one_line(cell, LONGEST_LABEL):
        raise InputError(f"a game needs {what}: one line of at most {LONGEST_LABEL} characters.")
    return cell


def _has_moves(cells: Cells) -> bool:
    """Beside a result, a blank cell or a count of moves says that they were not recorded."""
    if cells.won and isinstance(cells.moves, str):
        return bool(cells.moves) and _count_in(cells.moves) is None
    return cells.moves is not None


def _check_result(won: bool, played: Played) -> None:
    if won and not played.end.won:
        raise InputError(
            f"this game is marked as won, but its {counted(len(played.moves), 'move')} stop short "
            "of a win. Add the rest, or leave its moves out to count the result alone."
        )
    if played.end.won and not won:
        raise InputError("this game is marked as lost, but its moves win it. Correct one of them.")


def _repeats(log: pd.DataFrame) -> "pd.Series[bool]":
    """Any earlier try spoils an honest game. With undo, only one with undo does."""
    found = pd.Series(False, log.index)
    for rows, deal in ((log, ["deal", "label"]), (log[log["deck"].notna()], ["deck"])):
        keys = ["player", "game", *deal]
        again = rows.duplicated([*keys, "mode"]) | rows.duplicated(keys) & (rows["mode"] == HONEST)
        found[again.index[again]] = True
    return found


class LogReader:
    """Gathers the games of any number of files into columns. Every row is a game or a bad row."""

    def __init__(
        self, flags: GameChoice, most_moves: int | None = None, any_game: bool = False
    ) -> None:
        flags.games()  # a wrong name is not the file's fault
        self.bad_rows: list[BadRow] = []
        self._flags = flags
        self._most_moves = most_moves
        self._any_game = any_game
        self._columns: dict[str, list[Any]] = {name: [] for name in _COLUMNS}
        self._games: list[Game] = []  # rows hold a place in this list
        self._first_with_id: dict[tuple[int, str], tuple[bytes, str]] = {}
        self._named_game = functools.cache(self._find_game)
        self._decks: dict[tuple[NamedGame, object], tuple[int, bytes]] = {}

    def __len__(self) -> int:
        return len(self._columns["player"])

    def _place_of(self, game: Game) -> int:
        if not (self._any_game or self._flags.allows(game)):
            raise InputError(
                f"this game is {game.title}, which the flags rule out. Leave them out."
            )
        if game not in self._games:
            self._games.append(game)
        return self._games.index(game)

    def _find_game(self, named: NamedGame) -> int:
        return self._place_of(named.with_defaults(self._flags).one_game())

    def _read_cards(self, cells: Cells, label: str, line: int) -> tuple[int, bytes]:
        key = cells.game, cells.cards
        if key not in self._decks:
            choice, decks = cells.game.with_defaults(self._flags), WrittenDecks()
            choice.one_game()  # several are refused; where none is named, the first is the usual
            decks.add(label, deck_tokens(as_listed(cells.cards)), line)
            game = decks.games(choice, narrow=True)[0]
            self._decks[key] = self._place_of(game), decks.for_game(game).cards[0].tobytes()
        return self._decks[key]

    def _deal(
        self, cells: Cells, line: int, source: Source
    ) -> tuple[int, int | None, str | None, bytes | None]:
        """The game, the deal's number or else its id, and its cards if the row gives them."""
        if not (cells.deal or cells.label):
            raise InputError(f"this game names no deal. A game needs {NEEDS}.")
        if cells.deal and not cells.cards:
            number = parse_saved_deal_number(str(cells.deal))
            return self._named_game(cells.game), number, None, None
        label = _name(cells.label or cells.deal, "an id")
        if not cells.cards:
            return self._named_game(cells.game), None, label, None
        game, deck = self._read_cards(cells, label, line)
        place = f"line {line} of {source.name}"
        first, first_place = self._first_with_id.setdefault((game, label), (deck, place))
        if first != deck:
            raise InputError(f"the id {quote(label)} has other cards on {first_place}. Rename one.")
        return game, None, label, deck

    def _play(self, game: Game, deck: bytes, cell: object, line: int, source: Source) -> Played:
        opening = opening_position(game, np.frombuffer(deck, np.uint8))
        played = play_out(opening, moves_in(as_listed(cell), line), source.warn)
        if self._most_moves and len(played.moves) > self._most_moves:
            raise InputError(f"a game has at most {self._most_moves:,} moves. Cut it short.")
        return played

    def _row(self, cells: Cells, line: int, source: Source) -> Sequence[object]:
        """In the order of `_COLUMNS`."""
        player, has_moves = _name(cells.player, "a `player`"), _has_moves(cells)
        if not (has_moves or cells.won):
            raise InputError(f"a game needs {NEEDS}. Is this row cut short?")
        game, number, label, deck = self._deal(cells, line, source)
        undo = _says_undo(str(cells.mode or ""), str(cells.undos or ""))
        won, moves = bool(cells.won) and _result(str(cells.won)), None
        if has_moves:
            deck = deck or _numbered_deck(self._games[game], number, label)
            played = self._play(self._games[game], deck, cells.moves, line, source)
            if cells.won:
                _check_result(won, played)
            won, moves, undo = played.end.won, played.moves, undo or bool(played.undos)
        return player, game, number, label, UNDO if undo else HONEST, won, deck, moves

    def read(self, source: Source) -> None:
        """Only a file that is no log at all raises."""
        rows, before = LogRows(source), len(self) + len(self.bad_rows)
        with source:
            for line, value, fault in rows:
                try:
                    if fault:
                        raise InputError(fault)
                    row = self._row(rows.cells(value), line, source)
                except InputError as error:
                    placed = error if str(error).startswith("line ") else on_line(line, error)
                    self.bad_rows.append(BadRow(line, str(in_source(source.name, placed))))
                    continue
                for column, cell in zip(self._columns.values(), row, strict=True):
                    column.append(cell)
            if len(self) + len(self.bad_rows) == before:
                raise InputError(f"it holds no games. Each needs {NEEDS}.")
            source.note_unused(rows.unused_headings())

    def frame(self) -> pd.DataFrame:
        log = pd.DataFrame(self._columns, dtype=object).astype({"won": bool})
        games = pd.Categorical.from_codes(self._columns["game"], pd.Index(self._games))
        log["game"] = games.remove_unused_categories()
        return log.assign(repeat=_repeats(log))


def _numbered_deck(game: Game, number: int | None, label: str | None) -> bytes:
    if number is None:
        raise InputError(
            f"the id {quote(label)} has no `cards` to play its moves on. Add them, or, if it is a "
            "deal's number as PySolFC deals it, head the column `deal`."
        )
    return bytes(shuffled_decks(game, [number])[0].tobytes())


def read_log(
    paths: Iterable[str | Path],
    flags: GameChoice,
    encoding: str | None = None,
    skip_bad: bool = False,
    most_moves: int | None = None,
    any_game: bool = False,
) -> pd.DataFrame:
    """The files are read as one log, in the order of play.

    `flags` give what a row leaves out. A row that contradicts them is bad, unless `any_game`.
    """
    reader = LogReader(flags, most_moves, any_game)
    for path in paths:
        reader.read(Source.open(path, encoding, DEAL_FILE_LIMIT))
    if reader.bad_rows and not (skip_bad and len(reader)):
        advice = " To go on without such games, add --skip-bad." if len(reader) else ""
        raise InputError(reader.bad_rows[0].message + advice)
    for row in reader.bad_rows:
        _log.warning(f"Skipped: {row.message}")
    log = reader.frame()
    _log.info(f"Read {counted(len(log), 'game')} of {counted(log['player'].nunique(), 'player')}.")
    return log
