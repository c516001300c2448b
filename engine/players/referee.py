"""Plays whole games: shows a player its view, checks each move and keeps the result."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import count_of, move_at, new_moves
from pauchok.engine.game.rules import Rules, Ruling, apply_move, is_won, rule_on
from pauchok.engine.game.table import Table, new_table, removed_count, unpack
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Shorts, Words, at, entry, generic, kernel, routine

MOVE_LIMIT = 5_000
RESIGN = -1  # may end a line

Results = NDArray[Any]
RESULT = np.dtype(
    [
        ("ending", "i1"),
        ("move_count", "i2"),
        ("turned_up", "i2"),
        ("removed", "i2"),
        ("group_moves", "i2"),
    ]
)


class Ending(IntEnum):
    UNFINISHED = 0  # results start zeroed, and stay so if their batch is stopped
    WON = 1
    NO_MOVES = 2
    GAVE_UP = 3
    MOVE_LIMIT = 4
    CIRCLES = 5  # only in the environment and for Python players


ENDINGS = [ending.name.lower().replace("_", " ") for ending in Ending]


class Workspace(NamedTuple):
    """The referee's own arrays. A player gets `shown`, `stream` and `line`."""

    table: Table
    shown: Table
    stream: Words
    line: Shorts
    pauses: bool = False  # after each line, leaving the game unfinished


def new_workspace() -> Workspace:
    return Workspace(new_table(), new_table(), np.zeros(1, np.uint64), new_moves(MOVE_LIMIT))


@generic
def choose_line(state: Any, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    """Write the next moves into `line` and return how many; none means giving up.

    Each compiled player implements this for its own type of `state`. It may spoil the view.
    """
    raise NotImplementedError


@kernel
def record_move(rules: Rules, table: Table, move: int, result: Any) -> None:
    result["turned_up"] += apply_move(rules, table, move)
    result["group_moves"] += count_of(move) > 1
    result["move_count"] += 1


@routine
def record_ending(rules: Rules, table: Table, scratch: Shorts, result: Any) -> None:
    result["removed"] = removed_count(table)
    if is_won(rules, table):
        result["ending"] = Ending.WON.value
    elif legal_moves(rules, table, scratch) == 0:
        result["ending"] = Ending.NO_MOVES.value
    elif result["move_count"] == MOVE_LIMIT:
        result["ending"] = Ending.MOVE_LIMIT.value
    else:
        result["ending"] = Ending.GAVE_UP.value


@kernel
def _follow_line(
    rules: Rules, workspace: Workspace, length: int, result: Any, played: Shorts
) -> bool:
    """Play a line out, and say whether the game goes on."""
    for index in range(length):
        move = move_at(workspace.line, index)
        if move == RESIGN or result["move_count"] == MOVE_LIMIT:
            return False
        if rule_on(rules, workspace.table, move) != Ruling.LEGAL:
            raise AssertionError("a built-in player chose an illegal move")
        played[at(result["move_count"])] = move
        record_move(rules, workspace.table, move, result)
    return length > 0


@entry
def play_games(
    state: Any,
    rules: Rules,
    openings: Bytes,
    seeds: Words,
    workspace: Workspace,
    results: Results,
    moves: Shorts,
    stop: Bytes,
) -> None:
    """Fill in zeroed results. `moves` has a row for each game, or one that all overwrite."""
    for game in range(len(openings)):
        unpack(openings[game], 0, workspace.table, rules.columns)
        workspace.stream[0] = seeds[game]
        going = True
        while going and not is_won(rules, workspace.table):
            if stop[0]:
                return
            hide(rules, workspace.table, workspace.shown)
            length = choose_line(state, rules, workspace.shown, workspace.stream, workspace.line)
            going = _follow_line(rules, workspace, length, results[game], moves[game % len(moves)])
            if going and workspace.pauses:
                return
        record_ending(rules, workspace.table, workspace.line, results[game])


@entry
def _play_line(fields: Any, table: Table, line: Shorts, scratch: Shorts, results: Results) -> None:
    rules = Rules(*fields)
    for index in range(len(line)):
        record_move(rules, table, move_at(line, index), results[0])
    record_ending(rules, table, scratch, results[0])


def play_moves(rules: Rules, table: Table, moves: Sequence[int]) -> Results:
    """Make legal moves on the table, and return their result as a batch of one."""
    results = np.zeros(1, RESULT)
    _play_line(tuple(rules), table, np.array(moves, np.int16), new_moves(), results)
    return results
