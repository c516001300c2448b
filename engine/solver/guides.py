"""The fitted weights as guides for a search, and what any solver answers."""

import functools
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.search.families import family_of
from pauchok.engine.search.scores import to_points
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.solver.search import Guide, new_guide, own_copy

GUIDES = 256
_JITTER = 0.5


class Answer(NamedTuple):
    winnable: bool | None  # None: unknown
    nodes: int
    moves: list[int]


@functools.lru_cache(GUIDES)
def _shared_guide(game: Game, number: int, bonus: int) -> Guide:
    weights = shipped_weights("solver", family_of(game))
    noise = np.random.PCG64(number).random_raw(len(weights)) / 2.0**63 - 1
    factors = 1 + 2 * _JITTER * noise * (number > 0)
    points = to_points({n: w * f for (n, w), f in zip(weights.items(), factors, strict=True)})
    progress = "removed" if game.rules.one_by_one else "in_suit"
    return new_guide(points | {progress: points.get(progress, 0) + bonus})


def fitted_guide(game: Game, number: int, bonus: int = 0) -> Guide:
    """Guide 0 has the fitted weights. Later ones add seeded noise, to fail on different deals.

    `bonus` is added for what every win consists of: each link in suit, or each card sent up.
    """
    return own_copy(_shared_guide(game, number, bonus))
