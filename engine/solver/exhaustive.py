"""The search that proves losses: it tries every move, and can be paused.

Only the positions that wait their turn are kept whole. One that is done with leaves a key and a
step of the trail, so several times as many fit in memory as in a `Tree`. The last round goes
first, which keeps the waiting ones few, and within a round the best score, which finds wins.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import (
    DEAL,
    MAX_MOVES,
    Rules,
    add_waste_moves,
    apply_move,
    can_deal,
    from_column,
    has_waste,
    is_won,
    legal_moves,
    move_at,
    new_moves,
    table_moves,
)
from pauchok.engine.game.table import (
    PACKING_SLACK,
    Table,
    copy_table,
    empty_count,
    new_table,
    pack,
    packed_size,
    removed_count,
    stock_size,
    unpack,
    waste_size,
)
from pauchok.engine.kernels.jit import Bytes, Ints, Longs, Shorts, at, entry, kernel, routine
from pauchok.engine.search.keys import Keys, forget_all, is_new, key_after, new_keys, position_key
from pauchok.engine.search.queues import (
    MAX_QUEUES,
    Queues,
    dequeue_first,
    enqueue,
    has_waiting,
    new_queues,
)
from pauchok.engine.search.scores import is_one_way, move_gain, score_table
from pauchok.engine.solver.dead_ends import DeadEnds, is_lost, new_dead_ends
from pauchok.engine.solver.foresight import foreseen_gain, rounds_left, study_stock
from pauchok.engine.solver.proofs import NO_MOVE, safe_foundation_move
from pauchok.engine.solver.search import LONGEST_SOLUTION, Guide, coarseness, guide_score
from pauchok.engine.solver.trail import (
    START,
    Status,
    Trail,
    depth_of,
    new_trail,
    survives,
    write_step,
)
from pauchok.engine.solver.waste import key_with_waste, was_on_top_before

_STOCK_CARD_COST = 150  # points, for each card that has yet to leave a waste and its stock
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
        new_keys(capacity),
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
def _starts_in_a_column(move: int) -> bool:
    """Only for these do a key and a score follow from those of the position before."""
    return move != DEAL and from_column(move)


@kernel
def _try(guide: Guide, search: Exhaustive, rules: Rules, slot: int, move: int) -> bool:
    """Keep the position after a move unless it is lost or not new, and say whether it is won."""
    table, parent = search.table, search.parent
    copy_table(parent, table, rules.columns)
    alive = survives(search.ends, rules, table, move, True)
    search.counts[SPENT] += alive or move != DEAL  # a deal that loses is part of its parent's cost
    if not alive:
        return False
    run_left = not rules.one_by_one and removed_count(table) != removed_count(parent)
    if run_left or not _starts_in_a_column(move):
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
def _expand(guide: Guide, search: Exhaustive, rules: Rules, slot: int) -> bool:
    """Try every move from a waiting position, and say whether one wins."""
    parent = search.parent
    unpack(search.positions, _packed_start(rules, slot), parent, rules.columns)
    key = position_key(search.keys, rules, parent, True)
    forced = safe_foundation_move(rules, parent)
    search.moves[0] = forced
    for index in range(legal_moves(rules, parent, search.moves) if forced == NO_MOVE else 1):
        move = move_at(search.moves, index)
        if _starts_in_a_column(move) and not _is_new(
            search, key_after(search.keys, parent, key, move)
        ):
            continue
        if _try(guide, search, rules, slot, move):
            return True
    return False


@kernel
def _score_with_waste(guide: Guide, rules: Rules, table: Table) -> int:
    to_come = stock_size(table) + waste_size(table)
    return score_table(guide.scores, rules, table) - _STOCK_CARD_COST * to_come


@routine
def _try_all(
    guide: Guide, search: Exhaustive, rules: Rules, slot: int, deals: int, count: int
) -> bool:
    """With a waste: `_try` each of `search.moves`, so many deals after a waiting position."""
    table, origin = search.table, search.waiting[at(slot)]["step"]
    for index in range(count):
        move = move_at(search.moves, index)
        copy_table(search.parent, table, rules.columns)
        is_tested = move != DEAL and is_one_way(rules, table, move)
        apply_move(rules, table, move)
        if not _is_new(search, key_with_waste(rules, table)):
            continue
        search.counts[SPENT] += 1
        if is_tested and not is_won(rules, table) and is_lost(search.ends, rules, table):
            continue
        write_step(search.trail, search.counts[STEPS], origin, move, deals)
        _keep(guide, search, rules, _score_with_waste(guide, rules, table))
        if is_won(rules, table):
            return True
    return False


@kernel
def _deal_to_each_card(guide: Guide, search: Exhaustive, rules: Rules, slot: int) -> bool:
    """Try each card that deals alone bring to the top of the waste, in the first pass that does."""
    parent, first_size = search.parent, waste_size(search.parent)
    deals, turned_over = 0, False
    while can_deal(rules, parent) and not (turned_over and stock_size(parent) == 0):
        turned_over |= stock_size(parent) == 0
        apply_move(rules, parent, DEAL)
        deals += 1
        is_old = turned_over and was_on_top_before(rules, parent, first_size)
        if waste_size(parent) > 0 and not is_old:
            count = add_waste_moves(rules, parent, search.moves, 0)
            if _try_all(guide, search, rules, slot, deals, count):
                return True
    return False


@kernel
def _expand_with_waste(guide: Guide, search: Exhaustive, rules: Rules, slot: int) -> bool:
    """A deal that is allowed at any time can wait until the waste's new top card is played."""
    parent, moves = search.parent, search.moves
    unpack(search.positions, _packed_start(rules, slot), parent, rules.columns)
    moves[0] = safe_foundation_move(rules, parent)
    if moves[0] != NO_MOVE:
        return _try_all(guide, search, rules, slot, 0, 1)
    if rules.deal_when_stuck:
        return _try_all(guide, search, rules, slot, 0, legal_moves(rules, parent, moves))
    won = _try_all(guide, search, rules, slot, 0, table_moves(rules, parent, moves))
    return won or _deal_to_each_card(guide, search, rules, slot)


@kernel
def _begin(guide: Guide, search: Exhaustive, rules: Rules, start: Table) -> None:
    forget_all(search.keys)
    if has_waste(rules):
        _is_new(search, key_with_waste(rules, start))
        search.counts[_FIRST_SCORE] = _score_with_waste(guide, rules, start)
    else:
        study_stock(guide.foresight, rules, start)
        _is_new(search, position_key(search.keys, rules, start, True))
        search.counts[_FIRST_SCORE] = guide_score(guide, rules, start)
    copy_table(start, search.table)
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
        if has_waste(rules):
            won = _expand_with_waste(guide, search, rules, slot)
        else:
            won = _expand(guide, search, rules, slot)
        if won:
            return Status.WON
        _free_slot(search, slot)
    return Status.ENDED
