"""What a move might show: the views that could follow it, each with its probability."""

import functools
import hashlib
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FACES, UNSEEN
from pauchok.engine.game.moves import DEAL, move_at
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.rules import Rules, apply_move, deal_size
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.table import (
    MAX_COLUMNS,
    MAX_FOUNDATIONS,
    STOCK,
    Table,
    copy_table,
    foundation_top,
    height,
    new_packed,
    new_table,
    pack,
    pile_cards,
    removed_count,
    set_card,
    stock_size,
    top_card,
    unpack,
    wipe_strays,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import count_unseen, hide, list_unseen, unseen_stock
from pauchok.engine.kernels.jit import Bytes, Shorts, entry, kernel
from pauchok.engine.players.expert.lookahead import LAST_CARDS, is_before_last_cards


class Outcomes(NamedTuple):
    views: Bytes  # packed
    probabilities: NDArray[np.float64]


@kernel
def _name_next_deal(rules: Rules, view: Table, cards: Bytes) -> int:
    dealt = min(deal_size(rules), unseen_stock(view))
    for place in range(dealt):
        set_card(view, STOCK, stock_size(view) - place, cards[place])
    return dealt


@kernel
def _name_turned_cards(rules: Rules, view: Table, cards: Bytes, place: int) -> None:
    for column in range(rules.columns):
        if top_card(view, column) == UNSEEN:
            set_card(view, column, height(view, column), cards[place])
            place += 1


@entry
def _follow_orders(
    fields: Any, view: Table, move: int, orders: Bytes, table: Table, views: Bytes
) -> None:
    rules = Rules(*fields)
    for index in range(len(orders)):
        copy_table(view, table)
        dealt = _name_next_deal(rules, table, orders[index]) if move == DEAL else 0
        apply_move(rules, table, move)
        _name_turned_cards(rules, table, orders[index], dealt)
        pack(table, views[index], 0)


@entry
def _try_move(fields: Any, view: Table, move: int, table: Table, unseen: Bytes) -> int:
    """Count the unseen cards by face, and return how many of them the move shows.

    A deal onto the columns may show more, if it completes a run.
    """
    rules = Rules(*fields)
    count_unseen(rules, view, unseen)
    if move == DEAL:
        return min(deal_size(rules), unseen_stock(view))
    copy_table(view, table)
    return apply_move(rules, table, move)


@entry
def _make_moves(fields: Any, table: Table, moves: Shorts) -> None:
    for index in range(len(moves)):
        apply_move(Rules(*fields), table, move_at(moves, index))
        wipe_strays(table, Rules(*fields).columns)


@entry
def _hide_all(fields: Any, positions: Bytes, table: Table, view: Table) -> None:
    for index in range(len(positions)):
        unpack(positions[index], 0, table)
        hide(Rules(*fields), table, view)
        pack(view, positions[index], 0)


@entry
def _name_last_cards(
    fields: Any,
    views: Bytes,
    backwards: bool,
    table: Table,
    unseen: Bytes,
    cards: Bytes,
    named: Any,
) -> None:
    rules = Rules(*fields)
    for index in range(len(views)):
        unpack(views[index], 0, table)
        if unseen_stock(table) > 0 and is_before_last_cards(rules, table, 0):
            count_unseen(rules, table, unseen)
            count = list_unseen(unseen, cards)
            for place in range(count):
                set_card(table, STOCK, count - place if backwards else place + 1, cards[place])
            pack(table, views[index], 0)
            named[index] = True


def _stream_for(seen: bytes) -> np.random.PCG64:
    return np.random.PCG64(int.from_bytes(hashlib.sha256(seen).digest()[:8]))


def _latin_square(cards: Bytes, stream: np.random.PCG64) -> Bytes:
    """Random orders of the cards, in which each place meets each card once."""
    shuffled, rows, places = np.argsort(stream.random_raw((3, len(cards))), axis=1)
    return np.asarray(cards[shuffled[(rows[:, None] + places) % len(cards)]])


@functools.lru_cache(64)
def _orders(unseen: bytes, samples: int) -> Bytes:
    """They depend on the unseen cards alone, so rival moves meet the same imagined cards."""
    cards = np.frombuffer(unseen, np.uint8)
    if math.factorial(len(cards)) <= samples:
        return np.array(list(itertools.permutations(cards)), np.uint8)
    stream, squares = _stream_for(unseen), max(1, round(samples / len(cards)))
    orders = np.concatenate([_latin_square(cards, stream) for _ in range(squares)])
    return orders[: 3 * samples // 2]


def _equally_likely(views: Bytes) -> Outcomes:
    return Outcomes(views, np.full(len(views), 1 / len(views)))


def _views_after(rules: Rules, view: Table, move: int, orders: Bytes) -> Bytes:
    views = new_packed(len(orders))
    _follow_orders(tuple(rules), view, move, orders, new_table(), views)
    return views


def outcomes_of(rules: Rules, view: Table, move: int, samples: int) -> Outcomes:
    """Every face that one new card could have, or about `samples` orders of several cards."""
    unseen = np.zeros(FACES, np.uint8)
    shown = _try_move(tuple(rules), view, move, new_table(), unseen)
    if shown == 0:
        return _equally_likely(_views_after(rules, view, move, np.zeros((1, 0), np.uint8)))
    if shown == 1 and (move != DEAL or rules.draw):
        faces = np.flatnonzero(unseen).astype(np.uint8)
        views = _views_after(rules, view, move, faces.reshape(-1, 1))
        return Outcomes(views, unseen[faces] / unseen.sum())
    cards = np.repeat(np.arange(FACES, dtype=np.uint8), unseen)
    return _equally_likely(_views_after(rules, view, move, _orders(cards.tobytes(), samples)))


def table_after(rules: Rules, start: Table, moves: Sequence[int]) -> Table:
    """The moves must be legal. From a view, they must show no card."""
    table = start.copy()
    _make_moves(tuple(rules), table, np.array(moves, np.int16))
    return table


def guess_last_cards(
    rules: Rules, views: Bytes, backwards: bool
) -> tuple[NDArray[np.bool_], Bytes]:
    """Which views hide only the stock's last few cards, and those views with the cards sorted."""
    guesses, named = views.copy(), np.zeros(len(views), np.bool_)
    unseen, cards = np.zeros(FACES, np.uint8), np.zeros(LAST_CARDS, np.uint8)
    _name_last_cards(tuple(rules), guesses, backwards, new_table(), unseen, cards, named)
    return named, guesses[named]


def _seed_of(view: Table) -> bytes:
    """Spelt out at fixed widths, so that stored luck does not hang on how a table is held."""
    piles = [pile_cards(view, pile) for pile in (*range(MAX_COLUMNS), STOCK)]
    tops = [foundation_top(view, foundation) for foundation in range(MAX_FOUNDATIONS)]
    header = bytes([*map(len, piles), removed_count(view), *tops]).ljust(48, b"\0")
    return header + b"".join(bytes([0, *pile]).ljust(128, b"\0") for pile in piles) + bytes(16)


def other_openings(game: Game, view: Table, samples: int) -> Outcomes:
    """Fair openings to set one against. Each view gets its own, so their errors average out."""
    (deck,) = shuffled_decks(game, [1])
    keys = _stream_for(_seed_of(view)).random_raw((samples, len(deck)))
    views = lay_out(game, deck[np.argsort(keys, axis=1)])
    _hide_all(tuple(game.rules), views, new_table(), new_table())
    return _equally_likely(views)
