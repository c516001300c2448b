"""How an evaluator guides the planner's search: the linear score alone, or a network on top."""

from typing import Any, NamedTuple

from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Shorts, generic, implements
from pauchok.engine.search.tree import Tree


class LinearEvaluator(NamedTuple):
    """Leaves the linear score as it is."""

    nothing: int = 0


@generic
def prepare_evaluator(evaluator: Any, rules: Rules, view: Table) -> None:
    """Work out what stays the same throughout one search."""
    raise NotImplementedError


@generic
def corrections(evaluator: Any, rules: Rules, table: Table) -> tuple[int, int, int]:
    """What to add to a position's score: to play on from it, to deal, and to see its new card."""
    raise NotImplementedError


@generic
def moves_to_try(evaluator: Any, rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    """List plain moves, then compound ones. Returns where each kind ends."""
    raise NotImplementedError


@generic
def urgency(evaluator: Any, tree: Tree, visit: int, move: int, gain: int) -> int:
    """What a move adds to the priority of the position that was last corrected."""
    raise NotImplementedError


@generic
def has_seen_enough(evaluator: Any, visits: int, budget: int, best_value: int) -> bool:
    raise NotImplementedError


@implements(prepare_evaluator, LinearEvaluator)
def _prepare_nothing(evaluator: LinearEvaluator, rules: Rules, view: Table) -> None:
    pass


@implements(corrections, LinearEvaluator)
def _correct_nothing(
    evaluator: LinearEvaluator, rules: Rules, table: Table
) -> tuple[int, int, int]:
    return evaluator.nothing, evaluator.nothing, evaluator.nothing


@implements(moves_to_try, LinearEvaluator)
def _try_all(
    evaluator: LinearEvaluator, rules: Rules, table: Table, moves: Shorts
) -> tuple[int, int]:
    plain = table_moves(rules, table, moves)
    return plain, plain


@implements(urgency, LinearEvaluator)
def _go_by_gain(evaluator: LinearEvaluator, tree: Tree, visit: int, move: int, gain: int) -> int:
    return gain


@implements(has_seen_enough, LinearEvaluator)
def _spend_all(evaluator: LinearEvaluator, visits: int, budget: int, best_value: int) -> bool:
    return visits >= budget
