"""The table and the move that a feature is given. The same code runs plain and compiled."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import (
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from pauchok.engine.game.cards import RANKS, UNSEEN, is_face_down, make_card, rank_of, suit_of
from pauchok.engine.game.moves import DEAL, FOUNDATION
from pauchok.engine.game.position import Tableau, game_of, table_of, view_of
from pauchok.engine.game.table import (
    MAX_FOUNDATIONS,
    STOCK,
    TABLE_SIZE,
    WASTE,
    card_at,
    face_down_in,
    foundation_top,
    height,
    redeals,
    removed_count,
    stock_size,
    waste_size,
)
from pauchok.engine.game.view import unseen_counts
from pauchok.engine.kernels.fast_compile import HelperCompiler
from pauchok.engine.kernels.jit import Bytes, kernel
from pauchok.engine.search.own_features import (
    CARDS_CELL,
    COLUMNS_CELL,
    HEAD_CELL,
    SOURCE_CELL,
    TARGET_CELL,
    UNSEEN_START,
    new_own_features,
    write_move,
)

HIDDEN_RANK = 0
HIDDEN_SUIT = -1
NO_COLUMN = -1
ATTRIBUTES = ("columns", "stock_size", "removed", "waste_size", "pass_number")
METHODS = (
    "height",
    "face_down",
    "rank",
    "suit",
    "unseen",
    "foundation",
    "waste_rank",
    "waste_suit",
    "stock_rank",
    "stock_suit",
)

_OPTIONS = {"forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": HelperCompiler}


def _refuse(value: int, lowest: int, highest: int) -> None:
    allowed = (
        f"it must be from {lowest} to {highest}"
        if lowest <= highest
        else "the column or pile is empty"
    )
    raise IndexError(f"{value} is out of range, since {allowed}")


def _refuse_compiled(value, lowest, highest):  # type: ignore[no-untyped-def]
    raise IndexError


overload(_refuse, jit_options=_OPTIONS, strict=False)(
    lambda value, lowest, highest: _refuse_compiled
)


@kernel
def _within(value: int, lowest: int, highest: int) -> int:
    if not lowest <= value <= highest:
        _refuse(value, lowest, highest)
    return value | 0  # which takes whole numbers only


@kernel
def _cell(probe: Bytes, index: int) -> int:
    return int(np.int64(probe[index]))


@kernel
def _column(probe: Bytes, column: int) -> int:
    return _within(column, 0, _cell(probe, COLUMNS_CELL) - 1)


@kernel
def _shown_card(probe: Bytes, pile: int, index: int) -> int:
    """A face-down card stays hidden even from a player that remembers it."""
    cards = height(probe, pile)
    level = 1 + _within(index, -cards, cards - 1) + (cards if index < 0 else 0)
    card = card_at(probe, pile, level)
    return UNSEEN if is_face_down(card) else card


@kernel
def _shown_rank(card: int) -> int:
    return HIDDEN_RANK if rank_of(card) == UNSEEN else rank_of(card)


@kernel
def _shown_suit(card: int) -> int:
    return HIDDEN_SUIT if rank_of(card) == UNSEEN else suit_of(card)


def probe_of(tableau: Tableau, code: int = DEAL) -> Bytes:
    """What a player sees of it, and a move, as a feature is handed them in play."""
    view = view_of(game_of(tableau), table_of(tableau))
    probe = new_own_features(view.rules).probe
    probe[:TABLE_SIZE] = table_of(view)
    counts = unseen_counts(view.rules, table_of(view))
    probe[UNSEEN_START : UNSEEN_START + len(counts)] = counts
    write_move(probe, code)
    return probe


class VisibleMove(NamedTuple):
    """Where a `Move` has no column this has −1, since compiled code cannot compare with None."""

    source: int
    target: int
    cards: int
    is_deal: bool
    to_foundation: bool
    from_waste: bool
    from_foundation: bool
    rank: int  # of the deepest card that moves
    suit: int


@kernel
def move_in(probe: Bytes) -> VisibleMove:
    source, target = _cell(probe, SOURCE_CELL), _cell(probe, TARGET_CELL)
    cards, head = _cell(probe, CARDS_CELL), _cell(probe, HEAD_CELL)
    if cards == 0:
        source, target, head = NO_COLUMN, NO_COLUMN, UNSEEN
    return VisibleMove(
        source if source < WASTE else NO_COLUMN,
        NO_COLUMN if target == FOUNDATION else target,
        cards,
        cards == 0,
        target == FOUNDATION,
        source == WASTE,
        source == FOUNDATION,
        _shown_rank(head),
        _shown_suit(head),
    )


class VisibleTable:
    """Columns count from 0. Indexes count from 0 at the buried card, or −1 at the exposed one."""

    def __init__(self, probe: Bytes) -> None:
        self._probe = probe

    @property
    def columns(self) -> int:
        return _cell(self._probe, COLUMNS_CELL)

    @property
    def stock_size(self) -> int:
        return stock_size(self._probe)

    @property
    def removed(self) -> int:
        return removed_count(self._probe)

    @property
    def waste_size(self) -> int:
        return waste_size(self._probe)

    @property
    def pass_number(self) -> int:
        """From 1. With unlimited passes it stops at 2."""
        return redeals(self._probe) + 1

    def height(self, column: int) -> int:
        return height(self._probe, _column(self._probe, column))

    def face_down(self, column: int) -> int:
        return face_down_in(self._probe, _column(self._probe, column))

    def rank(self, column: int, index: int) -> int:
        """From 1 for an ace to 13 for a king, and 0 for a hidden card."""
        return _shown_rank(_shown_card(self._probe, _column(self._probe, column), index))

    def suit(self, column: int, index: int) -> int:
        """Clubs, spades, hearts and diamonds are 0 to 3, and a hidden card has −1."""
        return _shown_suit(_shown_card(self._probe, _column(self._probe, column), index))

    def waste_rank(self, index: int) -> int:
        return _shown_rank(_shown_card(self._probe, WASTE, index))

    def waste_suit(self, index: int) -> int:
        return _shown_suit(_shown_card(self._probe, WASTE, index))

    def stock_rank(self, index: int) -> int:
        """The next card to be dealt is at −1. The stock is hidden until it has gone round."""
        return _shown_rank(_shown_card(self._probe, STOCK, index))

    def stock_suit(self, index: int) -> int:
        return _shown_suit(_shown_card(self._probe, STOCK, index))

    def foundation(self, suit: int) -> int:
        """The highest rank on a foundation of this suit, or 0."""
        highest, suit = 0, _within(suit, 0, 3)
        for foundation in range(MAX_FOUNDATIONS):
            top = foundation_top(self._probe, foundation)
            highest = max(highest, rank_of(top) if suit_of(top) == suit else 0)
        return highest

    def unseen(self, rank: int) -> int:
        """How many cards of a rank the player has not seen."""
        count = 0
        for suit in range(4):
            count += _cell(self._probe, UNSEEN_START + make_card(_within(rank, 1, RANKS), suit))
        return count


class _TableType(types.Type):  # type: ignore[misc]
    pass


def _table_model(manager: Any, numba_type: Any) -> Any:
    """A lone pointer, which a function takes just as it takes the probe's address."""
    return models.StructModel(manager, numba_type, [("probe", types.CPointer(types.uint8))])


def _offer_to_numba(name: str) -> None:
    member = vars(VisibleTable)[name]
    if name in ATTRIBUTES:
        overload_attribute(_TableType, name, jit_options=_OPTIONS, strict=False)(
            lambda table: member.fget
        )
    else:
        chooser = functools.wraps(member)(lambda *_, **__: member)
        overload_method(_TableType, name, jit_options=_OPTIONS, strict=False)(chooser)


TABLE_TYPE = _TableType("table")
register_model(_TableType)(_table_model)
make_attribute_wrapper(_TableType, "probe", "_probe")
for _name in (*ATTRIBUTES, *METHODS):
    _offer_to_numba(_name)
