"""A move as one number, and the cards that it touches."""

import numpy as np

from pauchok.engine.game.cards import (
    UNSEEN,
)
from pauchok.engine.game.table import (
    WASTE,
    Table,
    card_at,
    height,
)
from pauchok.engine.kernels.jit import Shorts, at, kernel

DEAL = 0
FOUNDATION = 15  # stands in for a move's target or source
MAX_MOVES = 1536  # at worst, each of 104 cards may lead a group to each of 14 empty columns


def new_moves(count: int = MAX_MOVES) -> Shorts:
    return np.zeros(count, np.int16)


@kernel
def make_move(source: int, target: int, count: int) -> int:
    return count << 8 | target << 4 | source


@kernel
def return_move(card: int, target: int) -> int:
    """A card's move back from a foundation. The card stands where other moves have their count."""
    return make_move(FOUNDATION, target, card)


@kernel
def source_of(move: int) -> int:
    return move & 15


@kernel
def target_of(move: int) -> int:
    return move >> 4 & 15


@kernel
def from_column(move: int) -> bool:
    return source_of(move) < WASTE


@kernel
def _count_or_card(move: int) -> int:
    return move >> 8


@kernel
def returning_card(move: int) -> int:
    return _count_or_card(move)


@kernel
def count_of(move: int) -> int:
    return 1 if source_of(move) == FOUNDATION else _count_or_card(move)


@kernel
def move_at(moves: Shorts, index: int) -> int:
    return int(np.int64(moves[at(index)]))


@kernel
def head_level(table: Table, move: int) -> int:
    """The level of the deepest card that a move carries from a column or the waste."""
    return height(table, source_of(move)) - _count_or_card(move) + 1


@kernel
def head_card(table: Table, move: int) -> int:
    if source_of(move) == FOUNDATION:
        return returning_card(move)
    return card_at(table, source_of(move), head_level(table, move))


@kernel
def uncovered_card(table: Table, move: int) -> int:
    """What the head lies on in its column. Elsewhere it lies on nothing that it could fit."""
    if not from_column(move):
        return UNSEEN
    return card_at(table, source_of(move), head_level(table, move) - 1)
