"""Moves as they were written, and playing them out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pauchok.engine.errors import IllegalMoveError
from pauchok.engine.formats.moves.described import DescribedMove, resolve, writes_suits_first
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.position import Position, table_of
from pauchok.engine.search.compound_moves import split_compound_move


class WrittenMove(NamedTuple):
    line: int
    move: Move | DescribedMove | None  # None takes the last move back


class Played(NamedTuple):
    moves: list[Move]  # the legal moves that stand, after any undo
    undos: int
    end: Position


def _can_split(position: Position, move: Move) -> bool:
    """Are these several face-up cards, with an empty column to park some in?"""
    columns, source = dict(enumerate(position.face_up)), move.source_column
    if source == move.target or source not in columns or move.target not in columns:
        return False
    has_spare = any(not cards for column, cards in columns.items() if column != move.target)
    return has_spare and 1 < move.cards <= len(columns[source])


def _push_supermove(position: Position, move: Move) -> list[Move]:
    """Other programs count it as one move to carry a mixed sequence through empty columns."""
    try:
        position.push(move)
        return [move]
    except IllegalMoveError as error:
        if not _can_split(position, move):
            raise
        line = np.array([encode_move(move), 0, 0], np.int16)
        split_compound_move(position.rules, table_of(position), line, 0, 1)
        parts = [decode_move(code) for code in line.tolist()]
        try:
            if parts[0].cards < move.cards:
                return [step for part in parts for step in _push_supermove(position, part)]
        except IllegalMoveError:
            pass
        raise error from None


def _count_advice(position: Position, move: Move | DescribedMove) -> str:
    """In our notation `5>3` is one card, though its writer may have meant a group."""
    if not isinstance(move, Move) or move.cards != 1:
        return ""
    groups = [str(each) for each in position.legal_moves() if each[:2] == move[:2]]
    return f" Did you mean {' or '.join(groups)}?" if groups else ""


def _play_out(
    start: Position, written: Sequence[WrittenMove], warn: Callable[[str], None]
) -> Played:
    position = start.copy()
    described = (move for _, move in written if isinstance(move, DescribedMove))
    suits_first = writes_suits_first(described, start.rules.columns)
    made: list[list[Move]] = []  # one written move may be several
    undos = 0
    for step, (line, move) in enumerate(written, 1):
        place = f"line {line}, move {step}"
        if move is None:
            if not made:
                raise IllegalMoveError(f"{place}: there is no move to undo.")
            for _ in made.pop():
                position.pop()
            undos += 1
            continue
        try:
            meant = move if isinstance(move, Move) else resolve(move, position, suits_first)
            made.append(_push_supermove(position, meant))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{place}: {error}{_count_advice(position, move)}") from None
        if len(made[-1]) > 1:
            warn(
                f"{place}: {meant} carries a mixed sequence through empty columns, and is played "
                f"as {' '.join(map(str, made[-1]))}."
            )
    return Played([move for steps in made for move in steps], undos, position)


def _lacks_only_first_deal(start: Position, written: Sequence[WrittenMove]) -> bool:
    if not start.rules.draw or start.waste or start.pass_number > 1:
        return False
    try:
        _play_out(start, [WrittenMove(0, Move.parse("deal")), *written], lambda _: None)
    except IllegalMoveError:
        return False
    return True


def play_out(
    start: Position, written: Sequence[WrittenMove], warn: Callable[[str], None]
) -> Played:
    try:
        return _play_out(start, written, warn)
    except IllegalMoveError as error:
        if not _lacks_only_first_deal(start, written):
            raise
        raise IllegalMoveError(
            f"{error} All the moves are legal with one more `deal` at the start. If they were "
            "played in PySolFC, which makes that deal by itself, add it."
        ) from None
