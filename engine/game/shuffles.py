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
_STATE_WORDS = 624
_TWIST_OFFSET = 397


def _twister_start() -> Longs:
    state = [19650218]
    for index in range(1, _STATE_WORDS):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + index) & _WORD)
    return np.array(state, np.int64)


_TWISTER_START = _twister_start()


@kernel
def _seed_twister(key: Longs, start: Longs, state: Longs) -> None:
    """MT19937's `init_by_array`, as CPython calls it for a whole number."""
    length = 3 if key[2] else 2 if key[1] else 1
    last, word = start[0], 0
    for index in range(1, _STATE_WORDS):
        last = ((start[index] ^ (last ^ last >> 30) * 1664525) + key[word] + word) & _WORD
        state[index] = last
        word = word + 1 if word + 1 < length else 0
    second = last = ((state[1] ^ (last ^ last >> 30) * 1664525) + key[word] + word) & _WORD
    for index in range(2, _STATE_WORDS):
        last = ((state[index] ^ (last ^ last >> 30) * 1566083941) - index) & _WORD
        state[index] = last
    state[1] = ((second ^ (last ^ last >> 30) * 1566083941) - 1) & _WORD
    state[0] = 0x80000000


@kernel
def _twister_word(state: Longs, index: int) -> int:
    """One of the first 227 outputs, which need only the seeded state. Two decks take 206."""
    joined = state[at(index)] & 0x80000000 | state[at(index + 1)] & 0x7FFFFFFF
    word: int = state[at(index + _TWIST_OFFSET)] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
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
def _shuffle_by_twister(deck: Bytes, state: Longs) -> None:
    for draw in range(len(deck) - 1):
        high, low = _twister_word(state, 2 * draw) >> 5, _twister_word(state, 2 * draw + 1) >> 6
        place = len(deck) - 1 - draw
        _swap_from_end(deck, place, int((high << 26 | low) / 2.0**53 * (place + 1)))


@kernel
def _shuffle_by_congruence(deck: Bytes, state: int) -> None:
    for place in range(len(deck) - 1, 0, -1):
        state = (214013 * state + 2531011) % 2**31
        _swap_from_end(deck, place, (state >> 16) % (place + 1))


@entry
def _shuffle_all(keys: Longs, fresh: Bytes, start: Longs, state: Longs, decks: Bytes) -> None:
    for index in range(len(keys)):
        key, deck = keys[index], decks[index]
        low_number = key[0] < FIRST_TWISTER_DEAL and key[1] == 0 and key[2] == 0
        for place in range(len(deck)):
            deck[place] = fresh[int(low_number), place]
        if low_number:
            _shuffle_by_congruence(deck, key[0])
        else:
            _seed_twister(key, start, state)
            _shuffle_by_twister(deck, state)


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
    decks = np.empty((len(keys), game.variant.cards), np.uint8)
    _shuffle_all(keys, _fresh_decks(game), _TWISTER_START, np.empty_like(_TWISTER_START), decks)
    return decks
