"""Stepping through a logged game, to see what `casual` and `greedy` make of each position."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import DEAL, move_at, new_moves
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.rules import Rules, apply_move, deal_reveals
from pauchok.engine.game.table import Table, new_table
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Shorts, Words, entry, kernel, routine
from pauchok.engine.players.casual.player import (
    Casual,
    keep_or_drop_plan,
    list_choices,
    start_afresh,
)
from pauchok.engine.players.casual.short_sight import can_remember_more
from pauchok.engine.players.greedy import Greedy
from pauchok.engine.players.referee import MOVE_LIMIT, RESIGN, choose_line
from pauchok.engine.search.keys import Keys, key_after, position_key

NOT_A_CHOICE = -1  # of a move back to an earlier table, which `casual` never makes

STEP = np.dtype(
    [
        ("choices", "i8"),  # how many `casual` had
        ("chosen", "i8"),  # the place among them of the logged move
        ("legal", "i8"),
        ("alike", "i8"),  # the legal moves that give the same table as the logged one
        ("greedy_agrees", "?"),
    ],
    align=True,
)
_ROOM = 200_000  # for the choices of one game; one with more is cut short


class Decisions(NamedTuple):
    steps: NDArray[np.void]
    cues: Shorts  # a row for each choice of each step


class _Workspace(NamedTuple):
    table: Table
    shown: Table
    stream: Words
    line: Shorts
    cues: Shorts


@routine
def _are_alike(keys: Keys, rules: Rules, view: Table, move: int, other: int) -> bool:
    if move in (DEAL, RESIGN) or other in (DEAL, RESIGN):
        return move == other
    key = position_key(keys, rules, view, False)
    return bool(key_after(keys, view, key, move) == key_after(keys, view, key, other))


@kernel
def _see_step(
    casual: Casual, greedy: Greedy, rules: Rules, work: _Workspace, move: int, step: np.void
) -> None:
    keys, view = casual.planner.tree.keys, work.shown
    hide(rules, work.table, view)
    choose_line(greedy, rules, view, work.stream, work.line)
    hide(rules, work.table, view)
    step["greedy_agrees"] = _are_alike(keys, rules, view, move, move_at(work.line, 0))
    step["legal"] = legal_moves(rules, view, work.line)
    for index in range(step["legal"]):
        step["alike"] += _are_alike(keys, rules, view, move, move_at(work.line, index))
    step["choices"], step["chosen"] = list_choices(casual, rules, view, work.stream), NOT_A_CHOICE
    for index in range(step["choices"]):
        if _are_alike(keys, rules, view, move, move_at(casual.choices, index)):
            step["chosen"] = index


@entry
def _replay(
    casual: Casual,
    greedy: Greedy,
    rules: Rules,
    work: _Workspace,
    moves: Shorts,
    steps: NDArray[np.void],
) -> int:
    """Returns how many steps it had room for."""
    start_afresh(casual)
    row = 0
    for index in range(len(moves)):
        move, step = move_at(moves, index), steps[index]
        if row + len(casual.cues) > len(work.cues):
            return index
        _see_step(casual, greedy, rules, work, move, step)
        for choice in range(step["choices"]):
            for cue in range(casual.cues.shape[1]):
                work.cues[row + choice, cue] = casual.cues[choice, cue]
        row += step["choices"]
        if move == RESIGN:
            break
        keep_or_drop_plan(casual, move)
        deals_new_cards = move == DEAL and deal_reveals(rules, work.table)
        shows = apply_move(rules, work.table, move) > 0 or deals_new_cards
        lost_track = step["chosen"] == NOT_A_CHOICE
        if shows or lost_track or not can_remember_more(casual.planner.evaluator):
            start_afresh(casual)
    return len(moves)


def decisions_in(
    casual: Casual, greedy: Greedy, rules: Rules, openings: Bytes, lines: Sequence[Sequence[int]]
) -> list[Decisions]:
    """For each game. The line of a lost game ends with RESIGN."""
    cues = np.zeros((_ROOM, casual.cues.shape[1]), np.int16)
    work = _Workspace(new_table(), new_table(), np.zeros(1, np.uint64), new_moves(MOVE_LIMIT), cues)
    games = []
    for opening, line in zip(openings, lines, strict=True):
        work.table[:] = unpacked(opening)
        steps = np.zeros(len(line), STEP)
        seen = steps[: _replay(casual, greedy, rules, work, np.array(line, np.int16), steps)]
        games.append(Decisions(seen, cues[: seen["choices"].sum()].copy()))
    return games
