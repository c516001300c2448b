"""A position as one flat byte array, and its packed form for keeping many.

The header holds each pile's height, the count of cards removed, each foundation's top card and the
count of redeals. A pile's level 0 is the floor, so the top of an empty column reads as FLOOR. The
waste and the stock are two more piles, and the stock is dealt from its top.
"""

import numpy as np

from pauchok.engine.game.cards import is_face_down, rank_of
from pauchok.engine.kernels.jit import Bytes, at, kernel
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.kernels.vectors import BLOCK, WORD_BYTES, copy_block, load_word

Table = Bytes

MAX_COLUMNS = 14  # a move names a column in four bits, and keeps two values for other uses
MAX_CARDS = 104
MAX_FOUNDATIONS = 8
WASTE = MAX_COLUMNS
STOCK = WASTE + 1

_REMOVED = STOCK + 1
_FOUNDATIONS_START = _REMOVED + 1
_REDEALS = _FOUNDATIONS_START + MAX_FOUNDATIONS
_HEADER_SIZE = _REDEALS + 1
_PILES_START = 3 * BLOCK
_PILE_SIZE = 128
_BLANK = _PILES_START + (STOCK + 1) * _PILE_SIZE  # a block that stays zero, to wipe others with
TABLE_SIZE = _BLANK + BLOCK
# Packing copies whole blocks, so it may write this far past a record's end.
PACKING_SLACK = BLOCK
PACKED_SIZE = _HEADER_SIZE + MAX_CARDS + PACKING_SLACK


def new_table() -> Table:
    return np.zeros(TABLE_SIZE, np.uint8)


def new_packed(count: int) -> Bytes:
    return np.zeros((count, PACKED_SIZE), np.uint8)


@kernel
def packed_size(cards: int) -> int:
    return _HEADER_SIZE + cards


@kernel
def _read(table: Table, index: int) -> int:
    return int(np.int64(table[at(index)]))


@kernel
def _cell(pile: int, level: int) -> int:
    return _PILES_START + pile * _PILE_SIZE + level


@kernel
def height(table: Table, pile: int) -> int:
    return _read(table, pile)


@kernel
def set_height(table: Table, pile: int, cards: int) -> None:
    table[at(pile)] = cards


@kernel
def card_at(table: Table, pile: int, level: int) -> int:
    return _read(table, _cell(pile, level))


@kernel
def set_card(table: Table, pile: int, level: int, card: int) -> None:
    table[at(_cell(pile, level))] = card


@kernel
def top_card(table: Table, pile: int) -> int:
    return card_at(table, pile, height(table, pile))


@kernel
def put_card(table: Table, pile: int, card: int) -> None:
    level = height(table, pile) + 1
    set_height(table, pile, level)
    set_card(table, pile, level, card)


@kernel
def take_card(table: Table, pile: int) -> int:
    card = top_card(table, pile)
    set_height(table, pile, height(table, pile) - 1)
    return card


@kernel
def _copy_cells(target: Bytes, to: int, source: Bytes, start: int, count: int) -> None:
    """Copies whole blocks, which leaves stray cards after the last cell. No kernel reads them."""
    copy_block(target, to, source, start)
    done = BLOCK
    while done < count:
        copy_block(target, to + done, source, start + done)
        done += BLOCK


@kernel
def carry_cards(table: Table, source: int, target: int, count: int) -> None:
    """Carry cards from the top of one pile to another, in the same order."""
    left, under = height(table, source) - count, height(table, target)
    _copy_cells(table, _cell(target, under + 1), table, _cell(source, left + 1), count)
    set_height(table, source, left)
    set_height(table, target, under + count)


@kernel
def stock_size(table: Table) -> int:
    return height(table, STOCK)


@kernel
def waste_size(table: Table) -> int:
    return height(table, WASTE)


@kernel
def redeals(table: Table) -> int:
    """How often the waste was turned over. With unlimited passes, only the first time counts."""
    return _read(table, _REDEALS)


@kernel
def set_redeals(table: Table, count: int) -> None:
    table[at(_REDEALS)] = count


@kernel
def is_stock_seen(table: Table) -> bool:
    """After the first pass, every card of the stock has been through the waste."""
    return redeals(table) > 0


