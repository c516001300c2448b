"""Moves in JSON or in a table, as `play`, `replay` and `solve` write them."""

from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.formats.json_values import json_values, keyed
from pauchok.engine.formats.moves.typed import holds_a_move, parse_move_list
from pauchok.engine.formats.moves.written import WrittenMove
from pauchok.engine.formats.sources import Source, counted, on_line, reading_line
from pauchok.engine.formats.tables import Header, find_header, rows_under, split_cells

_MOVE_HEADINGS = ("move", "moves", "solution", "ход", "ходы")
_ONE_GAME = 'this must hold one game\'s moves, as in ["3>5", "deal"].'


def moves_in(value: Any, line: int) -> list[WrittenMove]:
    """From one text of moves, or a list of such texts."""
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(_ONE_GAME)
    return parse_move_list(" , ".join(texts), line)


def _game_moves(record: dict[str, Any]) -> Any:
    steps = record.get("steps")
    if "moves" not in record and isinstance(steps, list):
        return [keyed(step).get("move") for step in steps]
    return record.get("moves")


def read_json(source: Source, start: int) -> list[WrittenMove]:
    source.skip_titles(start, holds_a_move)
    values = list(json_values(source, start))
    moves: list[WrittenMove] = []
    for item in values:
        value = item.checked()
        if isinstance(value, dict) and len(values) == 1:
            value = _game_moves(keyed(value))
        with reading_line(item.line):
            moves += moves_in(value, item.line)
    return moves


def _is_moves(text: str) -> bool:
    try:
        return bool(parse_move_list(text, 0))
    except InputError:
        return False


def table_header(source: Source) -> Header | None:
    """Above plain moves, a line such as `Moves, Tuesday` is only a title."""
    header = find_header(source, (*_MOVE_HEADINGS, "from"), _is_moves)
    if not header or (header.column(*_MOVE_HEADINGS) is None and header.column("to") is None):
        return None
    below = next((line for line in source.content() if line.number > header.line), None)
    cells = split_cells(below.text, header.delimiter) if below else []
    several_moves = sum(">" in cell for cell in cells) > 1
    return None if below and (several_moves or _is_moves(below.text)) else header


def read_table(source: Source, header: Header) -> list[WrittenMove]:
    source.skip_titles(header.line, holds_a_move)
    origin, target = header.column("from"), header.column("to")
    column = header.column(*_MOVE_HEADINGS)
    count = header.column("count", "cards")
    moves: list[WrittenMove] = []
    for row in rows_under(source, header):
        # A column with blanks, as in the rows of deals, is saved with decimal points.
        cell = row._replace(cells=[each.strip().removesuffix(".0") for each in row.cells]).cell
        text = cell(column)
        if origin is not None and target is not None and cell(target):
            text = f"{cell(origin)} to {cell(target)}"
            text += f" x{cell(count)}" if cell(count) else ""
        elif origin is not None and column is None:
            text = cell(origin)
        with reading_line(row.line):
            found = parse_move_list(text, row.line)
        if not found:
            raise on_line(row.line, "this row has no move. Add it, or take the row out.")
        if sum(">" in cell for cell in row.cells) > 1:
            raise on_line(row.line, "this row has moves in two columns. Keep them in one.")
        moves += found
    source.note_unused(header.others((origin, target, column, count, header.column("step"))))
    source.summary = f"Read {counted(len(moves), 'move')} from a table."
    return moves
