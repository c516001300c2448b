"""A game's moves: telling the form of a text, reading it, and checking the moves."""

from pathlib import Path

from pauchok.engine.formats.json_values import json_start
from pauchok.engine.formats.moves import freecell_solver, records, typed
from pauchok.engine.formats.moves.written import Played, WrittenMove, play_out
from pauchok.engine.formats.sources import Source, counted
from pauchok.engine.game.position import Position

__all__ = ["Played", "parse_moves", "read_moves", "written_moves"]


def written_moves(source: Source) -> list[WrittenMove]:
    if (start := json_start(source)) is not None:
        return records.read_json(source, start)
    if freecell_solver.is_its_output(source):
        return freecell_solver.read_solution(source)
    if header := records.table_header(source):
        return records.read_table(source, header)
    return typed.read_typed(source)


def _read(source: Source, start: Position) -> Played:
    with source:
        played = play_out(start, written_moves(source), source.warn)
        if played.undos:
            source.warn(f"`undo` took back {counted(played.undos, 'move')}.")
    return played


def parse_moves(text: str, start: Position, name: str = "moves") -> Played:
    return _read(Source(name, text), start)


def read_moves(path: str | Path, start: Position, encoding: str | None = None) -> Played:
    return _read(Source.open(path, encoding), start)
