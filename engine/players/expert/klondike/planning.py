"""A breadth-first search for the best ways to turn the next card up, with the stock known.

It never looks under a head. An end is left out if its last move was already on offer one step
earlier: what came between can as well be done after the card is seen.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import UNSEEN
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Longs, Shorts, at, kernel, routine
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.kernels.vectors import lowest_bit
from pauchok.engine.players.expert.klondike.inputs import Inputs, list_rows, new_inputs, stage_of
from pauchok.engine.players.expert.klondike.network import PatternNetwork, logit_of
from pauchok.engine.search.keys import Keys, forget_all, is_new, new_keys
from pauchok.engine.solver.klondike.moves import lasting_moves, reversible_ups
from pauchok.engine.solver.klondike.search import Dive, key_of, new_dive
from pauchok.engine.solver.klondike.spelling import spell
from pauchok.engine.solver.klondike.state import (
    NO_CARD,
    STATE_FIELDS,
    Layout,
    State,
    after_free_moves,
    free_move_up,
    play,
    ready_to_go_up,
    ready_to_return,
    state_in,
    store_state,
    with_up,
)
from pauchok.engine.solver.klondike.twins import holds, safe_cards

_ROOT = 0
_PERSISTENCE = 4_000  # positions more, for as long as no end is found
_WIDEST = 64  # more moves than any position has
_ENDGAME_BUDGET_PER_POSITION = 30
_NODE = np.dtype(
    [
        *STATE_FIELDS,
        ("ups_offered", "i8"),  # heads that could already leave one step earlier, as is the next
        ("landings_offered", "i8"),
        ("origin", "i4"),
        ("card", "i2"),
        ("goes_up", "?"),
    ],
    align=True,
)
_END = np.dtype([("logit", "f8"), ("node", "i4"), ("head", "i2"), ("goes_up", "?")], align=True)
_NODES, _ENDS = range(2)


class SetPlanner(NamedTuple):
    network: PatternNetwork
    layout: Layout
    inputs: Inputs
    counts: Longs
    nodes: NDArray[Any]
    ends: NDArray[Any]  # the best first
    keys: Keys
    positions: int
    dive: Dive  # for when no card is unknown
    endgame_budget: int


def new_set_planner(
    network: PatternNetwork, layout: Layout, positions: int, ends: int
) -> SetPlanner:
    """It goes on from so many positions, and keeps so many ends."""
    nodes = positions + _PERSISTENCE + _WIDEST
    return SetPlanner(
        network,
        layout,
        new_inputs(),
        np.zeros(2, np.int64),
        np.empty(nodes, _NODE),
        np.zeros(ends, _END),
        new_keys(nodes),
        positions,
        new_dive(layout, 1 << (4 * positions).bit_length()),
        _ENDGAME_BUDGET_PER_POSITION * positions,
    )


@kernel
def covering_heads(layout: Layout, heads: int) -> int:
    """Those that lie on face-down cards."""
    covering = 0
    while heads:
        covering |= (heads & -heads) * (layout.depth[at(lowest_bit(heads))] > 0)
        heads &= heads - 1
    return covering


@routine
def describe_end(planner: SetPlanner, rules: Rules, state: State, head: int, goes_up: bool) -> int:
    """List the rows of the position in which a head has just left, and return their count."""
    layout, others = planner.layout, state.heads ^ 1 << head
    covering = covering_heads(layout, others)
    layout.depth[UNSEEN] = layout.depth[at(head)]
    after = State(state.up | goes_up << head, state.face_down, others | 1 << UNSEEN, state.stock)
    after = after_free_moves(layout, rules, after, covering)
    return list_rows(planner.inputs, layout, rules, after, covering)


@kernel
def _keep_end(planner: SetPlanner, logit: float, node: int, head: int, goes_up: bool) -> None:
    """Ends of equal worth are taken for one position."""
    ends, count = planner.ends, planner.counts[_ENDS]
    rank = 0
    while rank < count and ends[at(rank)]["logit"] > logit:
        rank += 1
    if rank == len(ends) or (rank < count and ends[at(rank)]["logit"] == logit):
        return
    planner.counts[_ENDS] = min(count + 1, len(ends))
    for lower in range(planner.counts[_ENDS] - 1, rank, -1):
        ends[at(lower)] = ends[at(lower - 1)]
    end = ends[at(rank)]
    end["logit"], end["node"], end["head"], end["goes_up"] = logit, node, head, goes_up


@kernel
def _add_ends(planner: SetPlanner, rules: Rules, node: int, heads: int, goes_up: bool) -> None:
    state = state_in(planner.nodes[at(node)])
    while heads:
        head = lowest_bit(heads)
        heads &= heads - 1
        count = describe_end(planner, rules, state, head, goes_up)
        logit = logit_of(planner.network, planner.inputs.rows, count, stage_of(state))
        _keep_end(planner, logit, node, head, goes_up)


@kernel
def _add_node(
    planner: SetPlanner,
    state: State,
    origin: int,
    card: int,
    goes_up: bool,
    offered: tuple[int, int],
) -> None:
    if is_new(planner.keys, scramble(key_of(state) + np.uint64(state.stock.playable))):
        node = planner.nodes[at(planner.counts[_NODES])]
        planner.counts[_NODES] += 1
        store_state(node, state)
        node["origin"], node["card"], node["goes_up"] = origin, card, goes_up
        node["ups_offered"], node["landings_offered"] = offered


@routine
def _expand(planner: SetPlanner, rules: Rules, index: int, covering: int) -> None:
    node = planner.nodes[at(index)]
    state = state_in(node)
    ups, landings = lasting_moves(rules, state, state.stock.playable)
    offered = ups & covering, landings & covering
    as_good = node["landings_offered"] | node["ups_offered"] * rules.cards_return
    _add_ends(planner, rules, index, offered[0] & ~node["ups_offered"], True)
    _add_ends(planner, rules, index, offered[1] & ~as_good, False)
    ups, landings = ups & ~covering, landings & ~covering
    while ups | landings:
        card = lowest_bit(ups | landings)
        goes_up = holds(ups, card)
        ups, landings = (ups ^ 1 << card, landings) if goes_up else (ups, landings ^ 1 << card)
        after = play(planner.layout, rules, state, card, goes_up)
        after = after_free_moves(planner.layout, rules, after, covering)
        _add_node(planner, after, index, card, goes_up, offered)
    offered = offered[0] | node["ups_offered"], offered[1] | node["landings_offered"]
    reversible = reversible_ups(rules, state) | ready_to_return(rules, state)
    while reversible:
        card = lowest_bit(reversible)
        reversible &= reversible - 1
        after = with_up(state, state.up ^ 1 << card)
        _add_node(planner, after, index, card, holds(after.up, card), offered)


@routine
def plan(planner: SetPlanner, rules: Rules, state: State) -> int:
    """Returns how many ends it keeps. With none, the game is stuck."""
    covering = covering_heads(planner.layout, state.heads)
    state = after_free_moves(planner.layout, rules, state, covering)
    forget_all(planner.keys)
    planner.counts[_NODES] = planner.counts[_ENDS] = 0
    _add_node(planner, state, _ROOT, NO_CARD, False, (0, 0))
    safe = ready_to_go_up(state) & safe_cards(state.up)
    if safe:
        _add_ends(planner, rules, _ROOT, safe & -safe, True)
        return 1
    index = 0
    while index < planner.counts[_NODES] <= len(planner.nodes) - _WIDEST:
        if index >= planner.positions and planner.counts[_ENDS]:
            break
        _expand(planner, rules, index, covering)
        index += 1
    return int(planner.counts[_ENDS])


@kernel
def before_end(planner: SetPlanner, rank: int) -> tuple[State, int, bool]:
    """The state before an end's last move, the head that then leaves, and whether it goes up."""
    end = planner.ends[at(rank)]
    return state_in(planner.nodes[at(end["node"])]), int(np.int64(end["head"])), end["goes_up"]


@kernel
def _step_after(planner: SetPlanner, node: int, last: int) -> int:
    """The next node on the way to the last."""
    while planner.nodes[at(last)]["origin"] != node:
        last = planner.nodes[at(last)]["origin"]
    return last


@routine
def spell_end(
    planner: SetPlanner, rules: Rules, table: Table, state: State, rank: int, line: Shorts
) -> int:
    """Play the line to an end on the table of the state that was planned. Returns its length."""
    covering, (_, head, head_goes_up) = (
        covering_heads(planner.layout, state.heads),
        before_end(planner, rank),
    )
    index, last, length = _ROOT, int(np.int64(planner.ends[at(rank)]["node"])), 0
    while index != last or state.up != planner.nodes[at(index)]["up"]:
        card, goes_up = free_move_up(rules, state, covering), True
        if state.up == planner.nodes[at(index)]["up"]:
            index = _step_after(planner, index, last)
            card, goes_up = planner.nodes[at(index)]["card"], planner.nodes[at(index)]["goes_up"]
        length = spell(rules, table, state, card, goes_up, line, length)
        state = play(planner.layout, rules, state, card, goes_up)
    return spell(rules, table, state, head, head_goes_up, line, length)
