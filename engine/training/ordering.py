"""Fits the solver's evaluator to the deals it solves.

Each position that a search visited in vain should have ranked below the position of the
solution that was waiting in the same queue.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.rules import Rules, deals_left
from pauchok.engine.game.table import empty_count
from pauchok.engine.kernels.jit import Longs, entry
from pauchok.engine.players.fitting.starts import first_guess
from pauchok.engine.players.games import new_stop_flag, numbered_openings
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.features import solver_features_for
from pauchok.engine.search.scores import UNIT, to_points
from pauchok.engine.search.tree import ROOT, Tree, new_tree, recall, visit_count
from pauchok.engine.solver.foresight import study_stock
from pauchok.engine.solver.search import (
    Guide,
    Outcome,
    guide_score,
    new_guide,
    queue_for,
    run_search,
)
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.evolution import Weights

SOLVER_FAMILIES = (
    *("spiderette-1", "spiderette-2", "spiderette-4", "spidike"),
    *("easthaven", "scorpion", "wasp", "yukon"),
)
STEPS = 350
_DEALS_A_STEP = 4
_BUDGET = 30_000
_SAMPLES = 200
_RATE = 0.01
_FORESIGHT = {"lands_in_suit": 0.5, "lands_off_suit": 0.3, "will_cover_parent": -0.1}

Vector = NDArray[np.float64]


@entry
def _measure(
    guide: Guide, tree: Tree, rules: Rules, visits: Longs, scores: Longs, queues: Longs
) -> None:
    recall(tree, rules, ROOT, tree.table)
    study_stock(guide.foresight, rules, tree.table)
    for index in range(len(visits)):
        recall(tree, rules, visits[index], tree.table)
        scores[index] = guide_score(guide, rules, tree.table)
        queues[index] = queue_for(
            deals_left(rules, tree.table), empty_count(tree.table, rules.columns)
        )


def _solution_visits(tree: Tree) -> Longs:
    visits = [visit_count(tree) - 1]
    while visits[-1] != ROOT:
        visits.append(int(tree.visits["origin"][visits[-1]]))
    return np.array(visits[::-1])


def _gradient(tree: Tree, rules: Rules, probes: list[Guide], rng: np.random.Generator) -> Vector:
    """`probes` each score one feature alone."""
    path = _solution_visits(tree)
    vain = rng.integers(0, path[-1] + 1, _SAMPLES)
    visits = np.concatenate([path[np.searchsorted(path, vain)], vain])
    values, queues = np.zeros((len(probes), len(visits)), np.int64), np.zeros_like(visits)
    for probe, scores in zip(probes, values, strict=True):
        _measure(probe, tree, rules, visits, scores, queues)
    dealt = tree.visits["move"][visits] == DEAL  # deals wait in queues of their own
    rivals = (queues[:_SAMPLES] == queues[_SAMPLES:]) & ~dealt[:_SAMPLES] & ~dealt[_SAMPLES:]
    gaps = (values[:, :_SAMPLES] - values[:, _SAMPLES:])[:, rivals]
    return np.asarray(gaps.sum(axis=1) / (UNIT * _SAMPLES) * np.sqrt(path[-1] / _BUDGET))


def _named(names: list[str], vector: Vector) -> Weights:
    return dict(zip(names, vector.round(4).tolist(), strict=True))


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / np.sqrt(np.sum(vector**2)))


def fit_ordering(family: str, seed: int) -> Iterator[Weights]:
    """Yields the running average of the weights after each step."""
    game, rng, stop = FAMILIES[family], np.random.default_rng(seed), new_stop_flag()
    names, start = solver_features_for(game), first_guess(game) | _FORESIGHT
    average = weights = _unit(np.array([start.get(name, 0.0) for name in names]))
    probes = [new_guide({name: UNIT}) for name in names]
    tree = new_tree(game.rules, _BUDGET)
    square = np.zeros_like(weights)
    for step, numbers in zip(range(STEPS), training_batches(seed, _DEALS_A_STEP), strict=False):
        guide, gradient = new_guide(to_points(_named(names, weights))), np.zeros_like(weights)
        for opening in numbered_openings(game, numbers):
            outcome, _ = run_search(guide, tree, game.rules, unpacked(opening), _BUDGET, stop)
            if outcome == Outcome.WON:
                gradient += _gradient(tree, game.rules, probes, rng)
        gradient -= weights * np.sum(weights * gradient)  # only the weights' ratios matter
        square += (gradient**2 - square) / min(step + 1, 50)
        pace = _RATE * (1 - 0.8 * step / STEPS)
        weights = _unit(weights + pace * gradient / (np.sqrt(square) + 1e-9))
        average = average + (weights - average) / 40
        yield _named(names, average)
