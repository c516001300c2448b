"""A depth-first search that can be paused, and begun again in another order at little cost.

A step is a move that cannot be taken back, so no line comes round again, and a position whose steps
have all failed is lost for good. Only those are remembered, and they serve every later dive.

Between steps, loose cards may go up and come back. Each arrangement of the foundations that they
can reach is a stance, and a position's steps are those of all its stances.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import MAX_CARDS, Table
from pauchok.engine.kernels.jit import Longs, Shorts, at, entry, kernel, routine
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.kernels.vectors import lowest_bit
from pauchok.engine.solver.klondike.deadlock import is_blocked
from pauchok.engine.solver.klondike.moves import lasting_moves, reversible_ups
from pauchok.engine.solver.klondike.spelling import spell
from pauchok.engine.solver.klondike.state import (
    NO_CARD,
    STATE_FIELDS,
    Layout,
    State,
    after_free_moves,
    bare,
    free_move_up,
    has_klondike_rules,
    is_finished,
    is_in_sequence,
    play,
    read_state,
    ready_to_return,
    state_in,
    store_state,
    with_up,
)
from pauchok.engine.solver.klondike.twins import holds, parents, safe_cards, with_twins
from pauchok.engine.solver.trail import Status

_MOST_STANCES = 2**15  # along one line
_NOISE = 64  # a power of two, on the scale of `_promise`

LOSS = np.dtype([("key", "u8"), ("from_stock", "i8")])
_STANCE = np.dtype([("up", "i8"), ("origin", "i8")])
_FRAME = np.dtype(
    [
        *STATE_FIELDS,
        ("key", "u8"),
        ("from_stock", "i8"),  # the cards to try as the next from the stock
        ("failed", "i8"),  # those that failed when the position was met before
        ("first_stance", "i8"),
        ("stance", "i8"),
        ("stances_end", "i8"),
        ("ups", "i8"),  # the stance's steps that are still to be tried, as is the next
        ("landings", "i8"),
        ("card", "i8"),  # the step being tried, as is the next
        ("goes_up", "?"),
    ],
    align=True,
)
SPENT, _DEPTH, _SEED = range(3)


class Dive(NamedTuple):
    counts: Longs
    layout: Layout
    frames: NDArray[Any]  # the positions of the present line
    stances: NDArray[Any]
    losses: NDArray[Any]  # by the low bits of their keys; a new one evicts an old


def new_dive(layout: Layout, losses: int) -> Dive:
    """With room to remember so many losses, a power of two."""
    return Dive(
        np.zeros(3, np.int64),
        layout,
        np.empty(MAX_CARDS + 1, _FRAME),  # each of 52 cards steps at most twice
        np.empty(_MOST_STANCES, _STANCE),
        np.zeros(losses, LOSS),
    )


def with_more_room(dive: Dive, losses: int) -> Dive:
    known = dive.losses[dive.losses["key"] != 0]
    larger = np.zeros(losses, LOSS)
    larger[known["key"] & np.uint64(losses - 1)] = known
    return dive._replace(losses=larger)


@kernel
def key_of(state: State) -> np.uint64:
    """It leaves out which stock cards are playable: a loss lists those that were tried."""
    unmoved = state.face_down | state.heads | state.stock.cards
    key = scramble(scramble(np.uint64(unmoved)) + np.uint64(state.up))
    return scramble(key + np.uint64(state.stock.next_pass)) + np.uint64(state.stock.passes_left)


@kernel
def _loss_at(dive: Dive, key: np.uint64) -> Any:
    return dive.losses[key & np.uint64(len(dive.losses) - 1)]


@kernel
def _note_loss(dive: Dive, key: np.uint64, from_stock: int) -> None:
    loss = _loss_at(dive, key)
    loss["key"] = key
    loss["from_stock"] = from_stock


@kernel
def _state_at(dive: Dive, frame: Any, stance: int) -> State:
    return with_up(state_in(frame), dive.stances[at(stance)]["up"])


@kernel
def _add_stance(dive: Dive, frame: Any, up: int) -> None:
    for known in range(frame["first_stance"], frame["stances_end"]):
        if dive.stances[at(known)]["up"] == up:
            return
    stance = dive.stances[at(frame["stances_end"])]
    stance["up"] = up
    stance["origin"] = frame["stance"]
    frame["stances_end"] += 1


@kernel
def _next_stance(dive: Dive, rules: Rules, frame: Any) -> None:
    """List its steps, and the stances that are one move from it."""
    frame["stance"] += 1
    state = _state_at(dive, frame, frame["stance"])
    frame["ups"], frame["landings"] = lasting_moves(rules, state, frame["from_stock"])
    cards = reversible_ups(rules, state) | ready_to_return(rules, state)
    while cards:
        _add_stance(dive, frame, state.up ^ cards & -cards)
        cards &= cards - 1


@kernel
def _push(dive: Dive, state: State, key: np.uint64, from_stock: int, failed: int) -> None:
    depth = dive.counts[_DEPTH]
    first = dive.frames[at(depth - 1)]["stances_end"] if depth else 0
    dive.counts[_DEPTH] += 1
    frame = dive.frames[at(depth)]
    store_state(frame, state)
    frame["key"], frame["from_stock"], frame["failed"] = key, from_stock, failed
    frame["first_stance"] = frame["stances_end"] = first
    frame["stance"] = first - 1
    frame["ups"] = frame["landings"] = 0
    _add_stance(dive, frame, state.up)


@kernel
def _visit(dive: Dive, rules: Rules, state: State, from_stock: int) -> bool:
    """Go on from a position unless it is known to be lost, and say whether it is won."""
    state = after_free_moves(dive.layout, rules, state, 0)
    if is_finished(state):
        return True
    key = key_of(state)
    loss = _loss_at(dive, key)
    is_known = loss["key"] == key
    failed = loss["from_stock"] if is_known else 0
    from_stock &= state.stock.playable & ~failed
    if is_known and not from_stock:
        return False
    dive.counts[SPENT] += 1
    if is_blocked(dive.layout, rules, state):
        _note_loss(dive, key, failed | state.stock.playable)
    else:
        _push(dive, state, key, from_stock, failed)
    return False


@kernel
def _promise(layout: Layout, state: State, card: int, goes_up: bool) -> int:
    """It orders the steps: first those that turn a card up, then those that let a head move."""
    if holds(state.heads, card):
        depth = int(layout.depth[at(card)])
        return 100 + 3 * depth if depth else 50
    if goes_up:
        return 40 + 30 * holds(state.heads, card + 1) + 15 * holds(safe_cards(state.up), card)
    return 20 + 60 * holds(with_twins(parents(state.heads)) & ~bare(state), card)


@kernel
def _choose_step(dive: Dive, frame: Any, state: State) -> None:
    """Dives after the first add seeded noise, so that they fail in different places."""
    seed, best, cards = dive.counts[_SEED], -1, frame["ups"] | frame["landings"]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        promise = _promise(dive.layout, state, card, holds(frame["ups"], card))
        if seed:
            noise = np.int64(scramble(frame["key"] + np.uint64(seed << 6 | card)))
            promise += int(noise) & _NOISE - 1
        if promise > best:
            best, frame["card"] = promise, card
    frame["goes_up"] = holds(frame["ups"], frame["card"])
    if frame["goes_up"]:
        frame["ups"] ^= 1 << frame["card"]
    else:
        frame["landings"] ^= 1 << frame["card"]


@kernel
def _take_step(dive: Dive, rules: Rules, frame: Any) -> bool:
    state = _state_at(dive, frame, frame["stance"])
    _choose_step(dive, frame, state)
    after = play(dive.layout, rules, state, frame["card"], frame["goes_up"])
    stock_moved = holds(state.stock.cards, frame["card"])
    return _visit(dive, rules, after, after.stock.playable if stock_moved else frame["from_stock"])


@routine
def begin_dive(dive: Dive, rules: Rules, state: State, seed: int) -> bool:
    """Drop the present line, and say whether the position wins by free moves alone."""
    dive.counts[_DEPTH], dive.counts[_SEED] = 0, seed
    return _visit(dive, rules, state, state.stock.playable)


@routine
def dive_on(dive: Dive, rules: Rules, until: int) -> Status:
    """Go on until this many positions are spent in all. `ENDED` proves a loss."""
    while dive.counts[_DEPTH]:
        frame = dive.frames[at(dive.counts[_DEPTH] - 1)]
        if frame["ups"] | frame["landings"]:
            if dive.counts[SPENT] >= until:
                return Status.PAUSED
            if _take_step(dive, rules, frame):
                return Status.WON
        elif frame["stances_end"] + MAX_CARDS > len(dive.stances):
            return Status.FULL
        elif frame["stance"] + 1 < frame["stances_end"]:
            _next_stance(dive, rules, frame)
        else:
            _note_loss(dive, frame["key"], frame["failed"] | frame["from_stock"])
            dive.counts[_DEPTH] -= 1
    return Status.ENDED


@routine
def finds_win(dive: Dive, rules: Rules, state: State, budget: int) -> bool:
    """One dive, which takes nothing over from earlier ones."""
    for slot in range(len(dive.losses)):
        dive.losses[at(slot)]["key"] = 0
    dive.counts[SPENT] = 0
    return begin_dive(dive, rules, state, 0) or dive_on(dive, rules, budget) == Status.WON


@kernel
def _next_card(dive: Dive, frame: Any, state: State) -> int:
    """The card that takes the foundations one move nearer to the frame's present stance."""
    stance = dive.stances[at(frame["stance"])]
    while dive.stances[at(stance["origin"])]["up"] != state.up:
        stance = dive.stances[at(stance["origin"])]
    return lowest_bit(stance["up"] ^ state.up)


