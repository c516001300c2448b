"""Deal numbers: the shuffles that make deal N the same as PySolFC's game N."""

from collections.abc import Sequence

import numpy as np

from pauchok.engine.game.cards import RANKS, SUIT_LETTERS, counted_suit, make_card
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, at, entry, kernel

LAST_DEAL = 10**20
LAST_RANGE_DEAL = 2**63 - 1
FIRST_TRAINING_DEAL = 1_000_000_001
FIRST_TWISTER_DEAL = 32_000

_WORD_BITS = 32
_WORD = 2**_WORD_BITS - 1
_KEY_WORDS = 3
_KEY_CYCLE = 6  # steps after which a key of one, two or three words starts again
_LANES = 4
_STATE_WORDS = 624
_TWIST_OFFSET = 397


def _twister_start() -> Longs:
    state = [19650218]
    for index in range(1, _STATE_WORDS):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + index) & _WORD)
    return np.array(state, np.int64)


_TWISTER_START = _twister_start()


@kernel
def _stirred(state: Longs, index: int, lane: int, factor: int) -> int:
    word: int = state[at(index), at(lane)]
    return (word ^ word >> 30) * factor


@kernel
def _seed_twisters(additions: Longs, start: Longs, state: Longs) -> None:
    """MT19937's `init_by_array`, as CPython calls it, for a few deals at once.

    Each step needs the one before, so one deal alone would leave the processor waiting.
    """
    last = _STATE_WORDS - 1
    for lane in range(_LANES):
        state[0, lane] = start[0]
    for index in range(1, _STATE_WORDS):
        step = at((index - 1) % _KEY_CYCLE)
        for lane in range(_LANES):
            mixed = start[index] ^ _stirred(state, index - 1, lane, 1664525)
            state[index, lane] = (mixed + additions[at(lane), step]) & _WORD
    for lane in range(_LANES):
        mixed = state[1, lane] ^ _stirred(state, last, lane, 1664525)
        state[1, lane] = (mixed + additions[lane, last % _KEY_CYCLE]) & _WORD
    for index in range(2, _STATE_WORDS):
        for lane in range(_LANES):
            mixed = state[index, lane] ^ _stirred(state, index - 1, lane, 1566083941)
            state[index, lane] = (mixed - index) & _WORD
    for lane in range(_LANES):
        state[1, lane] = ((state[1, lane] ^ _stirred(state, last, lane, 1566083941)) - 1) & _WORD
        state[0, lane] = 0x80000000


@kernel
def _twister_word(state: Longs, lane: int, index: int) -> int:
    """One of the first 227 outputs, which need only the seeded state. Two decks take 206."""
    joined = state[at(index), at(lane)] & 0x80000000 | state[at(index + 1), at(lane)] & 0x7FFFFFFF
    word: int = state[at(index + _TWIST_OFFSET), at(lane)] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@kernel
def _swap_from_end(deck: Bytes, first: int, second: int) -> None:
    """Decks are kept in dealing order, and the shuffles count from the other end."""
    first, second = len(deck) - 1 - first, len(deck) - 1 - second
    deck[at(first)], deck[at(second)] = deck[at(second)], deck[at(first)]


@kernel
def _shuffle_by_twister(deck: Bytes, state: Longs, lane: int) -> None:
    for draw in range(len(deck) - 1):
        high = _twister_word(state, lane, 2 * draw) >> 5
        low = _twister_word(state, lane, 2 * draw + 1) >> 6
        place = len(deck) - 1 - draw
        _swap_from_end(deck, place, int((high << 26 | low) / 2.0**53 * (place + 1)))


@kernel
def _shuffle_by_congruence(deck: Bytes, state: int) -> None:
    for place in range(len(deck) - 1, 0, -1):
        state = (214013 * state + 2531011) % 2**31
        _swap_from_end(deck, place, (state >> 16) % (place + 1))


@entry
def _shuffle_all(
    low_numbers: Longs, additions: Longs, start: Longs, state: Longs, decks: Bytes
) -> None:
    """`low_numbers` is zero for the deals that the Twister shuffles."""
    seeded = -1
    for index in range(len(decks)):
        lane = index % _LANES
        if low_numbers[index]:
            _shuffle_by_congruence(decks[index], low_numbers[index])
            continue
        if seeded != index - lane:
            seeded = index - lane
            _seed_twisters(additions[seeded:], start, state)
        _shuffle_by_twister(decks[index], state, lane)


def _key_additions(keys: Longs) -> Longs:
    """What seeding adds at each step of a cycle: the key's next word, and that word's index."""
    lengths = np.where(keys[:, 2], 3, np.where(keys[:, 1], 2, 1))
    words = (np.arange(_KEY_CYCLE) % np.arange(1, _KEY_WORDS + 1)[:, None])[lengths - 1]
    return np.pad(np.take_along_axis(keys, words, axis=1) + words, ((0, _LANES), (0, 0)))


def _fresh_decks(game: Game) -> Bytes:
    """The unshuffled deck in dealing order: for high deal numbers, then for low ones."""
    ranks = range(1, RANKS + 1)
    by_suit = [(rank, suit) for suit in range(4) for rank in ranks] * game.variant.decks
    by_rank = [(rank, SUIT_LETTERS.index(letter)) for rank in ranks for letter in "CDHS"]
    orders = (by_suit, by_rank if game.variant.decks == 1 else by_suit)
    decks = [[make_card(r, counted_suit(s, game.suits)) for r, s in o[::-1]] for o in orders]
    return np.array(decks, np.uint8)


def shuffled_decks(game: Game, numbers: Sequence[int] | Longs) -> Bytes:
    """One row of cards in dealing order for each deal number."""
    whole = numbers if isinstance(numbers, np.ndarray) else np.array(numbers, object)
    keys = np.empty((len(whole), _KEY_WORDS), np.int64)
    for word in range(_KEY_WORDS):
        keys[:, word], whole = whole & _WORD, whole >> _WORD_BITS
    is_low = (keys[:, 0] < FIRST_TWISTER_DEAL) & (keys[:, 1] == 0) & (keys[:, 2] == 0)
    decks: Bytes = _fresh_decks(game)[is_low.astype(np.intp)]
    state = np.empty((_STATE_WORDS, _LANES), np.int64)
    _shuffle_all(keys[:, 0] * is_low, _key_additions(keys), _TWISTER_START, state, decks)
    return decks
