"""Fits the weights of `greedy` and `planner` by CMA-ES."""

import itertools
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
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


_BUILDING = {"in_suit": 1, "empty_column": 1, "more_empty": 0.8, "removed": 0.3}
_TURNING_UP = {
    "turn_up": 1.5,
    "off_suit": 0.4,
    "king_space": 0.5,
    "open_column": 0.5,
    "dig_face_down": 0.1,
    "cover": -0.03,
    "cover_lower": -0.05,
    "not_dealing": 1,
}
_DIGGING = {
    "off_suit": 0.6,
    "king_space": 1.5,
    "dig_by_rank": 0.2,
    "cover_own_lower": -0.6,
    "cover_lower": -0.1,
    "cover_parent": -0.2,
}
_ALTERNATING = {
    "in_suit": 0,
    "off_suit": 0,
    "other_colour": 0.6,
    "removed": 0.8,
    "low_card_left": 0.5,
    "cover_own_lower": -0.3,
    "cover_parent": 0,
    "cover_other_colour_parent": -0.2,
}
_IN_SUIT_ONLY = {"off_suit": 0, "cover_parent": 0, "cover_own_parent": -0.4}
_HIDDEN_CARDS = ("turn_up", "open_column", "dig_face_down")


def first_guess(game: Game) -> Weights:
    """The common tips as rough numbers."""
    rules = game.rules
    guess: Weights = _BUILDING | (_DIGGING if rules.one_by_one else _TURNING_UP)
    if rules.one_by_one and game.variant.face_down:
        guess |= {name: _TURNING_UP[name] for name in _HIDDEN_CARDS}
    if rules.build != "any-suit":
        guess |= _ALTERNATING if rules.build == "alternate-colours" else _IN_SUIT_ONLY
    if "slow_turn" in features_for(game):
        # With a stock, a cost on each move would only make it deal too soon.
        guess |= {"moves_in_hand": 1.5, "slow_turn": 0 if game.variant.stock else 1.5}
    return guess


def typical_size(weights: Weights) -> float:
    """That of the third largest: fitting often leaves one or two far above the rest."""
    return min(sorted(map(abs, weights.values()))[-3:])


def warm_start(game: Game, weights: Weights) -> Weights:
    """Another game's weights, with what this game's rules plainly ask for."""
    start = dict.fromkeys(features_for(game), 0.0) | weights
    if game.empty_column_blocks_stock and "empty_before_deal" not in weights:
        start["empty_before_deal"] = -3 * typical_size(weights)
    return start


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
        evolution = Evolution(dict.fromkeys(features_for(game), 0.0) | first_guess(game), seed)
    else:
        start = warm_start(game, start)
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
