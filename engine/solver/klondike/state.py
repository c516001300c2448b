"""A position as a few sets of cards, and its moves.

The lowest face-up card of a column is its head, unless it is a king on the floor. Every other
face-up card is loose: it lies on a parent, or is such a king. A pile can always cross from its
parent to that card's bare twin, so where each loose card lies does not matter, and is left out.
"""

from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.cards import ALTERNATE_COLOURS, FACES, FLOOR, RANKS, face_of, make_card
from pauchok.engine.game.rules import UNLIMITED, Rules, has_waste, movable_count
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    card_at,
    face_down_in,
    foundation_top,
    height,
    redeals,
    stock_size,
    waste_size,
)
from pauchok.engine.kernels.jit import Longs, at, kernel, routine
from pauchok.engine.kernels.vectors import bit_count, lowest_bit
from pauchok.engine.search.card_sets import ALL_CARDS, KINGS
from pauchok.engine.solver.klondike.twins import (
    BASES,
    children,
    holds,
    outnumbering,
    parents,
    safe_cards,
)

NO_CARD = FLOOR


class Layout(NamedTuple):
    """Where the cards lay at the start, which no move changes."""

    under: Longs  # by face: the set of the one face-down card that it lies on, if any
    depth: Longs  # by face: the count of face-down cards beneath it
    earlier: Longs  # by face: the set of stock cards that a pass turns before it
    order: Longs  # the stock's cards as a pass turns them, each as a set, and then an empty set
    left: Longs  # working space


class Stock(NamedTuple):
    """The stock and the waste together."""

    cards: int
    playable: int  # those that deals alone can bring to the top of the waste
    next_pass: int  # those of them that cost one of a limited number of passes
    passes_left: int


class State(NamedTuple):
    up: int  # on the foundations, with their bases
    face_down: int
    heads: int
    stock: Stock


STATE_FIELDS = [(name, "i8") for name in (*State._fields[:-1], *Stock._fields)]


def new_layout() -> Layout:
    return Layout(*(np.zeros(FACES, np.int64) for _ in Layout._fields))


@kernel
def has_klondike_rules(rules: Rules) -> bool:
    """Whatever the columns, `draw`, `passes` and `cards_return`."""
    one_deck = rules.cards == 4 * RANKS and rules.suits == 4
    alternates = rules.build_match == ALTERNATE_COLOURS and rules.group_match == ALTERNATE_COLOURS
    columns = alternates and rules.kings_only and not rules.any_cards
    stock = has_waste(rules) and not rules.deal_when_stuck
    return one_deck and columns and stock and rules.one_by_one


@kernel
def is_in_sequence(rules: Rules, table: Table) -> bool:
    """Do each column's face-up cards move as one group? Only then is there a `State`."""
    for column in range(rules.columns):
        face_up = height(table, column) - face_down_in(table, column)
        if movable_count(rules, table, column) != face_up:
            return False
    return True


@kernel
def has_open_stock(rules: Rules) -> bool:
    """Can every card of the stock be had at any time, at no cost?"""
    return rules.draw == 1 and rules.passes == UNLIMITED


@kernel
def _every_turned(layout: Layout, rules: Rules, waste: int, count: int) -> int:
    """The top of a waste of this size, and each card that tops it in the rest of the pass."""
    cards = layout.left[at(count)]
    while waste < count:
        cards |= layout.left[at(waste)]
        waste += rules.draw
    return int(cards)


@routine
def stock_of(layout: Layout, rules: Rules, cards: int, waste: int, passes_left: int) -> Stock:
    """The stock of these cards, of which so many lie in the waste."""
    if has_open_stock(rules):
        return Stock(cards, cards, 0, 0)
    place = count = 0
    while layout.order[at(place)]:
        layout.left[at(count + 1)] = layout.order[at(place)]
        count += cards & layout.order[at(place)] != 0
        place += 1
    this_pass = _every_turned(layout, rules, waste, count)
    next_pass = _every_turned(layout, rules, 0, count) & ~this_pass
    if rules.passes == UNLIMITED:
        return Stock(cards, this_pass | next_pass, 0, 0)
    next_pass *= passes_left > 0
    return Stock(cards, this_pass | next_pass, next_pass, passes_left)


@kernel
def _read_stock(layout: Layout, rules: Rules, table: Table) -> Stock:
    waste, cards = waste_size(table), 0
    count = waste + stock_size(table)
    for place in range(count):
        in_waste = place < waste
        card = (
            card_at(table, WASTE, place + 1) if in_waste else card_at(table, STOCK, count - place)
        )
        layout.order[at(place)] = 1 << card
        layout.earlier[at(card)] = cards
        cards |= 1 << card
    layout.order[at(count)] = 0
    return stock_of(layout, rules, cards, waste, rules.passes - 1 - redeals(table))


