"""What the resumable searches share: how each position was reached, and how a search stands."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.rules import Rules, is_won
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Shorts, at, kernel, routine
from pauchok.engine.search.scores import is_one_way
from pauchok.engine.search.stock_moves import apply_step, deals_in, plain_move
from pauchok.engine.solver.dead_ends import DeadEnds, is_lost

Trail = NDArray[Any]

START = 0  # the first step, which stands for the position to be solved
_STEP = np.dtype([("origin", "i4"), ("move", "i2"), ("depth", "i2")], align=True)


class Status(IntEnum):
    PAUSED = 0  # it has looked at as many positions as it was asked to
    WON = 1  # the last step is the win
    ENDED = 2  # it has no position left to look at
    FULL = 3  # it has run out of memory


def new_trail(capacity: int) -> Trail:
    trail = np.empty(capacity, _STEP)
    trail[START] = 0
    return trail


@kernel
def depth_of(trail: Trail, step: int) -> int:
    return int(np.int64(trail[at(step)]["depth"]))


@kernel
def write_step(trail: Trail, step: int, origin: int, move: int) -> None:
    written = trail[at(step)]
    written["origin"] = origin
    written["move"] = move
    written["depth"] = depth_of(trail, origin) + deals_in(move) + 1


@routine
def trace(trail: Trail, step: int, line: Shorts) -> int:
    """Write the moves to a step, in a game without a waste, and return how many there are."""
    length = depth_of(trail, step)
    for index in range(length - 1, -1, -1):
        line[at(index)] = trail[at(step)]["move"]
        step = int(np.int64(trail[at(step)]["origin"]))
    return length


def line_to(trail: Trail, step: int) -> Shorts:
    """In plain moves."""
    moves: list[int] = []
    while step != START:
        step, move, _ = trail[step].item()
        moves += [plain_move(move)] + [DEAL] * deals_in(move)
    return np.array(moves[::-1], np.int16)


@routine
def survives(ends: DeadEnds, rules: Rules, table: Table, move: int, after_moves: bool) -> bool:
    """Make a move, and say whether the game may still be won.

    It tests after a deal, and with `after_moves` also after each move that cannot be taken back.
    """
    tested = move == DEAL or (after_moves and is_one_way(rules, table, move))
    apply_step(rules, table, move)
    return not tested or is_won(rules, table) or not is_lost(ends, rules, table)
