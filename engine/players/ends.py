"""The best few ends of a planner's search, best first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import CODES, in_sequence
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, card_at, height
from pauchok.engine.kernels.jit import at, kernel, routine
from pauchok.engine.kernels.streams import scramble

Ends = NDArray[Any]
NO_END = -(2**62)


def new_ends(count: int) -> Ends:
    return np.zeros(
        count, np.dtype([("value", "i8"), ("outline", "i8"), ("visit", "i4"), ("deals", "i4")])
    )


@kernel
def clear_ends(ends: Ends) -> None:
    for rank in range(len(ends)):
        ends[rank]["value"] = NO_END


@kernel
def end_value(ends: Ends, rank: int) -> int:
    return int(ends[at(rank)]["value"])


@kernel
def best_value(ends: Ends) -> int:
    return end_value(ends, 0)


@kernel
def end_visit(ends: Ends, rank: int) -> int:
    return int(np.int64(ends[at(rank)]["visit"]))


@kernel
def end_deals(ends: Ends, rank: int) -> bool:
    return bool(ends[at(rank)]["deals"])


@kernel
def would_keep(ends: Ends, value: int) -> bool:
    return value > end_value(ends, len(ends) - 1)


@kernel
def _rank_to_give_up(ends: Ends, outline: int) -> int:
    for rank in range(len(ends) - 1):
        if end_value(ends, rank) == NO_END or ends[rank]["outline"] == outline:
            return rank
    return len(ends) - 1


@routine
def offer_end(ends: Ends, value: int, visit: int, deals: bool, outline: int) -> None:
    """Of the ends that share an outline, only the best is kept."""
    rank = _rank_to_give_up(ends, outline)
    if value <= end_value(ends, rank):
        return
    while rank > 0 and value > end_value(ends, rank - 1):
        ends[at(rank)] = ends[at(rank - 1)]
        rank -= 1
    end = ends[at(rank)]
    end["value"], end["outline"], end["visit"], end["deals"] = value, outline, visit, deals


@kernel
def outline_of(rules: Rules, table: Table, deals: bool) -> int:
    """A key that reversible shuffling leaves alone: where each column's last sequence starts."""
    key = np.uint64(deals)
    for column in range(rules.columns):
        level = height(table, column)
        while level > 1 and in_sequence(
            card_at(table, column, level - 1), card_at(table, column, level)
        ):
            level -= 1
        key += scramble(np.uint64(1 + level * CODES + card_at(table, column, level)))
    return int(np.int64(key))
