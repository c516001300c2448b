"""Pruning that cannot lose a win: some card stays out of reach even in a far easier game.

In that game a card that has once been in a column offers a place for ever, and only the loose cards
that can never go up take any. `docs/solver.md` has the proof.
"""

from typing import NamedTuple

from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import at, kernel, routine
from pauchok.engine.kernels.vectors import bit_count, lowest_bit
from pauchok.engine.search.card_sets import KINGS
from pauchok.engine.solver.klondike.state import (
    Layout,
    State,
    face_up,
    loose,
    new_head,
    worth_returning,
)
from pauchok.engine.solver.klondike.twins import children, outnumbering, parents, unbroken


class Reach(NamedTuple):
    """The sets of cards that could, at some time of the easier game:"""

    up: int  # lie on a foundation
    placed: int  # lie face up in a column
    landing: int  # find a place in a column
    at_hand: int  # top the waste
    face_down: int  # and those that could never turn up


@kernel
def _opened_by(layout: Layout, stock: int, played: int) -> int:
    """The stock cards that playing any of these might bring to the top of the waste.

    They are all that come after the first of them, and the one that it lies on.
    """
    under = place = 0
    while not layout.order[at(place)] & played:
        card = stock & layout.order[at(place)]
        under = card if card else under
        stock ^= card
        place += 1
    return stock | under


@routine
def reach_of(layout: Layout, rules: Rules, state: State, kept: int) -> Reach:
    """Each set grows until it is complete, or no card is out of reach. Heads in `kept` stay."""
    up, face_down, heads, stock = state
    placed, staying, at_hand = face_up(state), loose(state), stock.playable
    returning, landing = worth_returning(rules, state), 0
    while face_down or at_hand != stock.cards:
        known = up, heads, placed, at_hand
        staying &= ~up
        bare = outnumbering(placed, parents(staying))
        landing = children(bare) | KINGS * (bit_count(heads | staying & KINGS) < rules.columns)
        up = unbroken(up | at_hand | placed & (bare | ~face_up(state)))
        on_top = returning & ~((state.up & ~placed) >> 1)
        placed |= (at_hand | on_top) & landing
        if at_hand != stock.cards and at_hand & (landing | up):
            at_hand |= _opened_by(layout, stock.cards, at_hand & (landing | up))
        leaving = heads & (landing | up) & ~kept
        while leaving:
            head = lowest_bit(leaving)
            leaving ^= 1 << head
            under = layout.under[at(head)]
            heads ^= 1 << head | new_head(layout, head)
            staying |= under & ~heads  # a king on the floor
            placed |= under
            face_down &= ~under
        if known == (up, heads, placed, at_hand):
            break
    return Reach(up, placed, landing, at_hand, face_down)


@kernel
def is_blocked(layout: Layout, rules: Rules, state: State) -> bool:
    reach = reach_of(layout, rules, state, 0)
    return reach.face_down != 0 or reach.at_hand != state.stock.cards
