"""A played game as its player saw it. The judge is handed only this, so it cannot peek."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FLOOR, suit_of
from pauchok.engine.game.rules import (
    DEAL,
    FOUNDATION,
    Rules,
    Ruling,
    apply_move,
    count_of,
    head_card,
    is_won,
    make_move,
    move_at,
    new_moves,
    rule_on,
    source_of,
    table_moves,
    target_of,
)
from pauchok.engine.game.table import (
    MAX_COLUMNS,
    Table,
    empty_count,
    new_packed,
    new_table,
    pack,
    removed_count,
    stock_size,
    top_card,
    unpack,
    wipe_strays,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Shorts, entry, kernel
from pauchok.engine.search.scores import is_one_way


class MoveKind(IntEnum):
    IN_SUIT = 0
    OFF_SUIT = 1
    TO_EMPTY_COLUMN = 2
    TO_FOUNDATION = 3
    DEAL = 4


_FACTS = np.dtype(
    [
        ("kind", "i1"),
        ("shows", "?"),  # it deals or turns a card up
        ("reversible", "?"),  # the opposite move would restore the position
        ("stock", "i1"),  # this and the rest describe the position before the move
        ("has_empty_column", "?"),
        ("has_move_in_hand", "?"),  # found only before a deal
    ]
)


@entry
def _unpack_cleanly(record: Bytes, table: Table) -> None:
    unpack(record, 0, table)
    wipe_strays(table, MAX_COLUMNS)


class SeenGame(NamedTuple):
    views: Bytes  # packed: the opening, then one after each move
    moves: list[int]
    facts: NDArray[Any]  # for each move
    won: bool

    def view(self, moves_made: int) -> Table:
        """Equal views have equal bytes."""
        table = new_table()
        _unpack_cleanly(self.views[moves_made], table)
        return table


@kernel
def opposite(move: int) -> int:
    return make_move(target_of(move), source_of(move), count_of(move))


@kernel
def _kind_of(table: Table, move: int) -> MoveKind:
    if move == DEAL:
        return MoveKind.DEAL
    if target_of(move) == FOUNDATION:
        return MoveKind.TO_FOUNDATION
    landing = top_card(table, target_of(move))
    if landing == FLOOR:
        return MoveKind.TO_EMPTY_COLUMN
    in_suit = suit_of(landing) == suit_of(head_card(table, move))
    return MoveKind.IN_SUIT if in_suit else MoveKind.OFF_SUIT


@kernel
def _has_move_in_hand(rules: Rules, table: Table, scratch: Shorts) -> bool:
    """Is there a move that is more than shuffling, and needs no empty column?"""
    for index in range(table_moves(rules, table, scratch)):
        move = move_at(scratch, index)
        if _kind_of(table, move) != MoveKind.TO_EMPTY_COLUMN and is_one_way(rules, table, move):
            return True
    return False


@kernel
def _make_and_describe(rules: Rules, table: Table, move: int, scratch: Shorts, facts: Any) -> None:
    facts["kind"] = _kind_of(table, move).value
    facts["stock"] = stock_size(table)
    facts["has_empty_column"] = empty_count(table, rules.columns) > 0
    facts["has_move_in_hand"] = move == DEAL and _has_move_in_hand(rules, table, scratch)
    removed = removed_count(table)
    facts["shows"] = apply_move(rules, table, move) > 0 or move == DEAL
    if not facts["shows"] and removed_count(table) == removed:
        facts["reversible"] = rule_on(rules, table, opposite(move)) == Ruling.LEGAL


@entry
def _watch(
    fields: Any, table: Table, moves: Shorts, view: Table, scratch: Shorts, views: Bytes, facts: Any
) -> bool:
    rules = Rules(*fields)
    for made in range(len(moves) + 1):
        hide(rules, table, view)
        pack(view, views[made], 0)
        if made < len(moves):
            _make_and_describe(rules, table, move_at(moves, made), scratch, facts[made])
    return is_won(rules, table)


def watch(game: Game, opening: Table, moves: Sequence[int]) -> SeenGame:
    """The moves must be legal."""
    views, facts = new_packed(len(moves) + 1), np.zeros(len(moves), _FACTS)
    line = np.array(moves, np.int16)
    won = _watch(tuple(game.rules), opening.copy(), line, new_table(), new_moves(), views, facts)
    return SeenGame(views, line.tolist(), facts, won)
