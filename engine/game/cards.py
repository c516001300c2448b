"""A card is one byte: a rank, a suit and a face-down flag."""

from pauchok.engine.kernels.jit import kernel

ACE = 1
KING = 13
RANKS = 13
SUIT_STEP = 16
FACE_DOWN = 64
FACES = FACE_DOWN
CODES = 2 * FACES
# A set of faces has a bit for each. Shifted by a rank, this is all four cards of that rank.
EVERY_SUIT = sum(1 << suit * SUIT_STEP for suit in range(4))

FLOOR = 0  # what lies under a column's first card
UNSEEN = 15  # a card nobody has seen; no rank fits on it or under it

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CSHD"

# A match says how two cards' suits must agree. Its low byte holds the bits to compare, and its
# high byte those of them that must differ.
_RANK_BITS = SUIT_STEP - 1
_SUIT_BITS = 3 * SUIT_STEP
_COLOUR_BIT = 2 * SUIT_STEP
ANY_SUIT = 0
SAME_SUIT = _SUIT_BITS
SAME_COLOUR = _COLOUR_BIT
ALTERNATE_COLOURS = _COLOUR_BIT << 8 | _COLOUR_BIT
MATCHES = {
    "any-suit": ANY_SUIT,
    "same-suit": SAME_SUIT,
    "same-colour": SAME_COLOUR,
    "alternate-colours": ALTERNATE_COLOURS,
}


@kernel
def make_card(rank: int, suit: int) -> int:
    return suit * SUIT_STEP + rank


@kernel
def rank_of(card: int) -> int:
    return card & _RANK_BITS


@kernel
def face_of(card: int) -> int:
    return card & (FACE_DOWN - 1)


@kernel
def suit_of(card: int) -> int:
    return face_of(card) >> 4


@kernel
def is_face_down(card: int) -> bool:
    return card >= FACE_DOWN


@kernel
def follows(match: int, lower: int, upper: int) -> bool:
    """Is `lower` face up and one rank above `upper`, in a suit that matches?"""
    compared = _RANK_BITS | match & _SUIT_BITS
    wanted = (upper ^ match >> 8) & compared
    return lower & (FACE_DOWN | compared) == wanted + 1


@kernel
def in_sequence(lower: int, upper: int) -> bool:
    return follows(ANY_SUIT, lower, upper)


@kernel
def continues_run(lower: int, upper: int) -> bool:
    return follows(SAME_SUIT, lower, upper)


@kernel
def counted_suit(suit: int, suits: int) -> int:
    """With two suits spades count as clubs and diamonds as hearts; with one, all are clubs."""
    return suit - suit % (4 // suits)


@kernel
def ranks_in_suit(faces: int, suit: int) -> int:
    """The set of ranks that a set of faces has in one suit."""
    return faces >> suit * SUIT_STEP & (1 << SUIT_STEP) - 1


@kernel
def ranks_among(faces: int) -> int:
    ranks = 0
    for suit in range(4):
        ranks |= ranks_in_suit(faces, suit)
    return ranks


def card_name(card: int) -> str:
    if face_of(card) == UNSEEN:
        return "??"
    return RANK_LETTERS[rank_of(card) - 1] + SUIT_LETTERS[suit_of(card)]


CARD_CODES = {
    rank_letter + suit_letter: suit * SUIT_STEP + rank
    for suit, suit_letter in enumerate(SUIT_LETTERS)
    for rank, rank_letter in enumerate(RANK_LETTERS, ACE)
}
