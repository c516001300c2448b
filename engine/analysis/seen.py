"""A played game as its player saw it. The judge is handed only this, so it cannot peek."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FLOOR, suit_of
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    head_card,
    make_move,
    move_at,
    new_moves,
    return_move,
    source_of,
    target_of,
)
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    Ruling,
    apply_move,
    can_deal,
    deal_reveals,
    is_won,
    rule_on,
)
from pauchok.engine.game.table import (
    MAX_COLUMNS,
    WASTE,
    Table,
    copy_table,
    empty_count,
    is_stock_seen,
    new_packed,
    new_table,
    pack,
    removed_count,
    stock_size,
    top_card,
    unpack,
    waste_size,
    wipe_strays,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide, is_all_known, unseen_stock
from pauchok.engine.kernels.jit import Bytes, Shorts, entry, kernel
from pauchok.engine.search.scores import is_one_way
from pauchok.engine.search.stock_moves import deals_are_free, is_look_free


class MoveKind(IntEnum):
    IN_SUIT = 0
    OFF_SUIT = 1
    TO_EMPTY_COLUMN = 2
    TO_FOUNDATION = 3
    DEAL = 4


_FACTS = np.dtype(
    [
        ("kind", "i1"),
        ("shows", "?"),  # a card not seen before
        ("reversible", "?"),  # `way_back`, made so many times, would restore the position
        ("way_back", "i2"),
        ("times_back", "i2"),
        ("unseen_stock", "i1"),  # this and the rest describe the position before the move
        ("all_known", "?"),
        ("has_empty_column", "?"),
        ("has_move_in_hand", "?"),  # found only before a deal
        ("is_free_deal", "?"),  # it puts no card out of reach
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
    """Of a move between columns."""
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
        if source_of(move) == FOUNDATION or _kind_of(table, move) == MoveKind.TO_EMPTY_COLUMN:
            continue
        if is_one_way(rules, table, move):
            return True
    return False


@kernel
def _deals_to_come_round(rules: Rules, table: Table, spare: Table) -> int:
    """How many deals would bring the stock and the waste back to this; 0 if none would."""
    if rules.passes != UNLIMITED or not is_stock_seen(table):
        return 0
    copy_table(table, spare, rules.columns)
    for deals in range(1, stock_size(table) + waste_size(table) + 2):
        if not can_deal(rules, spare):
            return 0
        apply_move(rules, spare, DEAL)
        if waste_size(spare) == waste_size(table):
            return deals
    return 0


@kernel
def _move_back(table: Table, move: int) -> int:
    """For a move from a column or a foundation. The rules may not allow it."""
    if source_of(move) == FOUNDATION:
        return make_move(target_of(move), FOUNDATION, 1)
    if target_of(move) == FOUNDATION:
        return return_move(head_card(table, move), source_of(move))
    return opposite(move)


@kernel
def _describe_deal(rules: Rules, table: Table, spare: Table, facts: Any) -> None:
    round_trip = _deals_to_come_round(rules, table, spare)
    facts["shows"] = deal_reveals(rules, table)
    facts["reversible"] = round_trip > 0
    turns_over_freely = deals_are_free(rules) and stock_size(table) == 0
    facts["is_free_deal"] = round_trip > 0 or turns_over_freely or is_look_free(rules, table)
    facts["way_back"], facts["times_back"] = DEAL, round_trip - 1
    apply_move(rules, table, DEAL)


@kernel
def _describe_table_move(rules: Rules, table: Table, move: int, facts: Any) -> None:
    back, removed = _move_back(table, move), removed_count(table)
    facts["shows"] = apply_move(rules, table, move) > 0
    a_run_left = not rules.one_by_one and removed_count(table) != removed
    if source_of(move) != WASTE and not facts["shows"] and not a_run_left:
        facts["reversible"] = rule_on(rules, table, back) == Ruling.LEGAL
        facts["way_back"], facts["times_back"] = back, 1


@kernel
def _describe_position(rules: Rules, table: Table, move: int, scratch: Shorts, facts: Any) -> None:
    facts["kind"] = _kind_of(table, move).value
    facts["unseen_stock"] = unseen_stock(table)
    facts["all_known"] = is_all_known(rules, table)
    facts["has_empty_column"] = empty_count(table, rules.columns) > 0
    facts["has_move_in_hand"] = move == DEAL and _has_move_in_hand(rules, table, scratch)


@kernel
def _make_and_describe(
    rules: Rules, table: Table, move: int, spare: Table, scratch: Shorts, facts: Any
) -> None:
    _describe_position(rules, table, move, scratch, facts)
    if move == DEAL:
        _describe_deal(rules, table, spare, facts)
    else:
        _describe_table_move(rules, table, move, facts)


@entry
def _watch(
    fields: Any, table: Table, moves: Shorts, view: Table, scratch: Shorts, views: Bytes, facts: Any
) -> bool:
    rules = Rules(*fields)
    for made in range(len(moves) + 1):
        hide(rules, table, view)
        pack(view, views[made], 0)
        if made < len(moves):
            _make_and_describe(rules, table, move_at(moves, made), view, scratch, facts[made])
    return is_won(rules, table)


def watch(game: Game, opening: Table, moves: Sequence[int]) -> SeenGame:
    """The moves must be legal."""
    views, facts = new_packed(len(moves) + 1), np.zeros(len(moves), _FACTS)
    line = np.array(moves, np.int16)
    won = _watch(tuple(game.rules), opening.copy(), line, new_table(), new_moves(), views, facts)
    return SeenGame(views, line.tolist(), facts, won)
