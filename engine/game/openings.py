"""Laying decks out as opening positions."""

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN
from pauchok.engine.game.rules import Rules, empty_foundation, foundation_count, settle
from pauchok.engine.game.table import (
    STOCK,
    Table,
    clear_table,
    new_packed,
    new_table,
    pack,
    put_card,
    set_foundation_top,
)
from pauchok.engine.game.variants import Game, Variant
from pauchok.engine.kernels.jit import Bytes, entry


@entry
def _lay_out_all(
    rules: Rules, columns: Bytes, flags: Bytes, decks: Bytes, table: Table, openings: Bytes
) -> None:
    for index in range(len(decks)):
        clear_table(table)
        for foundation in range(foundation_count(rules)):
            set_foundation_top(table, foundation, empty_foundation(rules, foundation))
        for place in range(len(columns)):
            put_card(table, int(np.int64(columns[place])), decks[index, place] | flags[place])
        for place in range(rules.cards - 1, len(columns) - 1, -1):
            put_card(table, STOCK, decks[index, place])
        for column in range(rules.columns):
            settle(rules, table, column)
        pack(table, openings[index], 0, rules.columns)


def dealt_face_down(variant: Variant) -> list[bool]:
    """For each card of the opening, whether it is hidden."""
    order, hidden = variant.dealing_order, variant.face_down_counts
    return [order[:dealt].count(column) < hidden[column] for dealt, column in enumerate(order)]


def work_in(variant: Variant) -> int:
    """The cards to turn up and the cards to remove, which together measure progress."""
    return sum(variant.face_down_counts) + variant.cards


def lay_out(game: Game, decks: Bytes) -> Bytes:
    """One packed position for each deck."""
    columns = np.array(game.variant.dealing_order, np.uint8)
    flags = np.array(dealt_face_down(game.variant), np.uint8) * np.uint8(FACE_DOWN)
    openings = new_packed(len(decks))
    _lay_out_all(game.rules, columns, flags, decks, new_table(), openings)
    return openings
