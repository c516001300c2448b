"""Sets of cards, as numbers with a bit for each face."""

from pauchok.engine.game.cards import (
    ACE,
    ALTERNATE_COLOURS,
    EVERY_SUIT,
    KING,
    SAME_COLOUR,
    SAME_SUIT,
    SUIT_STEP,
    ranks_in_suit,
)
from pauchok.engine.game.rules import Rules, foundation_count
from pauchok.engine.game.table import Table, empty_count, foundation_top, top_card
from pauchok.engine.kernels.jit import kernel

ALL_CARDS = sum(EVERY_SUIT << rank for rank in range(ACE, KING + 1))
KINGS = EVERY_SUIT << KING
_BLACK_SUITS = 1 | 1 << SUIT_STEP
_RED_SUITS = EVERY_SUIT - _BLACK_SUITS


@kernel
def set_of(card: int) -> int:
    """Of a card that is not face down. The floor and an unseen card give the empty set."""
    return 1 << card & ALL_CARDS


@kernel
def _in_matching_suits(rules: Rules, cards: int) -> int:
    """The cards of the same ranks, in every suit that may be built with theirs."""
    black = ranks_in_suit(cards, 0) | ranks_in_suit(cards, 1)
    red = ranks_in_suit(cards, 2) | ranks_in_suit(cards, 3)
    if rules.build_match == ALTERNATE_COLOURS:
        return black * _RED_SUITS | red * _BLACK_SUITS
    if rules.build_match == SAME_COLOUR:
        return black * _BLACK_SUITS | red * _RED_SUITS
    return cards if rules.build_match == SAME_SUIT else (black | red) * EVERY_SUIT


@kernel
def children_of(rules: Rules, cards: int) -> int:
    """The cards that may be put on any of these."""
    return _in_matching_suits(rules, cards) >> 1 & ALL_CARDS


@kernel
def exposed_cards(rules: Rules, table: Table) -> int:
    cards = 0
    for column in range(rules.columns):
        cards |= set_of(top_card(table, column))
    return cards


@kernel
def cards_with_room(rules: Rules, table: Table) -> int:
    """Those that some column would take."""
    cards = children_of(rules, exposed_cards(rules, table))
    if empty_count(table, rules.columns):
        cards |= KINGS if rules.kings_only else ALL_CARDS
    return cards


@kernel
def next_to_go_up(rules: Rules, table: Table) -> int:
    cards = 0
    for foundation in range(foundation_count(rules) if rules.one_by_one else 0):
        cards |= set_of(foundation_top(table, foundation) + 1)
    return cards
