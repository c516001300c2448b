"""What a judge may do for the planner's search, and the judge that does nothing."""

from typing import Any, NamedTuple

from pauchok.engine.game.rules import Rules, table_moves
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Shorts, generic, implements
from pauchok.engine.search.tree import Tree


class Unaided(NamedTuple):
    """The judge that leaves scores as they are."""

    nothing: int = 0


@generic
def prepare_judge(judge: Any, rules: Rules, view: Table) -> None:
    """Work out what stays the same throughout one search."""
    raise NotImplementedError


@generic
def corrections(judge: Any, rules: Rules, table: Table) -> tuple[int, int, int]:
    """What to add to a position's score: to play on from it, to deal, and to see its new card."""
    raise NotImplementedError


@generic
def moves_to_try(judge: Any, rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    """List plain moves, then compound ones. Returns where each kind ends."""
    raise NotImplementedError


@generic
def urgency(judge: Any, tree: Tree, visit: int, move: int, gain: int) -> int:
    """What a move adds to the priority of the position that was last corrected."""
    raise NotImplementedError


@generic
def has_seen_enough(judge: Any, visits: int, budget: int, best_value: int) -> bool:
    raise NotImplementedError


@implements(prepare_judge, Unaided)
def _prepare_nothing(judge: Unaided, rules: Rules, view: Table) -> None:
    pass


@implements(corrections, Unaided)
def _correct_nothing(judge: Unaided, rules: Rules, table: Table) -> tuple[int, int, int]:
    return judge.nothing, judge.nothing, judge.nothing


@implements(moves_to_try, Unaided)
def _try_all(judge: Unaided, rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    plain = table_moves(rules, table, moves)
    return plain, plain


@implements(urgency, Unaided)
def _go_by_gain(judge: Unaided, tree: Tree, visit: int, move: int, gain: int) -> int:
    return gain


@implements(has_seen_enough, Unaided)
def _spend_all(judge: Unaided, visits: int, budget: int, best_value: int) -> bool:
    return visits >= budget
