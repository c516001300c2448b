"""What the network is told about a position: a short list of rows, none of which names a suit.

Each kind of input is a block of rows, picked by a few small numbers. Changing a block makes the
shipped networks meaningless, so it means training them again.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import (
    FACES,
    FLOOR,
    RANKS,
    SUIT_STEP,
    UNSEEN,
    continues_run,
    in_sequence,
    is_face_down,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.rules import Rules, deals_left, foundation_count
from pauchok.engine.game.table import (
    MAX_CARDS,
    Table,
    card_at,
    foundation_top,
    height,
    removed_count,
    stock_size,
    top_card,
)
from pauchok.engine.kernels.jit import Bytes, Shorts, at, kernel, routine
from pauchok.engine.kernels.vectors import WIDTH, bit_count
from pauchok.engine.players.view import count_unseen

MAX_INPUTS = 8 * MAX_CARDS

_blocks: list[int] = []


def _block(*sizes: int) -> tuple[int, ...]:
    """A block's first row, then the size of each of its five axes."""
    first = sum(_blocks)
    _blocks.append(math.prod(sizes))
    return (first, *sizes, *[1] * (5 - len(sizes)))


# What a run lies on, and where the nearest card is that it could move to.
ON_FLOOR, ON_FACE_DOWN, ON_PARENT, ON_HIGHER, ON_LOWER = range(5)
DEEP, SAME_COLUMN, NOT_IN_SIGHT = range(3, 6)

HOUSE_RULES = _block(2, 2, 2)
DECK = _block(3, 2)
UNSEEN_RANK = _block(RANKS, 9)
RUN_SPAN = _block(RANKS, RANKS, 3)
RUN_SEAT = _block(RANKS, 5, 4)
RUN_PARENTS = _block(5, 3, 6, 6, 3)
RUN_OVER_HIDDEN = _block(5, 7, 4, 3, 2)
RUN_OVER_LOWER = _block(RANKS, 3, 4, 3)
RUN_TO_FOUNDATION = _block(8, 6, 5, 2)
COLUMN_SHAPE = _block(7, 8, 5)
COLUMN_OUTLOOK = _block(6, 2, 2, 4, 3)
COLUMN_TOP = _block(5, 2, 2, 2)
FOUNDATION_TOP = _block(RANKS + 1, 5, 2)
ROOM = _block(6, 4, 9)
HIDDEN = _block(6, 23)
LANDING_ODDS = _block(11, 4)
RUN_BURIAL = _block(5, 4, 5, 4, 2)
SUIT_IN_REACH = _block(RANKS + 1, RANKS + 1, 2)
RANK_IN_REACH = _block(RANKS, 4, 4)
INPUT_ROWS = sum(_blocks)

_EVERY_SUIT = sum(1 << suit * SUIT_STEP for suit in range(4))
_FAR = 255
_RANK_BITS = 4  # a count for each rank is kept in this many bits of one integer
_RUN = np.dtype(
    [
        (name, "i8")
        for name in ("head", "tail", "depth", "breaks", "seat", "column", "hidden", "beneath")
    ]
)


class InputList(NamedTuple):
    rows: Shorts
    runs: NDArray[Any]
    unseen: Bytes  # by face, then by rank
    nearest: Bytes  # by face, then by rank: the depth and column of the shallowest run's tail


def new_input_list() -> InputList:
    by_face_then_rank = np.zeros(FACES + SUIT_STEP, np.uint8)
    rows, runs = np.zeros(MAX_INPUTS, np.int16), np.zeros(MAX_CARDS, _RUN)
    return InputList(rows, runs, by_face_then_rank, by_face_then_rank.copy())


@kernel
def _row(block: Any, a: int, b: int, c: int = 0, d: int = 0, e: int = 0) -> int:
    """A block's row. Values past the end of an axis count as its last."""
    row = min(a, block[1] - 1) * block[2] + min(b, block[2] - 1)
    row = row * block[3] + min(c, block[3] - 1)
    row = row * block[4] + min(d, block[4] - 1)
    return int(block[0] + row * block[5] + min(e, block[5] - 1))


@kernel
def _put(inputs: InputList, count: int, row: int) -> int:
    inputs.rows[at(count)] = row
    return count + 1


@kernel
def _unseen(inputs: InputList, face: int) -> int:
    return int(np.int64(inputs.unseen[at(face)]))


@kernel
def _any_suit(rank: int) -> int:
    return FACES + rank


