"""64-bit keys of positions, and a set of those already seen.

A column's key is a sum of random words, one for each card at each level. A position's key is a
sum of scrambled column keys, so columns of the same kind may trade places without changing it.
With a waste, the key also holds the waste and the stock card by card, and the pass.
"""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import CODES, face_of, is_face_down
from pauchok.engine.game.moves import (
    FOUNDATION,
    count_of,
    from_column,
    head_card,
    head_level,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import Rules, has_waste
from pauchok.engine.game.table import (
    MAX_CARDS,
    MAX_COLUMNS,
    WASTE,
    Table,
    card_at,
    height,
    redeals,
    stock_size,
    waste_size,
)
from pauchok.engine.kernels.jit import Longs, Words, at, kernel, rare_routine
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.search.stock_moves import (
    card_in_place,
    deals_are_free,
    deals_in,
    next_pass_repeats,
    place_after,
    row_size,
    turns_waste_over,
)

_CARD_WORDS = np.random.PCG64(1).random_raw((MAX_CARDS + 1) * CODES)
_FIRST_SLOTS = 256
_GROWTH = 4
_START, _SIZE, _USED = range(3)
_NO_PLACE = 0


class Keys(NamedTuple):
    words: Words
    columns: Words  # and at WASTE, the key of the waste and the stock
    slots: Words  # ever larger tables, end to end: a short search stays in the processor's cache
    extent: Longs
    draw: int  # in a search by stock moves; 0 where each deal is a step of its own
    free_deals: bool  # in such a search, tables that differ only by free deals share a key


def new_keys(capacity: int, stock_moves_in: Rules | None = None) -> Keys:
    """A search that makes stock moves passes its game's rules."""
    size = slots = _FIRST_SLOTS
    while size < 2 * capacity + 2:
        size *= _GROWTH
        slots += size
    return Keys(
        words=np.asarray(_CARD_WORDS),
        columns=np.zeros(WASTE + 1, np.uint64),
        slots=np.empty(slots, np.uint64),
        extent=np.zeros(3, np.int64),
        draw=stock_moves_in.draw if stock_moves_in else 0,
        free_deals=stock_moves_in is not None and deals_are_free(stock_moves_in),
    )


@kernel
def _word(keys: Keys, level: int, card: int) -> np.uint64:
    return np.uint64(keys.words[at(level * CODES + card)])


@kernel
def _column_kind(rules: Rules, table: Table, column: int, stock_known: bool) -> int:
    """Columns of one kind may trade places.

    Under all rules, this is exact for those on which no stock card will fall. A player that does
    not know the stock also takes the others to be alike.
    """
    if column >= stock_size(table) or has_waste(rules):
        return 0
    return column + 1 if stock_known else 1


@kernel
def _update_column(keys: Keys, rules: Rules, table: Table, column: int, stock_known: bool) -> None:
    key = _word(keys, 0, _column_kind(rules, table, column, stock_known))
    for level in range(1, height(table, column) + 1):
        key += _word(keys, level, card_at(table, column, level))
    keys.columns[at(column)] = key


@rare_routine
def _row_key(keys: Keys, table: Table, taken: int, turned: int, passes_made: int) -> np.uint64:
    """Of the waste and the stock without the card in one place, and with so many cards turned."""
    key, size = np.uint64(0), 0
    for place in range(1, row_size(table) + 1):
        if place != taken:
            size += 1
            key += _word(keys, size, card_in_place(table, place))
    if keys.free_deals:
        turned, passes_made = 0 if next_pass_repeats(keys.draw, turned, size) else turned, 0
    key += _word(keys, 0, MAX_COLUMNS + 1 + turned) + _word(keys, MAX_CARDS, passes_made)
    return scramble(key)


@kernel
def _stock_key(keys: Keys, rules: Rules, table: Table) -> np.uint64:
    """A stock that is dealt to the columns is known by its size."""
    if not has_waste(rules):
        return _word(keys, 0, MAX_COLUMNS + 1 + stock_size(table))
    key = keys.columns[WASTE] = _row_key(keys, table, _NO_PLACE, waste_size(table), redeals(table))
    return key


@kernel
def _key_of_columns(keys: Keys, rules: Rules, table: Table) -> np.uint64:
    """The foundations are left out: they hold just the cards that are nowhere else."""
    key = _stock_key(keys, rules, table)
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
    if from_column(move):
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


@rare_routine
def _key_after_arrival(keys: Keys, table: Table, key: np.uint64, move: int) -> np.uint64:
    """After a move from the waste, the stock or a foundation."""
    if source_of(move) == WASTE:
        place = place_after(keys.draw, table, deals_in(move))
        passes_made = redeals(table) + turns_waste_over(keys.draw, table, deals_in(move))
        key += _row_key(keys, table, place, place - 1, passes_made) - keys.columns[WASTE]
        card = card_in_place(table, place)
    else:
        card = head_card(table, move)
    target = target_of(move)
    if target == FOUNDATION:
        return key
    before = keys.columns[at(target)]
    return key + scramble(before + _word(keys, height(table, target) + 1, card)) - scramble(before)


@kernel
def key_after(keys: Keys, table: Table, key: np.uint64, move: int) -> np.uint64:
    """The key after a move, before any whole run leaves. Follows a call of `position_key`."""
    if not from_column(move):
        return _key_after_arrival(keys, table, key, move)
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


@rare_routine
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
