"""Pruning that cannot lose a win, for games in which whole runs leave.

With the stock out, until a column empties or a run leaves, all that play can do is to dig: move
a column's last sequence onto an exposed card one rank higher. A small search over how deep each
column is dug shows if either could ever happen. `docs/solver.md` has the proof.

It holds wherever groups descend, so not with `any-cards`. It lets any suit build, which allows
every move that a stricter `build` does.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import face_of, in_sequence, rank_of
from pauchok.engine.game.rules import Rules, is_joined
from pauchok.engine.game.table import Table, card_at, height
from pauchok.engine.kernels.jit import kernel, routine
from pauchok.engine.solver.digs import (
    COUNT_BITS,
    LEVEL_BITS,
    MOST_COLUMNS,
    has_whole_suit,
    packed_field,
)

Digs = NDArray[Any]

_MOST_DIGS = 128  # past this many, it gives up and prunes nothing
_DIG = np.dtype(
    [
        ("levels", "i8"),  # by column: the highest card that is still in its first place
        ("exposed", "i8"),  # by rank: how many are exposed now
        ("ever_exposed", "i8"),  # a set of ranks
        ("in_play", "i8"),  # a set of faces: those in sequences that have come to the top
    ]
)


def new_digs() -> Digs:
    return np.zeros(_MOST_DIGS, _DIG)


@kernel
def _sequence(rules: Rules, table: Table, column: int, level: int) -> tuple[int, int, int]:
    """The sequence that ends at a level: its head's level, its faces and its joints' ranks.

    A joint is a card whose child must go elsewhere before the head can move.
    """
    card, lower = card_at(table, column, level), card_at(table, column, level - 1)
    faces, joints = 1 << face_of(card), 0
    while in_sequence(lower, card):
        faces |= 1 << lower
        joints |= int(not is_joined(rules, lower, card)) << rank_of(lower)
        level -= 1
        card, lower = lower, card_at(table, column, level - 1)
    return level, faces, joints


@kernel
def _expose(rules: Rules, table: Table, dig: Any, column: int, level: int) -> None:
    rank = rank_of(card_at(table, column, level))
    dig["exposed"] += 1 << rank * COUNT_BITS
    dig["ever_exposed"] |= 1 << rank
    dig["in_play"] |= _sequence(rules, table, column, level)[1]


@kernel
def _is_known(digs: Digs, count: int, levels: int) -> bool:
    known = False
    for index in range(count):
        known |= digs[index]["levels"] == levels
    return known


@kernel
def _dig_on(rules: Rules, table: Table, digs: Digs, index: int, count: int) -> int:
    """Add the digs that follow one. Returns the new count, or 0 if a column might empty."""
    dig = digs[index]
    for column in range(rules.columns):
        level = packed_field(dig["levels"], column, LEVEL_BITS)
        head, _, joints = _sequence(rules, table, column, level)
        parent = rank_of(card_at(table, column, head)) + 1
        if not packed_field(dig["exposed"], parent, COUNT_BITS) or joints & ~dig["ever_exposed"]:
            continue
        if head == 1 or count == len(digs):
            return 0
        levels = dig["levels"] - (level - head + 1 << column * LEVEL_BITS)
        if not _is_known(digs, count, levels):
            digs[count] = dig
            digs[count]["levels"] = levels
            digs[count]["exposed"] -= 1 << parent * COUNT_BITS
            _expose(rules, table, digs[count], column, head - 1)
            count += 1
    return count


@routine
def is_jammed(rules: Rules, table: Table, digs: Digs) -> bool:
    """With the stock out: can no column ever be emptied, and no run ever be completed?"""
    if rules.any_cards or rules.columns > MOST_COLUMNS:
        return False
    first = digs[0]
    first["levels"] = first["exposed"] = first["ever_exposed"] = first["in_play"] = 0
    for column in range(rules.columns):
        if not 0 < height(table, column) < 1 << LEVEL_BITS:
            return False
        first["levels"] |= height(table, column) << column * LEVEL_BITS
        _expose(rules, table, first, column, height(table, column))
    index, count = 0, 1
    while index < count and not has_whole_suit(digs[index]["in_play"]):
        index, count = index + 1, _dig_on(rules, table, digs, index, count)
    return index == count
