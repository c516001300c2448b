"""A card is one byte: a rank, a suit and a face-down flag."""

from pauchok.engine.kernels.jit import kernel

ACE = 1
KING = 13
RANKS = 13
SUIT_STEP = 16
FACE_DOWN = 64
FACES = FACE_DOWN
CODES = 2 * FACES

FLOOR = 0  # what lies under a column's first card
UNSEEN = 15  # a card nobody has seen; no rank fits on it or under it

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CSHD"


@kernel
def make_card(rank: int, suit: int) -> int:
    return suit * SUIT_STEP + rank


@kernel
def rank_of(card: int) -> int:
    return card & (SUIT_STEP - 1)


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
def builds_on(lower: int, upper: int) -> bool:
    """Is `lower` face up and one rank above `upper`, in any suit?"""
    return (lower & (FACE_DOWN | (SUIT_STEP - 1))) == rank_of(upper) + 1


@kernel
def continues_run(lower: int, upper: int) -> bool:
    """Does `upper` build on `lower` in the same suit?"""
    return lower == face_of(upper) + 1


@kernel
def counted_suit(suit: int, suits: int) -> int:
    """With two suits spades count as clubs and diamonds as hearts; with one, all are clubs."""
    return suit - suit % (4 // suits)


def card_name(card: int) -> str:
    if face_of(card) == UNSEEN:
        return "??"
    return RANK_LETTERS[rank_of(card) - 1] + SUIT_LETTERS[suit_of(card)]