@kernel
def foundation_top(table: Table, foundation: int) -> int:
    """The top card; an empty foundation holds rank 0 of its suit."""
    return _read(table, _FOUNDATIONS_START + foundation)


@kernel
def set_foundation_top(table: Table, foundation: int, card: int) -> None:
    gained = rank_of(card) - rank_of(foundation_top(table, foundation))
    table[at(_REMOVED)] = _read(table, _REMOVED) + gained
    table[at(_FOUNDATIONS_START + foundation)] = card


@kernel
def removed_count(table: Table) -> int:
    return _read(table, _REMOVED)


@kernel
def empty_count(table: Table, columns: int) -> int:
    empty = 0
    for column in range(columns):
        empty += height(table, column) == 0
    return empty


@kernel
def face_down_in(table: Table, column: int) -> int:
    level = 0
    while level < height(table, column) and is_face_down(card_at(table, column, level + 1)):
        level += 1
    return level


@kernel
def face_down_count(table: Table, columns: int) -> int:
    hidden = 0
    for column in range(columns):
        hidden += face_down_in(table, column)
    return hidden


@kernel
def pile_digest(table: Table, pile: int, digest: np.uint64) -> np.uint64:
    """Stir a pile's cards into a digest, eight at a time."""
    level, top = 0, height(table, pile)
    while level + WORD_BYTES <= top:
        digest = scramble(digest ^ load_word(table, _cell(pile, level)))
        level += WORD_BYTES
    stray_bits = np.uint64(8 * (level + WORD_BYTES - 1 - top))
    return scramble(digest ^ load_word(table, _cell(pile, level)) << stray_bits)


@kernel
def clear_table(table: Table) -> None:
    for index in range(_HEADER_SIZE):
        table[index] = 0


# These three are quicker when they are told how many columns the game has.
@kernel
def copy_table(source: Table, target: Table, columns: int = MAX_COLUMNS) -> None:
    _copy_cells(target, 0, source, 0, _HEADER_SIZE)
    for column in range(columns):
        _copy_cells(target, _cell(column, 1), source, _cell(column, 1), height(source, column))
    if waste_size(source):
        _copy_cells(target, _cell(WASTE, 1), source, _cell(WASTE, 1), waste_size(source))
    _copy_cells(target, _cell(STOCK, 1), source, _cell(STOCK, 1), stock_size(source))


@kernel
def pack(table: Table, records: Bytes, start: int, columns: int = MAX_COLUMNS) -> None:
    _copy_cells(records, start, table, 0, _HEADER_SIZE)
    start += _HEADER_SIZE
    for column in range(columns):
        _copy_cells(records, start, table, _cell(column, 1), height(table, column))
        start += height(table, column)
    if waste_size(table):
        _copy_cells(records, start, table, _cell(WASTE, 1), waste_size(table))
    _copy_cells(records, start + waste_size(table), table, _cell(STOCK, 1), stock_size(table))


@kernel
def unpack(records: Bytes, start: int, table: Table, columns: int = MAX_COLUMNS) -> None:
    _copy_cells(table, 0, records, start, _HEADER_SIZE)
    start += _HEADER_SIZE
    for column in range(columns):
        _copy_cells(table, _cell(column, 1), records, start, height(table, column))
        start += height(table, column)
    if waste_size(table):
        _copy_cells(table, _cell(WASTE, 1), records, start, waste_size(table))
    _copy_cells(table, _cell(STOCK, 1), records, start + waste_size(table), stock_size(table))


@kernel
def wipe_strays(table: Table, columns: int) -> None:
    """Wipe the cards that `copy_table` has just left beyond the header and above each pile."""
    copy_block(table, _HEADER_SIZE, table, _BLANK)
    copy_block(table, _cell(WASTE, waste_size(table) + 1), table, _BLANK)
    copy_block(table, _cell(STOCK, stock_size(table) + 1), table, _BLANK)
    for column in range(columns):
        copy_block(table, _cell(column, height(table, column) + 1), table, _BLANK)


def pile_cards(table: Table, pile: int) -> list[int]:
    """A pile's cards from the bottom up, for Python callers."""
    first = _cell(pile, 1)
    return list(table[first : first + height(table, pile)].tobytes())