@routine
def list_fixed_inputs(inputs: InputList, rules: Rules, view: Table) -> int:
    """The inputs that stay the same until a card shows. Comes before `list_inputs`."""
    count_unseen(rules, view, inputs.unseen)
    switches = int(rules.deal_on_empty), int(rules.kings_only), int(rules.mixed_runs)
    count = _put(inputs, 0, _row(HOUSE_RULES, switches[0], switches[1], switches[2]))
    count = _put(inputs, count, _row(DECK, rules.suits // 2, rules.columns // 10))
    for rank in range(1, RANKS + 1):
        for suit in range(4):
            inputs.unseen[_any_suit(rank)] += inputs.unseen[make_card(rank, suit)]
        count = _put(inputs, count, _row(UNSEEN_RANK, rank - 1, _unseen(inputs, _any_suit(rank))))
    return count


@kernel
def stage_of(inputs: InputList, rules: Rules, view: Table) -> tuple[int, int]:
    """The deals to come and the other cards not yet seen. Follows `list_fixed_inputs`."""
    unseen = 0
    for rank in range(1, RANKS + 1):
        unseen += _unseen(inputs, _any_suit(rank))
    return deals_left(rules, view), min(unseen - stock_size(view), WIDTH - 1)


@kernel
def _seat(lower: int, head: int) -> int:
    if lower == FLOOR:
        return ON_FLOOR
    if is_face_down(lower):
        return ON_FACE_DOWN
    if in_sequence(lower, head):
        return ON_PARENT
    return ON_HIGHER if rank_of(lower) > rank_of(head) else ON_LOWER


@kernel
def _find_runs(inputs: InputList, table: Table, column: int, found: int) -> tuple[int, int, int]:
    """Record a column's runs from its foot up. Returns the new total, hidden cards and breaks."""
    hidden = breaks = beneath = 0
    lower = FLOOR
    for level in range(1, height(table, column) + 1):
        card = card_at(table, column, level)
        if rank_of(card) == UNSEEN:
            hidden += is_face_down(card)
        else:
            if not continues_run(lower, card):
                run = inputs.runs[at(found)]
                run["head"], run["seat"], run["beneath"] = card, _seat(lower, card), beneath
                run["column"], run["hidden"] = column, hidden
                breaks += run["seat"] != ON_PARENT
                found += 1
            inputs.runs[at(found - 1)]["tail"] = card
            beneath |= 1 << card
        lower = card
    return found, hidden, breaks


@kernel
def _note_tails(inputs: InputList, first: int, end: int) -> None:
    breaks = 0
    for index in range(end - 1, first - 1, -1):
        run = inputs.runs[at(index)]
        run["depth"], run["breaks"] = end - 1 - index, breaks
        breaks += run["seat"] != ON_PARENT
        place = min(run["depth"], DEEP) * SUIT_STEP + run["column"]
        for key in (at(run["tail"]), at(_any_suit(rank_of(run["tail"])))):
            inputs.nearest[key] = min(place, np.int64(inputs.nearest[key]))


@kernel
def _whereabouts(inputs: InputList, key: int, column: int) -> int:
    place = int(np.int64(inputs.nearest[at(key)]))
    found = SAME_COLUMN if place & (SUIT_STEP - 1) == column else place >> 4
    return NOT_IN_SIGHT if place == _FAR else found


@kernel
def _gap_to_foundation(rules: Rules, table: Table, card: int) -> int:
    gap = RANKS
    for foundation in range(foundation_count(rules)):
        distance = card - foundation_top(table, foundation) - 1
        gap = min(gap, distance if 0 <= distance < rank_of(card) else RANKS)
    return gap


@kernel
def _describe_run(inputs: InputList, rules: Rules, table: Table, run: Any, count: int) -> int:
    head, tail, depth, seat = run["head"], run["tail"], run["depth"], run["seat"]
    rank, beneath = rank_of(head), run["beneath"]
    any_parent = _whereabouts(inputs, _any_suit(rank + 1), run["column"])
    own_parent = _whereabouts(inputs, head + 1, run["column"])
    to_come = _unseen(inputs, _any_suit(rank + 1))
    parents = bit_count(beneath & _EVERY_SUIT << rank + 1)
    lower = bit_count(beneath & _EVERY_SUIT * ((1 << rank) - 1))
    own_lower = bit_count(beneath >> suit_of(head) * SUIT_STEP & (1 << rank) - 1)
    count = _put(inputs, count, _row(RUN_SPAN, rank - 1, rank_of(tail) - 1, depth))
    count = _put(inputs, count, _row(RUN_SEAT, rank - 1, seat, depth))
    count = _put(inputs, count, _row(RUN_PARENTS, seat, depth, any_parent, own_parent, to_come))
    own_to_come = _unseen(inputs, head + 1)
    over = _row(RUN_OVER_HIDDEN, seat, run["hidden"], depth, parents, own_to_come)
    count = _put(inputs, count, over)
    burial = _row(RUN_BURIAL, seat, run["breaks"], depth, (head - tail + 1) // 2, run["hidden"])
    count = _put(inputs, count, burial)
    if seat >= ON_PARENT:
        over = _row(RUN_OVER_LOWER, rank - 1, own_lower, (lower + 1) // 2, seat - ON_PARENT)
        count = _put(inputs, count, over)
    if rules.one_by_one:
        gap, waits = _gap_to_foundation(rules, table, tail), _unseen(inputs, tail - 1)
        count = _put(inputs, count, _row(RUN_TO_FOUNDATION, gap, depth, seat, waits))
    return count


@kernel
def _describe_tops(inputs: InputList, rules: Rules, table: Table, count: int) -> int:
    """The exposed cards, and the odds that a card yet to show can land on one."""
    ranks = landings = empties = unseen = 0
    more_deals = min(stock_size(table), 1)
    for column in range(rules.columns):
        top = top_card(table, column)
        empties += top == FLOOR
        if top != FLOOR and top != UNSEEN:
            children = _unseen(inputs, _any_suit(rank_of(top) - 1))
            doubled = ranks >> rank_of(top) & 1
            row = _row(COLUMN_TOP, children, _unseen(inputs, top - 1), doubled, more_deals)
            count = _put(inputs, count, row)
            landings += 0 if doubled else children
            ranks |= 1 << rank_of(top)
    for rank in range(1, RANKS + 1):
        unseen += _unseen(inputs, _any_suit(rank))
    count = _put(inputs, count, _row(LANDING_ODDS, 15 * landings // max(unseen, 1), empties))
    room = _row(ROOM, deals_left(rules, table), empties, removed_count(table) // RANKS)
    return _put(inputs, count, room)


@kernel
def _rank_count(counts: int, rank: int) -> int:
    return counts >> _RANK_BITS * rank & (1 << _RANK_BITS) - 1


@kernel
def _of_suit(faces: int, suit: int) -> int:
    """The ranks that a set of faces has in one suit."""
    return faces >> suit * SUIT_STEP & (1 << SUIT_STEP) - 1


@kernel
def _describe_reach(inputs: InputList, table: Table, runs: int, count: int) -> int:
    """How much of each suit is in sight and in reach, and which ranks seek or offer a place."""
    in_sight = in_reach = seekers = offers = 0
    for index in range(runs):
        run = inputs.runs[at(index)]
        cards, unburied = (2 << run["head"]) - (1 << run["tail"]), int(run["breaks"] == 0)
        in_sight, in_reach = in_sight | cards, in_reach | cards * unburied
        seekers += (unburied & (run["seat"] != ON_PARENT)) << _RANK_BITS * rank_of(run["head"])
        offers += (run["depth"] == 0) << _RANK_BITS * rank_of(run["tail"])
    for suit in range(4):
        if _of_suit(in_sight, suit):
            ranks = bit_count(_of_suit(in_sight, suit)), bit_count(_of_suit(in_reach, suit))
            count = _put(inputs, count, _row(SUIT_IN_REACH, ranks[0], ranks[1], stock_size(table)))
    for rank in range(1, RANKS + 1):
        seeking, offering = _rank_count(seekers, rank), _rank_count(offers, rank)
        if seeking or offering:
            count = _put(inputs, count, _row(RANK_IN_REACH, rank - 1, seeking, offering))
    return count


@kernel
def _describe_foundations(inputs: InputList, rules: Rules, table: Table, count: int) -> int:
    for foundation in range(foundation_count(rules)):
        top = foundation_top(table, foundation)
        row = _row(FOUNDATION_TOP, rank_of(top), deals_left(rules, table), _unseen(inputs, top + 1))
        count = _put(inputs, count, row)
    return count


@routine
def list_inputs(inputs: InputList, rules: Rules, table: Table, count: int) -> int:
    """Write a position's inputs from `count` on, and return the new count."""
    for key in range(FACES + SUIT_STEP):
        inputs.nearest[key] = _FAR
    runs = all_hidden = 0
    deals = deals_left(rules, table)
    for column in range(rules.columns):
        first = runs
        runs, hidden, breaks = _find_runs(inputs, table, column, first)
        _note_tails(inputs, first, runs)
        all_hidden += hidden
        dealt_on, showing = int(column < stock_size(table)), int(top_card(table, column) == UNSEEN)
        count = _put(inputs, count, _row(COLUMN_SHAPE, hidden, runs - first, breaks))
        count = _put(inputs, count, _row(COLUMN_OUTLOOK, deals, dealt_on, showing, hidden, breaks))
    for index in range(runs):
        count = _describe_run(inputs, rules, table, inputs.runs[at(index)], count)
    count = _describe_reach(inputs, table, runs, count)
    if rules.one_by_one:
        count = _describe_foundations(inputs, rules, table, count)
    count = _put(inputs, count, _row(HIDDEN, deals, all_hidden * 52 // rules.cards))
    return _describe_tops(inputs, rules, table, count)