@routine
def spell_win(dive: Dive, rules: Rules, table: Table, state: State, line: Shorts) -> int:
    """Play the line that has just won on the table of its first state. Returns its length."""
    depth = length = 0
    in_frame = False
    while not is_finished(state):
        frame = dive.frames[at(depth)]
        card, goes_up = NO_CARD if in_frame else free_move_up(rules, state, 0), True
        if card == NO_CARD:
            in_frame = state.up != dive.stances[at(frame["stance"])]["up"]
            card = _next_card(dive, frame, state) if in_frame else frame["card"]
            goes_up = not holds(state.up, card) if in_frame else frame["goes_up"]
            depth += not in_frame
        length = spell(rules, table, state, card, goes_up, line, length)
        state = play(dive.layout, rules, state, card, goes_up)
    return length


@entry
def can_search(fields: Any, table: Table) -> bool:
    rules = Rules(*fields)
    return has_klondike_rules(rules) and is_in_sequence(rules, table)


@entry
def search_on(dive: Dive, rules: Rules, start: Table, seed: int, until: int) -> Status:
    """Go on with the dive of this seed, or begin it."""
    if seed != dive.counts[_SEED] or dive.counts[SPENT] == 0:  # noqa: SIM102
        if begin_dive(dive, rules, read_state(dive.layout, rules, start), seed):
            return Status.WON
    return dive_on(dive, rules, until)


@entry
def write_win(dive: Dive, rules: Rules, table: Table, line: Shorts) -> int:
    return spell_win(dive, rules, table, read_state(dive.layout, rules, table), line)
