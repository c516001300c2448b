"""Moves as they were written, and playing them out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pauchok.engine.errors import IllegalMoveError
from pauchok.engine.formats.moves.supermoves import spell_out
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position


class WrittenMove(NamedTuple):
    line: int
    move: Move | None  # None takes the last move back


class Played(NamedTuple):
    moves: list[Move]  # the legal moves that stand, after any undo
    undos: int
    end: Position


def play_out(
    start: Position, written: Iterable[WrittenMove], warn: Callable[[str], None]
) -> Played:
    position = start.copy()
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
            position.push(move)
            made.append([move])
        except IllegalMoveError as error:
            if not (steps := spell_out(position, move)):
                raise IllegalMoveError(f"{place}: {error}") from None
            for each in steps:
                position.push(each)
            made.append(steps)
            warn(
                f"{place}: {move} carries a mixed sequence through empty columns, and is played "
                f"as {' '.join(map(str, steps))}."
            )
    return Played([move for steps in made for move in steps], undos, position)
