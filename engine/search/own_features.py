"""How a compiled player calls its user's features.

Each is compiled apart and called by its address, so the engine's own code never depends on it.
"""

import ctypes
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from pauchok.engine.errors import PlayerError
from pauchok.engine.game.cards import FACES, FLOOR
from pauchok.engine.game.moves import DEAL, count_of, head_card, source_of, target_of
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import TABLE_SIZE, Table, copy_table
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import count_unseen
from pauchok.engine.kernels.jit import INTERPRETED, Bytes, kernel, rare_routine
from pauchok.engine.search.stock_moves import apply_step, deal_for, plain_move

# A feature reads a probe: a table, the unseen copies of each face, the number of columns, and the
# move that it is asked about. The deal is a move of no cards.
UNSEEN_START = TABLE_SIZE
COLUMNS_CELL = UNSEEN_START + FACES
SOURCE_CELL, TARGET_CELL, CARDS_CELL, HEAD_CELL = range(COLUMNS_CELL + 1, COLUMNS_CELL + 5)
PROBE_SIZE = HEAD_CELL + 1
_LARGEST_SCORE = 2**29  # the gap between two of them fits the 32 bits of a node's score

_TERM = np.dtype([("address", "i8"), ("points", "f8"), ("failed", "?")], align=True)
_NO_MOVE = DEAL  # a feature never judges the table after a deal


class FeatureFailed(PlayerError):
    """The term of the feature that failed is marked, and its table is still in the probe."""


class OwnFeature(Protocol):
    """A user's feature, as a player needs it."""

    @property
    def name(self) -> str: ...

    @property
    def digest(self) -> str: ...

    @property
    def meaning(self) -> str: ...

    @property
    def file(self) -> Path | None:
        """That a TOML player names for it."""

    @property
    def takes_move(self) -> bool: ...

    def address(self) -> int:
        """Of a C function from a probe to the value. One that cannot be compiled is refused."""

    def check(self, game: Game) -> None:
        """Refuse it if its compiled values in this game are not those of plain Python."""

    def what_went_wrong(self, probe: Bytes) -> str: ...


class OwnFeatures(NamedTuple):
    terms: NDArray[Any]  # those of the table, and then those of the move
    table_terms: int
    probe: Bytes


def table_features_first(features: Iterable[OwnFeature]) -> list[OwnFeature]:
    """In the order of their terms."""
    return sorted(features, key=lambda feature: feature.takes_move)


def new_own_features(rules: Rules, points: Mapping[OwnFeature, float] | None = None) -> OwnFeatures:
    """`points` says what a value of 1 is worth in each feature."""
    worth = points or {}
    terms = [(each.address(), worth[each], False) for each in table_features_first(worth)]
    probe = np.zeros(PROBE_SIZE, np.uint8)
    probe[COLUMNS_CELL] = rules.columns
    return OwnFeatures(np.array(terms, _TERM), sum(not each.takes_move for each in worth), probe)


def _call_plain(address: int, probe: Bytes) -> float:
    """Without the compiler, the address is a Python function's `id`."""
    return float(ctypes.cast(int(address), ctypes.py_object).value(probe))


def _call_compiled(_: Any, address: Any, probe: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = context.make_array(probe)(context, builder, arguments[1]).data
        function = ir.FunctionType(ir.DoubleType(), [cells.type])
        return builder.call(builder.inttoptr(arguments[0], function.as_pointer()), [cells])

    return types.float64(types.int64, probe), build


_call: Callable[[int, Bytes], float] = _call_plain if INTERPRETED else intrinsic(_call_compiled)


@kernel
def term_points(own: OwnFeatures, index: int) -> float:
    """What one feature gives for the table and the move that are in the probe."""
    term = own.terms[index]
    points = term["points"] * _call(term["address"], own.probe)
    if not abs(points) <= _LARGEST_SCORE // len(own.terms):  # a feature that fails gives NaN
        term["failed"] = True
        raise FeatureFailed("a feature failed. Try it with `pauchok run` to see why.")
    return float(points)


@kernel
def _sum_of_terms(own: OwnFeatures, first: int, stop: int) -> int:
    score = 0.0
    for index in range(first, stop):
        score += term_points(own, index)
    return int(np.rint(score))


@kernel
def write_move(probe: Bytes, move: int) -> None:
    probe[SOURCE_CELL] = source_of(move)
    probe[TARGET_CELL] = target_of(move)
    probe[CARDS_CELL] = count_of(move)
    probe[HEAD_CELL] = FLOOR if move == DEAL else head_card(probe, move)


@kernel
def load_probe(own: OwnFeatures, rules: Rules, table: Table, move: int) -> None:
    """A stock move is shown as a move from the waste, with its deals already made."""
    copy_table(table, own.probe, rules.columns)
    deal_for(rules, own.probe, move)
    write_move(own.probe, plain_move(move))


@rare_routine
def _score_after(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    copy_table(table, own.probe, rules.columns)
    if move != _NO_MOVE:
        apply_step(rules, own.probe, move)
    return _sum_of_terms(own, 0, own.table_terms)


@rare_routine
def _move_score(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    load_probe(own, rules, table, move)
    return _sum_of_terms(own, own.table_terms, len(own.terms))


@kernel
def prepare_features(own: OwnFeatures, rules: Rules, view: Table) -> None:
    """The unseen cards stay the same until the player is given its next view."""
    if len(own.terms):
        count_unseen(rules, view, own.probe[UNSEEN_START:COLUMNS_CELL])


@kernel
def own_score(own: OwnFeatures, rules: Rules, table: Table) -> int:
    return _score_after(own, rules, table, _NO_MOVE) if own.table_terms else 0


@kernel
def own_score_after(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    """The score once a move is made. The table stays as it is."""
    return _score_after(own, rules, table, move) if own.table_terms else 0


@kernel
def weighs_moves(own: OwnFeatures) -> bool:
    return len(own.terms) > own.table_terms


@kernel
def own_move_score(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    """What the features of a move give it, on the table before it is made."""
    return _move_score(own, rules, table, move) if weighs_moves(own) else 0
