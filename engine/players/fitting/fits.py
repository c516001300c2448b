"""The built-in weights and tips for any game: shipped, or else fitted on first use and kept."""

import contextlib
import functools
import hashlib
import json
import logging
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pauchok.engine.errors import PauchokError
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.cache import cache_folder
from pauchok.engine.players.fitting.search import Trials, climb, mean_of, successive_halving
from pauchok.engine.players.fitting.starts import Weights, starting_weights
from pauchok.engine.players.greedy import new_greedy
from pauchok.engine.players.planner import new_planner
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.players.tips.player import new_follower
from pauchok.engine.players.tips.shipped import BEST, has_own_tips, lists_to_try, shipped_tips
from pauchok.engine.search.families import (
    Traits,
    family_of,
    plainest_game,
    traits_of,
)
from pauchok.engine.search.features import features_for
from pauchok.engine.search.own_features import new_own_features
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.tip_lists import Tips
from pauchok.engine.search.weights import (
    DATA,
    has_fitted_weights,
    read_weights,
    shipped_weights,
    weights_text,
)
from pauchok.engine.writing import write_text

REVISION = 2  # raise it when the same effort and starts would give other weights
_TRAINING_BUDGET = 150  # the planner's: weights fitted at 40 did worse at its usual budget
SHIPPED = DATA / "fits"  # those that the default report needs, as GAME/CHANGE.CACHED-NAME
_FINALISTS = 4


class FitBudget(NamedTuple):
    """In the players' units of work, of which a core does some 30 million a second."""

    racing: int
    climbing: int


FULL = {
    "greedy": FitBudget(20_000_000, 200_000_000),
    "planner": FitBudget(50_000_000, 100_000_000),
    "tips": FitBudget(3_000_000, 0),
}
QUICK = {
    "greedy": FitBudget(4_000_000, 0),
    "planner": FitBudget(8_000_000, 0),
    "tips": FitBudget(500_000, 0),
}

_locks: dict[tuple[str, Traits], threading.Lock] = {}


def _new_state(kind: str, game: Game, weights: Weights) -> Any:
    scores = build_scores(to_points(weights))
    if kind == "greedy":
        return new_greedy(game.rules, scores)
    return new_planner(game.rules, scores, _TRAINING_BUDGET, persistent=True)


def fit_weights(kind: str, game: Game, effort: FitBudget) -> Weights:
    """Race the relatives' weights, then blends of the best, and climb from the winner."""
    # A move that carries loose cards is slower to score, and so is a table with a waste.
    cost = 2 if game.rules.any_cards or game.variant.has_waste else 1
    racing, climbing = effort.racing // cost, effort.climbing // cost
    trials = Trials[Weights](game, functools.partial(_new_state, kind, game))
    best = successive_halving(trials, starting_weights(kind, game), racing * 2 // 3, _FINALISTS)
    blends = [*best[:2], mean_of(best[:2]), mean_of(best)]
    (winner,) = successive_halving(trials, blends, racing // 3)
    return {name: round(value, 4) for name, value in climb(trials, winner, climbing).items()}


def _file_name(kind: str, game: Game, effort: FitBudget) -> str:
    traits = traits_of(game).recorded()
    decisive = json.dumps([REVISION, traits, effort, starting_weights(kind, game)])
    return f"{kind}-{hashlib.sha256(decisive.encode()).hexdigest()[:16]}.toml"


@functools.cache
def _kept_or_fitted(kind: str, traits: Traits, effort: FitBudget) -> Weights:
    """A damaged file is fitted again, and a fit that cannot be saved is only slower next time."""
    game, kernels = plainest_game(traits), cache_folder()
    name = _file_name(kind, game, effort)
    cached = [kernels.parent / "fits" / name] if kernels else []
    for file in (*SHIPPED.glob(f"*/*.{name}"), *cached):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            kept = read_weights(file)
            return {feature: float(kept[feature]) for feature in features_for(game)}
    if effort.climbing:
        logging.getLogger("pauchok").info(f"Fitting {kind} to a new game, which is done once.")
    weights = fit_weights(kind, game, effort)
    for file in cached:
        with contextlib.suppress(PauchokError):
            write_text(file, weights_text(weights))
    return weights


@functools.cache
def _best_list(traits: Traits, count: int, effort: FitBudget) -> Tips:
    """Of the shipped lists with at most so many tips."""
    game = plainest_game(traits)
    own = new_own_features(game.rules)
    trials = Trials[Tips](game, lambda tips: new_follower(tips, own, (), MOVE_LIMIT))
    return successive_halving(trials, lists_to_try(game, count), effort.racing)[0]


@dataclass(frozen=True)
class Fits:
    """A player's source of weights. What it has found travels with it to a cluster's workers."""

    quick: bool = False
    _found: dict[tuple[object, Game], Any] = field(default_factory=dict, compare=False, repr=False)

    def _effort(self, kind: str) -> FitBudget:
        return (QUICK if self.quick else FULL)[kind]

    def weights(self, kind: str, game: Game) -> Weights:
        """`kind` is `greedy` or `planner`."""
        if has_fitted_weights(kind, game):
            return shipped_weights(kind, family_of(game))
        if (kind, game) not in self._found:
            traits = traits_of(game)
            with _locks.setdefault((kind, traits), threading.Lock()):
                self._found[kind, game] = _kept_or_fitted(kind, traits, self._effort(kind))
        return dict(self._found[kind, game])

    def tips(self, game: Game, count: int, advice: str) -> Tips:
        if advice != BEST or has_own_tips(game):
            return shipped_tips(game, count, advice)
        if (count, game) not in self._found:
            self._found[count, game] = _best_list(traits_of(game), count, self._effort("tips"))
        return tuple(self._found[count, game])