@routine
def read_state(layout: Layout, rules: Rules, table: Table) -> State:
    """Fill in the layout from a table whose cards are all known, and return its state."""
    up = face_down = heads = 0
    for suit in range(4):
        up |= (2 << foundation_top(table, suit)) - (1 << make_card(0, suit))
    for column in range(rules.columns):
        under = 0
        for depth in range(min(face_down_in(table, column) + 1, height(table, column))):
            card = face_of(card_at(table, column, depth + 1))
            layout.under[at(card)], layout.depth[at(card)] = under, depth
            face_down |= under
            under = 1 << card
        heads |= under if face_down_in(table, column) else under & ~KINGS
    return State(up, face_down, heads, _read_stock(layout, rules, table))


@kernel
def store_state(record: Any, state: State) -> None:
    """In a record that has the `STATE_FIELDS`."""
    record["up"], record["face_down"], record["heads"], stock = state
    record["cards"], record["playable"], record["next_pass"], record["passes_left"] = stock


@kernel
def state_in(record: Any) -> State:
    stock = Stock(record["cards"], record["playable"], record["next_pass"], record["passes_left"])
    return State(record["up"], record["face_down"], record["heads"], stock)


@kernel
def with_up(state: State, up: int) -> State:
    return State(up, state.face_down, state.heads, state.stock)


@kernel
def is_finished(state: State) -> bool:
    return state.up == ALL_CARDS | BASES


@kernel
def face_up(state: State) -> int:
    return ALL_CARDS & ~(state.up | state.face_down | state.stock.cards)


@kernel
def loose(state: State) -> int:
    return face_up(state) & ~state.heads


@kernel
def bare(state: State) -> int:
    """Both twins, wherever they are, if one of them lies in a column with nothing on it."""
    return outnumbering(face_up(state), parents(loose(state)))


@kernel
def empty_columns(rules: Rules, state: State) -> int:
    return rules.columns - bit_count(state.heads | face_up(state) & KINGS)


@kernel
def with_a_place(rules: Rules, state: State) -> int:
    """The cards, wherever they are, that some column would take."""
    return children(bare(state)) | KINGS * (empty_columns(rules, state) > 0)


@kernel
def next_up(state: State) -> int:
    """The cards, wherever they are, that a foundation would take."""
    return state.up << 1 & ~state.up & ALL_CARDS


@kernel
def ready_to_go_up(state: State) -> int:
    """Of the cards in the columns."""
    return next_up(state) & face_up(state) & bare(state)


@kernel
def worth_returning(rules: Rules, state: State) -> int:
    """The cards at any depth of the foundations that a win might bring back."""
    return (state.up & ALL_CARDS & ~safe_cards(state.up)) * rules.cards_return


@kernel
def ready_to_return(rules: Rules, state: State) -> int:
    return worth_returning(rules, state) & ~(state.up >> 1) & with_a_place(rules, state)


@kernel
def new_head(layout: Layout, head: int) -> int:
    """The set of the head, if any, that a column gets when this one leaves."""
    under = int(layout.under[at(head)])
    return under if layout.depth[at(head)] > 1 else under & ~KINGS


@kernel
def play(layout: Layout, rules: Rules, state: State, card: int, goes_up: bool) -> State:
    """Move a card from wherever it is to a foundation, or else to a column."""
    up, face_down, heads, stock = state
    up = up | 1 << card if goes_up else up & ~(1 << card)
    if holds(heads, card):
        face_down &= ~layout.under[at(card)]
        heads ^= 1 << card | new_head(layout, card)
    elif holds(stock.cards, card):
        waste = bit_count(stock.cards & layout.earlier[at(card)])
        passes_left = stock.passes_left - holds(stock.next_pass, card)
        stock = stock_of(layout, rules, stock.cards ^ 1 << card, waste, passes_left)
    return State(up, face_down, heads, stock)


@kernel
def free_move_up(rules: Rules, state: State, kept: int) -> int:
    """A card that can go up at no risk, because it is safe or could come straight back.

    It is none of `kept`. A card of the stock counts only if the stock is open, since taking it
    changes what deals turn up.
    """
    ready, safe = ready_to_go_up(state) & ~kept, safe_cards(state.up)
    cards = (ready | next_up(state) & state.stock.cards * has_open_stock(rules)) & safe
    if not cards and rules.cards_return:
        cards = ready & ~state.heads
    return lowest_bit(cards) if cards else NO_CARD


@kernel
def after_free_moves(layout: Layout, rules: Rules, state: State, kept: int) -> State:
    card = free_move_up(rules, state, kept)
    while card != NO_CARD:
        state = play(layout, rules, state, card, True)
        card = free_move_up(rules, state, kept)
    return state
