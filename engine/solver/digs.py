"""What the searches for jams and for dead ends share: a dig's packing, and the end of digging."""

from pauchok.engine.game.cards import ACE, RANKS, make_card
from pauchok.engine.kernels.jit import kernel

LEVEL_BITS, COUNT_BITS = 6, 4
MOST_COLUMNS = 63 // LEVEL_BITS  # whose levels fit in one word
_WHOLE_SUIT = 2**RANKS - 1


@kernel
def packed_field(packed: int, index: int, bits: int) -> int:
    return packed >> index * bits & (1 << bits) - 1


@kernel
def has_whole_suit(faces: int) -> bool:
    found = False
    for suit in range(4):
        found |= faces >> make_card(ACE, suit) & _WHOLE_SUIT == _WHOLE_SUIT
    return found
