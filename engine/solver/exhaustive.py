"""The search that proves losses: it tries every move, and can be paused.

Only the positions that wait their turn are kept whole. One that is done with leaves a key and a
step of the trail, so several times as many fit in memory as in a `Tree`. The last round goes
first, which keeps the waiting ones few, and within a round the best score, which finds wins.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import DEAL, MAX_MOVES, move_at, new_moves
from pauchok.engine.game.rules import Rules, is_won
from pauchok.engine.game.table import (
    PACKING_SLACK,
    Table,
    copy_table,
    empty_count,
    new_table,
    pack,
    packed_size,
    removed_count,
    unpack,
)
from pauchok.engine.kernels.jit import Bytes, Ints, Longs, Shorts, at, entry, kernel
from pauchok.engine.search.keys import Keys, forget_all, is_new, key_after, new_keys, position_key
from pauchok.engine.search.queues import (
    MAX_QUEUES,
    Queues,
    dequeue_first,
    enqueue,
    has_waiting,
    new_queues,
)
from pauchok.engine.search.scores import move_gain
from pauchok.engine.search.stock_moves import list_steps
from pauchok.engine.solver.dead_ends import DeadEnds, new_dead_ends
from pauchok.engine.solver.foresight import foreseen_gain, rounds_left, study_stock
from pauchok.engine.solver.proofs import NO_MOVE, safe_foundation_move
from pauchok.engine.solver.search import (
    LONGEST_SOLUTION,
    Guide,
    coarseness,
    guide_score,
    makes_stock_moves,
)
from pauchok.engine.solver.trail import (
    START,
    Status,
    Trail,
    depth_of,
    new_trail,
    survives,
    write_step,
)

_WAITING_BYTES = 64 * 2**20
_WAITING = np.dtype([("step", "i4"), ("score", "i4")], align=True)
SPENT, STEPS, _KEYS, _SLOTS, _FREE, _FIRST_SCORE = range(6)


class Exhaustive(NamedTuple):
    counts: Longs
    trail: Trail
    waiting: NDArray[Any]  # by slot, as are the positions
    positions: Bytes
    free_slots: Ints
    keys: Keys
    queues: Queues
    ends: DeadEnds
    parent: Table
    table: Table
    moves: Shorts


def new_exhaustive(rules: Rules, capacity: int) -> Exhaustive:
    """Room for this many positions. Memory that the search does not reach is never touched."""
    size = packed_size(rules.cards)
    capacity += 2 * MAX_MOVES
    slots = min(capacity, _WAITING_BYTES // size)
    return Exhaustive(
        np.zeros(6, np.int64),
        new_trail(capacity),
        np.empty(slots, _WAITING),
        np.empty(slots * (size + PACKING_SLACK), np.uint8),
        np.empty(slots, np.int32),
        new_keys(capacity, rules),
        new_queues(slots),
        new_dead_ends(),
        new_table(),
        new_table(),
        new_moves(),
    )


@kernel
def _packed_start(rules: Rules, slot: int) -> int:
    """Slots are reused in any order, so each has room for what packing writes past its end."""
    return slot * (packed_size(rules.cards) + PACKING_SLACK)


@kernel
def _take_slot(search: Exhaustive) -> int:
    if search.counts[_FREE] == 0:
        search.counts[_SLOTS] += 1
        return int(search.counts[_SLOTS] - 1)
    search.counts[_FREE] -= 1
    return int(np.int64(search.free_slots[at(search.counts[_FREE])]))


@kernel
def _free_slot(search: Exhaustive, slot: int) -> None:
    search.free_slots[at(search.counts[_FREE])] = slot
    search.counts[_FREE] += 1


@kernel
def _is_new(search: Exhaustive, key: np.uint64) -> bool:
    new = is_new(search.keys, key)
    search.counts[_KEYS] += new
    return new


@kernel
def _has_room(search: Exhaustive) -> bool:
    """For all that one more position may lead to: each move takes up to two keys."""
    waiting = search.counts[_SLOTS] - search.counts[_FREE]
    slots_left = len(search.waiting) - waiting
    return bool(slots_left > MAX_MOVES and len(search.trail) - search.counts[_KEYS] > 2 * MAX_MOVES)


@kernel
def _keep(guide: Guide, search: Exhaustive, rules: Rules, score: int) -> None:
    """Let `search.table` wait its turn, as the position of the next step."""
    slot, step = _take_slot(search), search.counts[STEPS]
    search.counts[STEPS] += 1
    search.waiting[at(slot)]["step"] = step
    search.waiting[at(slot)]["score"] = score
    pack(search.table, search.positions, _packed_start(rules, slot), rules.columns)
    priority = score - search.counts[_FIRST_SCORE] - guide.move_cost * depth_of(search.trail, step)
    queue = min(rounds_left(rules, search.table), MAX_QUEUES - 1)
    enqueue(search.queues, queue, priority >> coarseness(rules), slot)


@kernel
def _score_after(guide: Guide, rules: Rules, table: Table, score: int, move: int) -> int:
    deals, empties = rounds_left(rules, table), empty_count(table, rules.columns)
    score += move_gain(guide.scores, rules, table, empties, move)
    return score + (foreseen_gain(guide.foresight, rules, table, deals, move) if deals else 0)


@kernel
def _try(guide: Guide, search: Exhaustive, rules: Rules, slot: int, move: int) -> bool:
    """Keep the position after a move unless it is lost or not new, and say whether it is won."""
    table, parent = search.table, search.parent
    copy_table(parent, table, rules.columns)
    alive = survives(search.ends, rules, table, move, True)
    search.counts[SPENT] += alive or move != DEAL  # a deal that loses is part of its parent's cost
    if not alive:
        return False
    if move == DEAL or (not rules.one_by_one and removed_count(table) != removed_count(parent)):
        fresh = _is_new(search, position_key(search.keys, rules, table, True))
        position_key(search.keys, rules, parent, True)  # `key_after` builds on the last one
        if not fresh:
            return False
        score = guide_score(guide, rules, table)
    else:
        score = _score_after(guide, rules, parent, search.waiting[at(slot)]["score"], move)
    write_step(search.trail, search.counts[STEPS], search.waiting[at(slot)]["step"], move)
    _keep(guide, search, rules, score)
    return is_won(rules, table)


@kernel
def _list_moves(search: Exhaustive, rules: Rules) -> int:
    search.moves[0] = safe_foundation_move(rules, search.parent)
    if search.moves[0] != NO_MOVE:
        return 1
    if makes_stock_moves(search.keys, rules):
        return list_steps(rules, search.parent, search.moves)
    return legal_moves(rules, search.parent, search.moves)


@kernel
def _expand(guide: Guide, search: Exhaustive, rules: Rules, slot: int) -> bool:
    """Try every move from a waiting position, and say whether one wins."""
    parent = search.parent
    unpack(search.positions, _packed_start(rules, slot), parent, rules.columns)
    key = position_key(search.keys, rules, parent, True)
    for index in range(_list_moves(search, rules)):
        move = move_at(search.moves, index)
        if move == DEAL or _is_new(search, key_after(search.keys, parent, key, move)):  # noqa: SIM102
            if _try(guide, search, rules, slot, move):
                return True
    return False


@kernel
def _begin(guide: Guide, search: Exhaustive, rules: Rules, start: Table) -> None:
    study_stock(guide.foresight, rules, start)
    forget_all(search.keys)
    _is_new(search, position_key(search.keys, rules, start, True))
    copy_table(start, search.table)
    search.counts[_FIRST_SCORE] = guide_score(guide, rules, start)
    search.counts[SPENT] = 1
    _keep(guide, search, rules, search.counts[_FIRST_SCORE])


@entry
def search_on(guide: Guide, search: Exhaustive, rules: Rules, start: Table, until: int) -> Status:
    """Go on until about this many positions are spent. `ENDED` proves a loss."""
    if search.counts[STEPS] == START:
        _begin(guide, search, rules, start)
    while has_waiting(search.queues):
        if search.counts[SPENT] >= until:
            return Status.PAUSED
        slot = dequeue_first(search.queues)
        too_deep = depth_of(search.trail, search.waiting[at(slot)]["step"]) >= LONGEST_SOLUTION
        if too_deep or not _has_room(search):
            return Status.FULL
        if _expand(guide, search, rules, slot):
            return Status.WON
        _free_slot(search, slot)
    return Status.ENDED
