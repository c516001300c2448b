"""The floor of every ladder: any legal move, each as likely as the next."""

from typing import NamedTuple

from pauchok.engine.game.rules import (
    DEAL,
    FOUNDATION,
    Rules,
    apply_move,
    is_won,
    legal_moves,
    move_at,
    target_of,
)
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Shorts, Words, implements
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.referee import RESIGN, choose_line

PATIENCE = 80  # moves without a new card, a deal or a move to a foundation, before it gives up


class RandomPlayer(NamedTuple):
    moves: Shorts


@implements(choose_line, RandomPlayer)
def _wander(state: RandomPlayer, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    for length in range(PATIENCE):
        count = legal_moves(rules, view, state.moves)
        if count == 0:
            return length
        line[length] = move = move_at(state.moves, draw_below(stream, count))
        turned = apply_move(rules, view, move)
        if turned or move == DEAL or target_of(move) == FOUNDATION or is_won(rules, view):
            return length + 1
    line[PATIENCE] = RESIGN
    return PATIENCE + 1
