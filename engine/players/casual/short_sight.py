"""The planner's search as a person makes it: short, and never back to an earlier table."""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Longs, Shorts, Words, at, implements, kernel
from pauchok.engine.players.evaluators import (
    LinearEvaluator,
    corrections,
    has_seen_enough,
    moves_to_try,
    prepare_evaluator,
    urgency,
)
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.keys import Keys, is_new, new_keys
from pauchok.engine.search.own_features import OwnFeatures
from pauchok.engine.search.scores import Scores
from pauchok.engine.search.tree import Tree

MOST_TABLES = 1000  # between one new card and the next
_PARTS = 1024  # of one position of a budget


class ShortSight(NamedTuple):
    linear: LinearEvaluator
    budget: int  # in parts
    keys: Keys  # the search's own
    earlier: Words  # the keys of the tables since the last new card, ending with the present one
    held: Longs  # how many of those there are


def new_short_planner(
    rules: Rules, scores: Scores, budget: float, noise: int, own: OwnFeatures
) -> Planner:
    planner = new_planner(rules, scores, int(budget) + 1, noise, own=own)
    keys = new_keys(len(planner.tree.nodes) + len(planner.tree.visits) + MOST_TABLES, rules)
    earlier, held = np.zeros(MOST_TABLES, np.uint64), np.zeros(1, np.int64)
    sight = ShortSight(LinearEvaluator(), round(budget * _PARTS), keys, earlier, held)
    return planner._replace(evaluator=sight, tree=planner.tree._replace(keys=keys))


@kernel
def forget_tables(sight: ShortSight) -> None:
    sight.held[0] = 0


@kernel
def remember_table(sight: ShortSight, key: np.uint64) -> None:
    """Turning a known stock may leave the key as it was."""
    if sight.held[0] == 0 or sight.earlier[at(sight.held[0] - 1)] != key:
        sight.earlier[at(sight.held[0])] = key
        sight.held[0] += 1


@kernel
def can_remember_more(sight: ShortSight) -> bool:
    return bool(sight.held[0] < MOST_TABLES)


@kernel
def rule_out_earlier_tables(sight: ShortSight) -> None:
    for index in range(sight.held[0]):
        is_new(sight.keys, sight.earlier[at(index)])


@implements(prepare_evaluator, ShortSight)
def _prepare(sight: ShortSight, rules: Rules, view: Table) -> None:
    rule_out_earlier_tables(sight)


@implements(has_seen_enough, ShortSight)
def _spend(sight: ShortSight, visits: int, budget: int, best_value: int) -> bool:
    """A budget of 4.25 is 5 on one table in four, so that strength has no steps."""
    present = sight.earlier[at(sight.held[0] - 1)]
    return bool(visits >= (sight.budget + np.int64(present % np.uint64(_PARTS))) // _PARTS)


@implements(corrections, ShortSight)
def _corrections(sight: ShortSight, rules: Rules, table: Table) -> tuple[int, int, int]:
    return corrections(sight.linear, rules, table)


@implements(moves_to_try, ShortSight)
def _moves(sight: ShortSight, rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    return moves_to_try(sight.linear, rules, table, moves)


@implements(urgency, ShortSight)
def _urgency(sight: ShortSight, tree: Tree, visit: int, move: int, gain: int) -> int:
    return urgency(sight.linear, tree, visit, move, gain)
