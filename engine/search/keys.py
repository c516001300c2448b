"""64-bit keys of positions, and a set of those already seen.

A column's key is a sum of random words, one for each card at each level. A position's key is a
sum of scrambled column keys, so columns of the same kind may trade places without changing it.
"""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import CODES, face_of, is_face_down
from pauchok.engine.game.rules import (
    FOUNDATION,
    Rules,
    count_of,
    head_level,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.table import MAX_CARDS, MAX_COLUMNS, Table, card_at, height, stock_size
from pauchok.engine.kernels.jit import Longs, Words, at, kernel, routine
from pauchok.engine.kernels.streams import scramble

_CARD_WORDS = np.random.PCG64(1).random_raw((MAX_CARDS + 1) * CODES)
_FIRST_SLOTS = 256
_GROWTH = 4
_START, _SIZE, _USED = range(3)


class Keys(NamedTuple):
    words: Words
    columns: Words
    slots: Words  # ever larger tables, end to end: a short search stays in the processor's cache
    extent: Longs


def new_keys(capacity: int) -> Keys:
    size = slots = _FIRST_SLOTS
    while size < 2 * capacity + 2:
        size *= _GROWTH
        slots += size
    columns = np.zeros(MAX_COLUMNS, np.uint64)
    return Keys(np.asarray(_CARD_WORDS), columns, np.empty(slots, np.uint64), np.zeros(3, np.int64))


@kernel
def _word(keys: Keys, level: int, card: int) -> np.uint64:
    return np.uint64(keys.words[at(level * CODES + card)])


@kernel
def _column_kind(rules: Rules, table: Table, column: int, stock_known: bool) -> int:
    """Columns of one kind may trade places.

    Under all rules, this is exact for those on which no stock card will fall. A player that does
    not know the stock also takes the others to be alike.
    """
    if column >= stock_size(table):
        return 0
    return column + 1 if stock_known else 1


@kernel
def _update_column(keys: Keys, rules: Rules, table: Table, column: int, stock_known: bool) -> None:
    key = _word(keys, 0, _column_kind(rules, table, column, stock_known))
    for level in range(1, height(table, column) + 1):
        key += _word(keys, level, card_at(table, column, level))
    keys.columns[at(column)] = key


@kernel
def _key_of_columns(keys: Keys, rules: Rules, table: Table) -> np.uint64:
    """The foundations are left out: they hold just the cards that are nowhere else."""
    key = _word(keys, 0, MAX_COLUMNS + 1 + stock_size(table))
    for column in range(rules.columns):
        key += scramble(keys.columns[at(column)])
    return key


@kernel
def position_key(keys: Keys, rules: Rules, table: Table, stock_known: bool) -> np.uint64:
    for column in range(rules.columns):
        _update_column(keys, rules, table, column, stock_known)
    return _key_of_columns(keys, rules, table)


@kernel
def save_columns(keys: Keys, rules: Rules, saved: Words, row: int) -> None:
    """Keep the column keys of the last position whose key was taken, for `key_from_saved`."""
    for column in range(rules.columns):
        saved[at(row), at(column)] = keys.columns[at(column)]


@kernel
def key_from_saved(
    keys: Keys, rules: Rules, table: Table, saved: Words, row: int, move: int
) -> np.uint64:
    """`position_key` of a view one move on from a saved one. Only two columns can differ."""
    for column in range(rules.columns):
        keys.columns[at(column)] = saved[at(row), at(column)]
    _update_column(keys, rules, table, source_of(move), False)
    if target_of(move) != FOUNDATION:
        _update_column(keys, rules, table, target_of(move), False)
    return _key_of_columns(keys, rules, table)


@kernel
def _cards_key(keys: Keys, table: Table, move: int, level: int) -> np.uint64:
    """The words of the cards that a move carries, were they to lie from `level` up."""
    key, source, first = np.uint64(0), source_of(move), head_level(table, move)
    for offset in range(count_of(move)):
        key += _word(keys, level + offset, card_at(table, source, first + offset))
    return key


@kernel
def key_after(keys: Keys, table: Table, key: np.uint64, move: int) -> np.uint64:
    """The key after a move, before any whole run leaves. Follows a call of `position_key`."""
    source, target, level = source_of(move), target_of(move), head_level(table, move)
    before, uncovered = keys.columns[at(source)], uncovered_card(table, move)
    after = before - _cards_key(keys, table, move, level)
    if is_face_down(uncovered):
        after += _word(keys, level - 1, face_of(uncovered)) - _word(keys, level - 1, uncovered)
    key += scramble(after) - scramble(before)
    if target == FOUNDATION:
        return key
    before = keys.columns[at(target)]
    after = before + _cards_key(keys, table, move, height(table, target) + 1)
    return key + scramble(after) - scramble(before)


@kernel
def _open_table(keys: Keys, start: int, size: int) -> None:
    keys.extent[_START], keys.extent[_SIZE] = start, size
    for slot in range(start, start + size):
        keys.slots[at(slot)] = 0


@kernel
def forget_all(keys: Keys) -> None:
    _open_table(keys, 0, _FIRST_SLOTS)
    keys.extent[_USED] = 0


@kernel
def _slot_of(keys: Keys, key: np.uint64) -> np.uint64:
    """Where the key is, or the free slot where it belongs."""
    start, mask = keys.extent[_START], keys.extent[_SIZE] - 1
    place = np.int64(key) & mask
    while keys.slots[at(start + place)] != 0 and keys.slots[at(start + place)] != key:
        place = (place + 1) & mask
    return at(start + place)


@routine
def _grow(keys: Keys) -> None:
    start, size = keys.extent[_START], keys.extent[_SIZE]
    _open_table(keys, start + size, size * _GROWTH)
    for slot in range(start, start + size):
        key = keys.slots[at(slot)]
        if key != 0:
            keys.slots[_slot_of(keys, key)] = key


@kernel
def is_new(keys: Keys, key: np.uint64) -> bool:
    """Add a key to the set, and say whether it was missing."""
    slot = _slot_of(keys, key)
    if keys.slots[slot] == key:
        return False
    keys.slots[slot] = key
    keys.extent[_USED] += 1
    if 2 * keys.extent[_USED] > keys.extent[_SIZE]:
        _grow(keys)
    return True
