"""The rows of a log of games, from JSON Lines or a table, with each cell under its meaning."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pauchok.engine.formats.deals.sheets import CARD_HEADINGS
from pauchok.engine.formats.game_columns import NamedGame, game_columns, named_game
from pauchok.engine.formats.json_values import Value, json_start, json_values
from pauchok.engine.formats.moves.typed import holds_a_move
from pauchok.engine.formats.sources import Source, is_title, on_line
from pauchok.engine.formats.tables import (
    ID_HEADINGS,
    NUMBER_HEADINGS,
    Header,
    find_header,
    heading_key,
    plain_cell,
    rows_under,
)

NEEDS = "`player`, either `deal` or an `id` with `cards`, and `moves`, `won` or both"

# The headings of each field of `Cells`, as `heading_key` gives them, the surest first.
_HEADINGS = {
    "player": ("player", "playername", "playerid", "user", "username", "userid", "игрок"),
    "deal": NUMBER_HEADINGS,
    "label": ("label", "id", *ID_HEADINGS),
    "cards": CARD_HEADINGS,
    "moves": ("moves", "ходы"),
    "won": ("won", "win", "iswon", "iswin", "result", "outcome", "победа", "результат", "итог"),
    "mode": ("mode", "режим"),
    "undos": ("undo", "undos", "usedundo", "undoused", "undocount", "отмена", "отмены"),
}
_REMEMBERED = 4096

Names = tuple[str, ...]


class Cells(NamedTuple):
    """None where a row has no such cell. A list in JSON is a tuple, and all else is text."""

    player: Any
    deal: Any
    label: Any
    cards: Any
    moves: Any
    won: Any
    mode: Any
    undos: Any
    game: NamedGame


def _holds_moves(text: str) -> bool:
    return ">" in text


def _json_cell(value: object) -> object:
    if isinstance(value, list | dict):
        return tuple(map(str, value))
    return None if value is None else str(value).strip()


def as_listed(cell: object) -> object:
    return list(cell) if isinstance(cell, tuple) else cell


def _json_rows(source: Source, start: int) -> Iterator[Value]:
    for line in source.content(start - 1):
        if is_title(line.text, holds_a_move):
            source.skip(line)
        else:
            yield Value(line.number, None, "this is not valid JSON. Fix it.")
    # A spoilt line of JSON Lines may come apart into several values.
    last_line = 0
    for item in json_values(source, start):
        if isinstance(item.value, dict):
            yield Value(item.line, {key: _json_cell(each) for key, each in item.value.items()})
        elif item.line != last_line:
            yield Value(item.line, None, item.fault or f"a game needs {NEEDS}.")
        last_line = item.line


def _header_of(source: Source) -> Header:
    header = find_header(source, set(itertools.chain(*_HEADINGS.values())), _holds_moves)
    has = {field for field, headings in _HEADINGS.items() if header and header.columns(headings)}
    if not (header and "player" in has and has & {"deal", "label"} and has & {"moves", "won"}):
        cause = f"a log of games is JSON Lines, or a table with a header. It needs {NEEDS}."
        raise on_line(header.line, cause) if header else source.refusal(cause)
    source.skip_titles(header.line, _holds_moves)
    return header


def _plain_text(cell: str) -> str:
    """Few cells have the quotes that guard them in a spreadsheet, and it is slow to look closer."""
    return plain_cell(cell.strip()) if "'" in cell or '"' in cell else cell.strip()


def _table_rows(source: Source) -> Iterator[Value]:
    header = _header_of(source)
    names, width = header.names, len(header.names)
    moves_come_last = header.column(*_HEADINGS["moves"]) == width - 1
    for line, cells in rows_under(source, header):
        if moves_come_last and len(cells) > width:
            cells[width - 1 :] = [" , ".join(filter(str.strip, cells[width - 1 :]))]
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield Value(line, None, "this row is wider than the header. Check its quotes.")
        else:
            texts = map(_plain_text, cells)
            yield Value(line, dict(zip(names, texts, strict=False)))


class LogRows:
    """What a set of headings means is worked out once, since a log may have a million rows."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_used: dict[str, bool] = {}
        self._game_headings = functools.lru_cache(_REMEMBERED)(self._may_name_a_game)
        self._layout = functools.lru_cache(_REMEMBERED)(self._work_out_layout)

    def __iter__(self) -> Iterator[Value]:
        start = json_start(self._source)
        return _table_rows(self._source) if start is None else _json_rows(self._source, start)

    @staticmethod
    def _may_name_a_game(names: Names) -> Names:
        return tuple(game_columns(dict.fromkeys(names, "spider")))

    def _work_out_layout(
        self, names: Names, game_cells: Sequence[object]
    ) -> tuple[list[str | None], NamedGame]:
        """The heading of each field. Whether `game` heads an id or a game depends on its cell."""
        row = dict.fromkeys(names) | dict(zip(self._game_headings(names), game_cells, strict=True))
        row = {name: as_listed(cell) for name, cell in row.items()}
        of_game = game_columns(row)
        by_key = {heading_key(name): name for name in names if name not in of_game}
        found = {
            field: next((by_key[key] for key in keys if key in by_key), None)
            for field, keys in _HEADINGS.items()
        }
        if found["deal"] and not found["cards"] and heading_key(found["label"] or "") != "label":
            found["label"] = None  # it is the row's own id
        for name in names:
            used = name in of_game or name in found.values()
            self._is_used[name] = used or self._is_used.get(name, False)
        return list(found.values()), named_game(row, of_game)

    def cells(self, row: dict[str | None, Any]) -> Cells:
        names = tuple(row)
        headings, game = self._layout(names, tuple(map(row.get, self._game_headings(names))))
        return Cells._make([*map(row.get, headings), game])

    def unused_headings(self) -> list[str]:
        return [name for name, used in self._is_used.items() if not used]
