"""Fits the weights of `greedy` and `planner` by CMA-ES."""

import itertools
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.fitting.starts import first_guess, typical_size, warm_start
from pauchok.engine.players.games import fitness, numbered_openings, play_openings, stream_seeds
from pauchok.engine.players.greedy import new_greedy
from pauchok.engine.players.planner import new_planner
from pauchok.engine.players.referee import Ending
from pauchok.engine.search.features import features_for
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.evolution import Evolution, Weights

_CHECKING_BATCHES = 8


class Sizes(NamedTuple):
    generations: int
    deals: int  # in a generation
    budget: int = 100  # the planner's, while it trains


def measure_fitness(
    kind: str, game: Game, trials: list[Weights], numbers: Longs, budget: int, seed: int
) -> list[float]:
    """Each set of weights plays the same deals."""
    openings, seeds = (
        numbered_openings(game, numbers),
        stream_seeds(seed, numbers.astype(np.uint64)),
    )
    fitnesses = []
    for weights in trials:
        scores = build_scores(to_points(weights))
        state = (
            new_planner(game.rules, scores, budget)
            if kind == "planner"
            else new_greedy(game.rules, scores)
        )
        results = play_openings(state, game, openings, seeds)
        work_done = results["turned_up"] + results["removed"]
        fitnesses.append(fitness(game, results["ending"] == Ending.WON, work_done))
    return fitnesses


def fit_from(kind: str, game: Game, start: Weights | None, sizes: Sizes, seed: int) -> Weights:
    """Fit from another game's weights, or else from the tips."""
    if start is None:
        guess = dict.fromkeys(features_for(game), 0.0) | first_guess(game)
        # With a waste, steps the size of `turn_up` would drown the small weights that decide.
        evolution = Evolution(guess, seed, scale=typical_size(guess) * game.variant.has_waste)
    else:
        start = warm_start(game, start)
        start = {name: value for name, value in start.items() if name in features_for(game)}
        evolution = Evolution(start, seed, scale=typical_size(start))
    batches = training_batches(seed, sizes.deals)
    for numbers in itertools.islice(batches, sizes.generations):
        trials = evolution.propose()
        evolution.learn(measure_fitness(kind, game, trials, numbers, sizes.budget, seed))
    if start is None:
        return evolution.best
    # A short fit from a good start may follow noise, so it must win on fresh deals to be kept.
    fresh = np.concatenate(list(itertools.islice(batches, _CHECKING_BATCHES)))
    before, after = measure_fitness(kind, game, [start, evolution.best], fresh, sizes.budget, seed)
    return evolution.best if after > before else start
