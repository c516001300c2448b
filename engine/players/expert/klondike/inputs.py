"""What the network is told of an end: a row of weights for each small pattern of cards.

No pattern names a suit, so what is learned of one holds for all.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import (
    ACE,
    FACES,
    KING,
    SUIT_STEP,
    UNSEEN,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import Ints, Longs, at, kernel, routine
from pauchok.engine.kernels.vectors import bit_count, lowest_bit
from pauchok.engine.players.expert.blocks import Block, Shape, block_after, put, rows_in
from pauchok.engine.search.card_sets import ALL_CARDS, KINGS
from pauchok.engine.solver.klondike.deadlock import Reach, reach_of
from pauchok.engine.solver.klondike.state import (
    Layout,
    State,
    bare,
    empty_columns,
    face_up,
    has_open_stock,
    next_up,
    with_a_place,
)
from pauchok.engine.solver.klondike.twins import children, holds, parents, with_twins

MOST_ROWS = 200  # of one end
STAGES = 4

# Where a card is. `_note_places` makes these from three sets.
_UP, _LOOSE, _ON_FACE_DOWN, _ON_FLOOR, _FACE_DOWN, _PLAYABLE, _OUT_OF_REACH = range(7)
_PLACES = 7
_PAIRS = _PLACES * (_PLACES + 1) // 2  # of places, in either order
_DEEPEST = 6
_MOST_UNSEEN = 21
_COLOUR_STEP = 2 * SUIT_STEP


class _Next(IntEnum):
    """How the card that a deal would turn onto a stock card stands to it."""

    NONE = 0
    SUCCESSOR = 1
    HIGHER_IN_SUIT = 2
    PREDECESSOR = 3
    LOWER_IN_SUIT = 4
    CHILD = 5
    PARENT = 6
    TWIN = 7
    LOWER = 8
    HIGHER = 9


_SHAPES: list[Shape] = []


def _block(*shape: int) -> Block:
    block = block_after(_SHAPES, shape)
    _SHAPES.append(shape)
    return block


_TWINS_AND_PARENTS = _block(5, _PAIRS, _PAIRS)
_TWINS = _block(KING + 1, _PAIRS, 3)
_IN_SUIT = _block(6, 3, _PLACES, _PLACES, 3)
_HEAD = _block(_DEEPEST + 1, KING + 1, 3)
_HEAD_AND_PARENTS = _block(4, _PAIRS, _PLACES)
_HEAD_IN_SUIT = _block(_DEEPEST + 1, 8, 4, 3)
_STOCK_RANK = _block(3, KING + 1, 2, 4, 2)
_STOCK_PROSPECTS = _block(3, 2, 4, 5, 4, 4)
_STOCK_NEIGHBOUR = _block(3, len(_Next), 4, 4, 2)
_TURNS_IN_HAND = _block(_MOST_UNSEEN + 1, _DEEPEST + 1, 4, 4)
_ROOM_NOW = _block(_MOST_UNSEEN + 1, _MOST_UNSEEN + 1, 2)
_ROOM_SOON = _block(_MOST_UNSEEN + 1, _MOST_UNSEEN + 1, 2)
_STOCK_MOVES = _block(25, 6, STAGES)
_STOCK_WITHOUT_PLACE = _block(25, _MOST_UNSEEN + 1)
_STOCK_OUT_OF_REACH = _block(13, STAGES, 4)
_KINGS = _block(5, 5, 5, 4, 4)
_COLUMNS_TO_DIG = _block(8, _MOST_UNSEEN + 1, _DEEPEST + 1)
ROWS = rows_in(_SHAPES)


class Inputs(NamedTuple):
    rows: Ints
    places: Longs  # by face
    to_go: Longs  # by face: the lower cards of its suit that are not up
    unseen_to_go: Longs  # by face: those of them that are face down
    stock: Longs  # its cards in order, and then FLOOR


class _Outlook(NamedTuple):
    """Sets of cards, wherever they are."""

    lands_now: int
    lands_soon: int  # after moves that turn no card up, were places never to fill
    moves_now: int  # to a column or a foundation
    moves_soon: int


def new_inputs() -> Inputs:
    return Inputs(np.zeros(MOST_ROWS, np.int32), *(np.zeros(FACES, np.int64) for _ in range(4)))


@kernel
def stage_of(state: State) -> int:
    return min(STAGES - 1, (bit_count(state.face_down) - 1) // 5)


@kernel
def _nearness(now: int, soon: int, card: int) -> int:
    return (now >> card & 1) + (soon >> card & 1)


@kernel
def _note_places(inputs: Inputs, state: State, covering: int) -> None:
    ones = face_up(state) & ~covering | state.stock.playable
    twos = state.heads | state.stock.cards & ~state.stock.playable
    fours = state.face_down | state.stock.cards
    for suit in range(4):
        to_go = unseen = 0
        for card in range(make_card(ACE, suit), make_card(KING, suit) + 1):
            place = (ones >> card & 1) + 2 * (twos >> card & 1) + 4 * (fours >> card & 1)
            inputs.places[at(card)] = place
            inputs.to_go[at(card)] = to_go
            inputs.unseen_to_go[at(card)] = unseen
            to_go += place != _UP
            unseen += place == _FACE_DOWN


@kernel
def _pair(inputs: Inputs, card: int) -> int:
    """Where a card and its twin are."""
    one, other = inputs.places[at(card)], inputs.places[at(card ^ SUIT_STEP)]
    return int(max(one, other) * (max(one, other) + 1) // 2 + min(one, other))


@kernel
def _parent_pair(inputs: Inputs, card: int, empties: int) -> int:
    return empties if rank_of(card) == KING else _pair(inputs, (card ^ _COLOUR_STEP) + 1)


@kernel
def _put_twins(inputs: Inputs, outlook: _Outlook, empties: int, count: int) -> int:
    for suit in range(0, 4, 2):
        for rank in range(ACE, KING + 1):
            card = make_card(rank, suit)
            pair, parent_pair = _pair(inputs, card), _parent_pair(inputs, card, empties)
            if pair != _UP:
                lands = _nearness(outlook.lands_now, outlook.lands_soon, card)
                band = (rank - 1) // 3
                count = put(inputs.rows, count, _TWINS_AND_PARENTS, band, pair, parent_pair)
                count = put(inputs.rows, count, _TWINS, rank, pair, lands)
    return count


@kernel
def _put_suits(inputs: Inputs, state: State, count: int) -> int:
    """The next six cards that each foundation needs."""
    nexts = next_up(state)
    while nexts:
        first = lowest_bit(nexts)
        nexts &= nexts - 1
        for to_go in range(min(6, KING + 1 - rank_of(first))):
            card = first + to_go
            unseen, band = inputs.unseen_to_go[at(card)], (rank_of(card) - 1) // 2
            place, place_before = inputs.places[at(card)], inputs.places[at(card - 1)]
            count = put(inputs.rows, count, _IN_SUIT, to_go, unseen, place, place_before, band)
    return count


@kernel
def _put_heads(
    inputs: Inputs, layout: Layout, heads: int, outlook: _Outlook, empties: int, count: int
) -> int:
    while heads:
        card = lowest_bit(heads)
        heads &= heads - 1
        depth = layout.depth[at(card)]
        moves = _nearness(outlook.moves_now, outlook.moves_soon, card)
        parent_pair, twin = _parent_pair(inputs, card, empties), inputs.places[at(card ^ SUIT_STEP)]
        to_go, unseen = inputs.to_go[at(card)], inputs.unseen_to_go[at(card)]
        count = put(inputs.rows, count, _HEAD, depth, rank_of(card), moves)
        count = put(inputs.rows, count, _HEAD_AND_PARENTS, depth, parent_pair, twin)
        count = put(inputs.rows, count, _HEAD_IN_SUIT, depth, to_go, unseen, moves)
    return count


@kernel
def _relation(card: int, following: int) -> _Next:
    gap = rank_of(following) - rank_of(card)
    if not following:
        return _Next.NONE
    if suit_of(following) == suit_of(card):
        if gap > 0:
            return _Next.SUCCESSOR if gap == 1 else _Next.HIGHER_IN_SUIT
        return _Next.PREDECESSOR if gap == -1 else _Next.LOWER_IN_SUIT
    if (following ^ card) & _COLOUR_STEP and abs(gap) == 1:
        return _Next.PARENT if gap > 0 else _Next.CHILD
    if following == card ^ SUIT_STEP:
        return _Next.TWIN
    return _Next.HIGHER if gap > 0 else _Next.LOWER


@kernel
def _list_stock(inputs: Inputs, layout: Layout, cards: int) -> int:
    place = size = 0
    while layout.order[at(place)]:
        inputs.stock[at(size)] = lowest_bit(layout.order[at(place)])
        size += cards & layout.order[at(place)] != 0
        place += 1
    inputs.stock[at(size)] = 0
    return size


@kernel
def _put_stock(
    inputs: Inputs,
    draw: int,
    state: State,
    outlook: _Outlook,
    at_hand: int,
    wanted: int,
    size: int,
    count: int,
) -> int:
    """A card comes within reach when enough of those before it are played: these are its shifts."""
    hoped = with_twins(children(state.face_down)) | (state.face_down & next_up(state)) << 1
    hoped |= outlook.moves_soon
    rows, shifts, turned = inputs.rows, 0, 0
    for index in range(min(size, 24)):
        card, following = inputs.stock[at(index)], inputs.stock[at(index + 1)]
        turned = turned + 1 if turned < draw else 1
        # As if three were turned: 2 for the top card of a deal, and 0 for its first.
        phase = 2 if turned == draw else min(turned - 1, 1)
        playable = state.stock.playable >> card & 1
        moves = _nearness(outlook.moves_now, outlook.moves_soon, card) + (hoped >> card & 1)
        next_moves = _nearness(outlook.moves_now, outlook.moves_soon, following)
        next_moves = next_moves + (hoped >> following & 1) if following else 4
        use = (wanted >> card & 1) + 2 * (inputs.to_go[at(card)] == 0)
        after, relation = (size - 1 - index) // 3, _relation(card, following).value
        count = put(
            rows, count, _STOCK_RANK, phase, rank_of(card), playable, shifts, int(index < 6)
        )
        count = put(rows, count, _STOCK_PROSPECTS, phase, playable, moves, next_moves, shifts, use)
        count = put(rows, count, _STOCK_NEIGHBOUR, phase, relation, shifts, after, int(moves > 1))
        if moves > 1 and (playable or (shifts and holds(at_hand, card))):
            shifts += 1
    return count


@kernel
def _put_totals(
    inputs: Inputs,
    state: State,
    outlook: _Outlook,
    reach: Reach,
    covering: int,
    depth: int,
    count: int,
) -> int:
    unseen, stock, stage = bit_count(state.face_down), state.stock, stage_of(state)
    now = bit_count(covering & outlook.moves_now)
    soon = bit_count(covering & outlook.moves_soon & ~outlook.moves_now)
    room_now = bit_count(state.face_down & outlook.moves_now)
    room_soon = bit_count(state.face_down & outlook.moves_soon)
    stock_moves = bit_count(stock.playable & outlook.moves_now)
    placeless = bit_count(stock.cards & ~(reach.placed | reach.up))
    out_of_reach, turns = bit_count(stock.cards & ~reach.at_hand), now + soon
    count = put(inputs.rows, count, _TURNS_IN_HAND, unseen, depth, now, soon)
    count = put(inputs.rows, count, _ROOM_NOW, unseen, room_now, turns)
    count = put(inputs.rows, count, _ROOM_SOON, unseen, room_soon, turns)
    count = put(inputs.rows, count, _STOCK_MOVES, bit_count(stock.cards), stock_moves, stage)
    count = put(inputs.rows, count, _STOCK_WITHOUT_PLACE, placeless, unseen)
    count = put(inputs.rows, count, _STOCK_OUT_OF_REACH, out_of_reach, stage, turns)
    return put(inputs.rows, count, _COLUMNS_TO_DIG, bit_count(covering), unseen, depth)


@kernel
def _put_kings(inputs: Inputs, state: State, covering: int, empties: int, count: int) -> int:
    on_face_down, face_down = bit_count(KINGS & covering), bit_count(KINGS & state.face_down)
    in_stock = bit_count(KINGS & state.stock.cards)
    on_floor = bit_count(state.heads & ALL_CARDS & ~covering)
    return put(inputs.rows, count, _KINGS, on_face_down, face_down, in_stock, empties, on_floor)


@routine
def list_rows(inputs: Inputs, layout: Layout, rules: Rules, state: State, covering: int) -> int:
    """Of a state whose head `UNSEEN` is about to turn up. Returns how many rows there are.

    `covering` is its other heads that lie on face-down cards.
    """
    reach, lands_now = reach_of(layout, rules, state, covering), with_a_place(rules, state)
    moves_now = lands_now | next_up(state)
    moves_soon = (moves_now | reach.landing | reach.up | reach.up << 1) & ALL_CARDS
    outlook = _Outlook(lands_now, lands_now | reach.landing, moves_now, moves_soon)
    empties, depth = min(empty_columns(rules, state), 3), layout.depth[UNSEEN]
    _note_places(inputs, state, covering)
    count = _put_kings(inputs, state, covering, empties, 0)
    count = _put_totals(inputs, state, outlook, reach, covering, depth, count)
    count = _put_twins(inputs, outlook, empties, count)
    count = _put_suits(inputs, state, count)
    count = _put_heads(inputs, layout, state.heads & ALL_CARDS, outlook, empties, count)
    if has_open_stock(rules):
        return count
    wanted = with_twins(parents(covering)) & ~bare(state)
    size = _list_stock(inputs, layout, state.stock.cards)
    return _put_stock(inputs, rules.draw, state, outlook, reach.at_hand, wanted, size, count)
