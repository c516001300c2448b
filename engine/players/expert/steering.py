"""Which moves a search with the network tries, and how a short one orders them.

A long search does best by widening out. A short one must dive: it follows up the column that it is
digging in, and hurries to a new card. The points were fitted to raise the best end of 40 positions.
"""

from pauchok.engine.game.cards import FLOOR, is_face_down, rank_of
from pauchok.engine.game.rules import (
    FOUNDATION,
    Rules,
    source_of,
    table_moves,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.table import Table, height
from pauchok.engine.kernels.jit import Shorts, kernel
from pauchok.engine.search.compound_moves import add_compound_moves
from pauchok.engine.search.tree import ROOT, Tree, visit_depth, visit_move
from pauchok.engine.solver.proofs import NO_MOVE, safe_foundation_move

_TURNS_UP = 650
_SAME_SOURCE = 600
_FREES_A_MOVE = 400
_FILLS_A_COLUMN = 200
_FOR_EACH_MOVE_MADE = 100


@kernel
def list_moves(rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    """A safe move to a foundation alone, or else the plain moves and then the compound ones."""
    forced = safe_foundation_move(rules, table)
    if forced != NO_MOVE:
        moves[0] = forced
        return 1, 1
    plain = table_moves(rules, table, moves)
    return plain, add_compound_moves(rules, table, moves, plain)


@kernel
def diving_outlook(onward: int, dealing: int, showing: int) -> int:
    """It will have to stop soon, so the worth of stopping here counts too."""
    return (2 * onward + dealing + showing) >> 2


@kernel
def diving_urgency(tree: Tree, visit: int, move: int, gain: int, exposed_ranks: int) -> int:
    uncovered, target = uncovered_card(tree.table, move), target_of(move)
    points = (3 * gain >> 2) + _FOR_EACH_MOVE_MADE * visit_depth(tree, visit)
    points += _TURNS_UP * is_face_down(uncovered)
    points += _SAME_SOURCE * (
        visit != ROOT and source_of(move) == source_of(visit_move(tree, visit))
    )
    points += _FREES_A_MOVE * (uncovered != FLOOR) * (exposed_ranks >> rank_of(uncovered) + 1 & 1)
    return points + _FILLS_A_COLUMN * (target != FOUNDATION and height(tree.table, target) == 0)
