"""Pruning that cannot lose a win: a count of landing places shows that no run will ever leave.

With the stock out, a card is loose once it has been free to move, and the anchor of a column is
the highest card that has not. Each loose card needs a parent or a floor. Pretend that loose cards
may be rearranged at will, so that only their numbers matter. What is left of the game is the order
in which to move the anchors, and a small search tries every order. `docs/solver.md` has the proof.

It holds wherever groups descend, so not with `any-cards`. It lets any suit build and any card
fill a column, which allows every move that stricter rules do.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import (
    ACE,
    EVERY_SUIT,
    KING,
    RANKS,
    SAME_SUIT,
    face_of,
    in_sequence,
    rank_of,
    ranks_in_suit,
)
from pauchok.engine.game.rules import Rules, has_waste, is_joined, is_stranded, run_length
from pauchok.engine.game.table import MAX_COLUMNS, Table, card_at, height, stock_size, waste_size
from pauchok.engine.kernels.jit import Ints, Words, at, kernel, routine
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.kernels.vectors import packed_field
from pauchok.engine.solver.proofs import is_deadlocked

_LEVEL_BITS, _COUNT_BITS = 6, 4
_MOST_COLUMNS = 63 // _LEVEL_BITS  # whose levels fit in one word
_EVERY_RANK = (1 << RANKS) - 1 << ACE
_MOST_DIGS = 1024  # past this many, it gives up and prunes nothing
_REMEMBERED = 2**16
_DIG = np.dtype(
    [
        ("anchors", "i8"),  # by column: the anchor's level, or 0 if every card is loose
        ("places", "i8"),  # by rank: the loose cards and anchors, on which a card may lie
        ("claims", "i8"),  # by rank: the loose cards that need a parent of that rank
        ("room", "i8"),  # the columns without an anchor, less the claims that only they can meet
        ("loose", "i8"),  # a set of faces
        ("in_place", "i8"),  # a set of faces: those of runs that lead from a king to an anchor
    ],
    align=True,
)


class DeadEnds(NamedTuple):
    waiting: NDArray[Any]
    buried: Words  # by column and level: a key of the cards up to there
    tried: Words  # keys of digs known to be dead, or met by this search; a new one evicts an old
    written: Ints  # where this search has written in `tried`


def new_dead_ends() -> DeadEnds:
    return DeadEnds(
        np.zeros(_MOST_DIGS + MAX_COLUMNS + 2, _DIG),
        np.zeros((_MOST_COLUMNS, 1 << _LEVEL_BITS), np.uint64),
        np.zeros(_REMEMBERED, np.uint64),
        np.zeros(_MOST_DIGS + MAX_COLUMNS, np.int32),
    )


@kernel
def _anchor_level(dig: Any, column: int) -> int:
    return packed_field(dig["anchors"], column, _LEVEL_BITS)


@kernel
def _spare(dig: Any, rank: int) -> int:
    """Places less claims. Each that is missing takes up a floor."""
    places = packed_field(dig["places"], rank, _COUNT_BITS)
    return places - packed_field(dig["claims"], rank, _COUNT_BITS)


@kernel
def _loosen(dig: Any, card: int) -> None:
    parent = rank_of(card) + 1
    dig["room"] -= _spare(dig, parent) < 1
    dig["claims"] += 1 << parent * _COUNT_BITS
    dig["loose"] |= 1 << card


@kernel
def _add_place(dig: Any, card: int) -> None:
    dig["room"] += _spare(dig, rank_of(card)) < 0
    dig["places"] += 1 << rank_of(card) * _COUNT_BITS


@kernel
def _run_from_king(table: Table, column: int, level: int) -> int:
    """The faces of the run that ends at a level, if a king leads it: these need never move."""
    card, length = face_of(card_at(table, column, level)), run_length(table, column, level)
    return (1 << length) - 1 << card if rank_of(card) + length - 1 == KING else 0


@kernel
def _uncover(rules: Rules, table: Table, dig: Any, column: int, level: int) -> None:
    """The group that ends at a level comes to the top, and its head is the new anchor."""
    while level > 0:
        card = face_of(card_at(table, column, level))
        _add_place(dig, card)
        if level > 1 and not is_joined(rules, card_at(table, column, level - 1), card):
            dig["in_place"] |= _run_from_king(table, column, level)
            break
        _loosen(dig, card)
        level -= 1
    dig["room"] += level == 0
    dig["anchors"] += level - _anchor_level(dig, column) << column * _LEVEL_BITS


@kernel
def _can_move(rules: Rules, dig: Any, anchor: int) -> bool:
    """Is there a place to land, while the anchor, or the last card riding on it, lies bare?"""
    room = dig["room"] - (_spare(dig, rank_of(anchor) + 1) < 1)
    if room != 0:
        return bool(room > 0)
    rank = rank_of(anchor)
    riders = 1 << anchor if rules.group_match == SAME_SUIT else EVERY_SUIT << rank
    while _spare(dig, rank) < 1:
        rank -= 1
        riders >>= 1
        if not riders & dig["loose"]:
            return False
    return True


@kernel
def _move_anchor(rules: Rules, table: Table, dig: Any, column: int) -> None:
    level = _anchor_level(dig, column)
    _loosen(dig, face_of(card_at(table, column, level)))
    _uncover(rules, table, dig, column, level - 1)


@routine
def _make_free_moves(rules: Rules, table: Table, dig: Any) -> int:
    """Move the anchors that lie on a parent, which costs no place.

    Returns the set of columns whose anchors can still move.
    """
    movable = column = unchanged = 0
    while unchanged < rules.columns:
        level = _anchor_level(dig, column)
        anchor = face_of(card_at(table, column, level))
        if level > 0 and _can_move(rules, dig, anchor):
            if in_sequence(card_at(table, column, level - 1), anchor):
                _move_anchor(rules, table, dig, column)
                movable = unchanged = 0
                continue
            movable |= 1 << column
        unchanged += 1
        column = column + 1 if column + 1 < rules.columns else 0
    return movable


@kernel
def _dig_key(ends: DeadEnds, rules: Rules, dig: Any) -> np.uint64:
    key = scramble(scramble(np.uint64(dig["loose"])) + np.uint64(dig["places"]))
    for column in range(rules.columns):
        key += ends.buried[at(column), at(_anchor_level(dig, column))]
    return key


@kernel
def _first_dig(ends: DeadEnds, rules: Rules, table: Table) -> None:
    dig = ends.waiting[0]
    dig["anchors"] = dig["places"] = dig["claims"] = dig["room"] = 0
    dig["loose"] = dig["in_place"] = 0
    for column in range(rules.columns):
        _uncover(rules, table, dig, column, height(table, column))
        key = np.uint64(0)
        for level in range(1, _anchor_level(dig, column) + 1):
            key = scramble(key + np.uint64(card_at(table, column, level)))
            ends.buried[at(column), at(level)] = key


@kernel
def _has_whole_suit(faces: int) -> bool:
    found = False
    for suit in range(4):
        found |= ranks_in_suit(faces, suit) & _EVERY_RANK == _EVERY_RANK
    return found


@kernel
def _fits_in_words(rules: Rules, table: Table) -> bool:
    fits = rules.columns <= _MOST_COLUMNS
    for column in range(rules.columns):
        fits &= height(table, column) < 1 << _LEVEL_BITS
    return fits


@routine
def is_dead_end(ends: DeadEnds, rules: Rules, table: Table) -> bool:
    """With the stock out and cards left: can no run ever be completed?"""
    if rules.any_cards or not _fits_in_words(rules, table):
        return False
    _first_dig(ends, rules, table)
    waiting, written, scratch = 1, 0, len(ends.waiting) - 1
    while waiting:
        waiting -= 1
        ends.waiting[scratch] = ends.waiting[at(waiting)]
        dig = ends.waiting[scratch]
        movable = _make_free_moves(rules, table, dig)
        if _has_whole_suit(dig["loose"] | dig["in_place"]) or max(written, waiting) >= _MOST_DIGS:
            for index in range(written):
                ends.tried[at(ends.written[index])] = 0
            return False
        key = _dig_key(ends, rules, dig)
        slot = int(np.int64(key) & _REMEMBERED - 1)
        if not movable or ends.tried[at(slot)] == key:
            continue
        ends.tried[at(slot)] = key
        ends.written[at(written)] = slot
        written += 1
        for column in range(rules.columns):
            if movable >> column & 1:
                ends.waiting[at(waiting)] = dig
                _move_anchor(rules, table, ends.waiting[at(waiting)], column)
                waiting += 1
    return True


@routine
def is_lost(ends: DeadEnds, rules: Rules, table: Table) -> bool:
    """For a position that is not won. Each of these tests says under which rules it holds."""
    if stock_size(table) > 0 and not has_waste(rules):
        return is_stranded(rules, table)
    if rules.one_by_one:
        return is_deadlocked(rules, table)
    return stock_size(table) + waste_size(table) == 0 and is_dead_end(ends, rules, table)
