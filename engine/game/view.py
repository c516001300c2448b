"""What a player may see. Every player, compiled or not, is handed only this."""

from typing import Any

import numpy as np

from pauchok.engine.game.cards import (
    FACE_DOWN,
    FACES,
    RANKS,
    UNSEEN,
    face_of,
    is_face_down,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.rules import Rules, foundation_count
from pauchok.engine.game.table import (
    MAX_CARDS,
    STOCK,
    Table,
    card_at,
    copy_table,
    face_down_count,
    foundation_top,
    height,
    is_stock_seen,
    new_table,
    set_card,
    stock_size,
    wipe_strays,
)
from pauchok.engine.kernels.jit import Bytes, Words, at, entry, kernel, routine
from pauchok.engine.kernels.streams import draw_below


@kernel
def unseen_stock(table: Table) -> int:
    """How many cards of the stock have never been turned."""
    return 0 if is_stock_seen(table) else stock_size(table)


@routine
def hide(rules: Rules, table: Table, view: Table) -> None:
    """Copy a position with its face-down cards, and any stock not yet seen, made unknown."""
    copy_table(table, view, rules.columns)
    wipe_strays(view, rules.columns)
    for column in range(rules.columns):
        level = 1
        while is_face_down(card_at(view, column, level)):  # the wiped cell above stops it
            set_card(view, column, level, FACE_DOWN | UNSEEN)
            level += 1
    for level in range(1, unseen_stock(table) + 1):
        set_card(view, STOCK, level, UNSEEN)


@routine
def count_unseen(rules: Rules, view: Table, counts: Bytes) -> None:
    """How many copies of each face are not to be seen in a view."""
    for face in range(len(counts)):
        counts[face] = 0
    for foundation in range(foundation_count(rules)):
        top = foundation_top(view, foundation)
        for rank in range(rank_of(top) + 1, RANKS + 1):
            counts[at(make_card(rank, suit_of(top)))] += 1
    for pile in range(STOCK + 1):
        for level in range(1, height(view, pile) + 1):
            face = face_of(card_at(view, pile, level))
            counts[at(face)] -= face != UNSEEN


@kernel
def list_unseen(counts: Bytes, cards: Bytes) -> int:
    found = 0
    for face in range(len(counts)):
        for _ in range(counts[face]):
            cards[at(found)] = face
            found += 1
    return found


@entry
def _hide(fields: Any, table: Table, view: Table) -> None:
    hide(Rules(*fields), table, view)


def hidden(rules: Rules, table: Table) -> Table:
    view = new_table()
    _hide(tuple(rules), table, view)
    return view


@entry
def _count_unseen(fields: Any, view: Table, counts: Bytes) -> None:
    count_unseen(Rules(*fields), view, counts)


def unseen_counts(rules: Rules, view: Table) -> Bytes:
    counts = np.zeros(FACES, np.uint8)
    _count_unseen(tuple(rules), view, counts)
    return counts


@entry
def _fill_unknown(fields: Any, view: Table, counts: Bytes, cards: Bytes, stream: Words) -> None:
    count_unseen(Rules(*fields), view, counts)
    count = list_unseen(counts, cards)
    for pile in range(STOCK + 1):
        for level in range(1, height(view, pile) + 1):
            card = card_at(view, pile, level)
            if face_of(card) == UNSEEN:
                pick, count = at(draw_below(stream, count)), count - 1
                cards[pick], cards[at(count)] = cards[at(count)], cards[pick]
                set_card(view, pile, level, cards[at(count)] | FACE_DOWN * is_face_down(card))


def sample_view(rules: Rules, view: Table, seed: int) -> Table:
    """A position that agrees with all that a view knows, and is random in the rest."""
    table, counts, cards = view.copy(), np.zeros(FACES, np.uint8), np.zeros(MAX_CARDS, np.uint8)
    _fill_unknown(tuple(rules), table, counts, cards, np.array([seed], np.uint64))
    return table


@kernel
def is_all_known(rules: Rules, table: Table) -> bool:
    return unseen_stock(table) == 0 and face_down_count(table, rules.columns) == 0
