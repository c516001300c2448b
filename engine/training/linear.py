"""Fits the weights of `greedy` and `planner` by CMA-ES."""

from collections.abc import Iterator

import numpy as np

from pauchok.engine.game.rules import new_moves
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import fitness, numbered_openings, play_openings, stream_seeds
from pauchok.engine.players.greedy import Greedy
from pauchok.engine.players.planner import new_planner
from pauchok.engine.players.referee import Ending
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.weights import FAMILIES
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.evolution import Evolution, Weights

GENERATIONS = 40
_BUDGET = 100
_DEALS = {"greedy": 3000, "planner": 1000}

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


def first_guess(game: Game) -> Weights:
    """The common tips as rough numbers."""
    return _BUILDING | (_DIGGING if game.variant.one_by_one else _TURNING_UP)


def fit_weights(kind: str, family: str, seed: int) -> Iterator[Weights]:
    """Yields the best weights after each generation."""
    game = FAMILIES[family]
    evolution = Evolution(dict.fromkeys(FEATURES, 0.0) | first_guess(game), seed)
    # One suit leaves the least room between good weights and the best, so it needs more deals.
    deals = _DEALS[kind] * (3 if game.suits == 1 else 1) // game.variant.decks**2
    for _, numbers in zip(range(GENERATIONS), training_batches(seed, deals), strict=False):
        openings = numbered_openings(game, numbers)
        seeds, fitnesses = stream_seeds(seed, numbers.astype(np.uint64)), []
        for weights in evolution.propose():
            scores = build_scores(to_points(weights))
            searching = kind == "planner"
            state = (
                new_planner(game.rules, scores, _BUDGET)
                if searching
                else Greedy(scores, 0, new_moves())
            )
            results = play_openings(state, game, openings, seeds)
            work_done = results["turned_up"] + results["removed"]
            fitnesses.append(fitness(game, results["ending"] == Ending.WON, work_done))
        evolution.learn(fitnesses)
        yield evolution.best
