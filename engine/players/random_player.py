"""The floor of every ladder: any legal move, each as likely as the next."""

from typing import NamedTuple

from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import DEAL, FOUNDATION, move_at, source_of, target_of
from pauchok.engine.game.rules import Rules, apply_move, deal_reveals, is_won
from pauchok.engine.game.table import WASTE, Table, removed_count
from pauchok.engine.kernels.jit import Shorts, Words, implements, kernel
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.referee import RESIGN, choose_line

PATIENCE = 80  # moves in a row that get nowhere, before it gives up


class RandomPlayer(NamedTuple):
    moves: Shorts


@kernel
def _gets_somewhere(rules: Rules, view: Table, move: int, most_removed: int) -> bool:
    """Does it deal new cards, play from the waste, or send up more cards than were up before?"""
    if move == DEAL:
        return deal_reveals(rules, view)
    goes_up = target_of(move) == FOUNDATION and removed_count(view) >= most_removed
    return goes_up or source_of(move) == WASTE


@implements(choose_line, RandomPlayer)
def _wander(state: RandomPlayer, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    removed = removed_count(view)
    for length in range(PATIENCE):
        count = legal_moves(rules, view, state.moves)
        if count == 0:
            return length
        line[length] = move = move_at(state.moves, draw_below(stream, count))
        gets_somewhere = _gets_somewhere(rules, view, move, removed)
        if apply_move(rules, view, move) or gets_somewhere or is_won(rules, view):
            return length + 1
    line[PATIENCE] = RESIGN
    return PATIENCE + 1
