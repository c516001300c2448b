"""Sets of cards, as a bit for each face, where columns build in alternate colours.

The two cards of one rank and colour are twins. They have the same parents and children.
"""

from pauchok.engine.game.cards import ACE, EVERY_SUIT, SUIT_STEP
from pauchok.engine.kernels.jit import kernel
from pauchok.engine.search.card_sets import ALL_CARDS

BASES = EVERY_SUIT  # rank 0 of each suit, which an empty foundation holds

_ACES_AND_TWOS = EVERY_SUIT << ACE | EVERY_SUIT << ACE + 1
_SUIT = (1 << SUIT_STEP) - 1
_COLOUR_STEP = 2 * SUIT_STEP
_BLACK = (1 << _COLOUR_STEP) - 1
_CLUBS_AND_HEARTS = _SUIT | _SUIT << _COLOUR_STEP


@kernel
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@kernel
def twins(cards: int) -> int:
    return cards >> SUIT_STEP & _CLUBS_AND_HEARTS | (cards & _CLUBS_AND_HEARTS) << SUIT_STEP


@kernel
def with_twins(cards: int) -> int:
    return cards | twins(cards)


@kernel
def pairs_in(cards: int) -> int:
    return cards & twins(cards)


@kernel
def _in_other_colour(cards: int) -> int:
    return cards >> _COLOUR_STEP | (cards & _BLACK) << _COLOUR_STEP


@kernel
def parents(cards: int) -> int:
    """One parent for each card, and for twins not the same one."""
    return _in_other_colour(cards) << 1 & ALL_CARDS


@kernel
def children(cards: int) -> int:
    return _in_other_colour(cards) >> 1 & ALL_CARDS


@kernel
def outnumbering(cards: int, others: int) -> int:
    """Both twins of each rank and colour of which `cards` has more than `others`."""
    return with_twins(cards) & ~with_twins(others) | pairs_in(cards) & ~pairs_in(others)


@kernel
def unbroken(cards: int) -> int:
    """In each suit, the cards from its base up to the first that is missing."""
    return cards & ~(cards + BASES)


@kernel
def whole_suits(cards: int) -> int:
    """Every card of the suits that a set has any card of."""
    suits = 0
    for suit in range(4):
        suits |= (cards >> suit * SUIT_STEP & _SUIT != 0) * (ALL_CARDS & _SUIT) << suit * SUIT_STEP
    return suits


@kernel
def safe_cards(up: int) -> int:
    """Cards that no win needs in a column, given those on the foundations.

    Their children could go up instead of onto them, and so could their grandchildren.
    """
    children_can_go_up = _in_other_colour(pairs_in(up)) << 2
    grandchildren_can_go_up = twins(up) << 3
    return (children_can_go_up & grandchildren_can_go_up | _ACES_AND_TWOS) & ALL_CARDS
