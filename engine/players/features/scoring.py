"""How a compiled player calls its user's features.

Each is compiled apart and called by its address, so the engine's own code never depends on it.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from pauchok.engine.errors import PlayerError
from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import DEAL, Rules, apply_move
from pauchok.engine.game.table import TABLE_SIZE, Table, copy_table
from pauchok.engine.kernels.jit import INTERPRETED, Bytes, kernel, routine
from pauchok.engine.players.view import count_unseen

# A feature reads a probe: a table, then the unseen copies of each face, then the number of columns.
UNSEEN_START = TABLE_SIZE
COLUMNS_CELL = UNSEEN_START + FACES
_LARGEST_SCORE = 2**29  # the gap between two of them fits the 32 bits of a node's score

_TERM = np.dtype([("address", "i8"), ("points", "f8"), ("failed", "?")], align=True)
_NO_MOVE = DEAL  # a feature never judges the table after a deal


class FeatureFailed(PlayerError):
    """The term of the feature that failed is marked, and its table is still in the probe."""


class OwnFeatures(NamedTuple):
    terms: NDArray[Any]
    probe: Bytes


def new_own_features(rules: Rules, terms: Sequence[tuple[int, float]] = ()) -> OwnFeatures:
    """Each term is a feature's address, and the points that a value of 1 is worth."""
    probe = np.zeros(COLUMNS_CELL + 1, np.uint8)
    probe[COLUMNS_CELL] = rules.columns
    return OwnFeatures(np.array([(*term, False) for term in terms], _TERM), probe)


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


@routine
def _score_after(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    copy_table(table, own.probe, rules.columns)
    if move != _NO_MOVE:
        apply_move(rules, own.probe, move)
    score = 0.0
    for term in own.terms:
        score += term["points"] * _call(term["address"], own.probe)
        if not abs(score) <= _LARGEST_SCORE:  # a feature that fails gives NaN
            term["failed"] = True
            raise FeatureFailed("a feature failed. Try it with `pauchok run` to see why.")
    return int(np.rint(score))


@kernel
def prepare_features(own: OwnFeatures, rules: Rules, view: Table) -> None:
    """The unseen cards stay the same until the player is given its next view."""
    if len(own.terms):
        count_unseen(rules, view, own.probe[UNSEEN_START:COLUMNS_CELL])


@kernel
def own_score(own: OwnFeatures, rules: Rules, table: Table) -> int:
    return _score_after(own, rules, table, _NO_MOVE) if len(own.terms) else 0


@kernel
def own_score_after(own: OwnFeatures, rules: Rules, table: Table, move: int) -> int:
    """The score once a move is made. The table stays as it is."""
    return _score_after(own, rules, table, move) if len(own.terms) else 0
