"""The expert's network as a data file, and the expert built around it."""

import functools
import hashlib
import io
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import FIRST_VARIANTS, HOUSE_RULES, SUIT_COUNTS, Game
from pauchok.engine.kernels.jit import Bytes, Floats
from pauchok.engine.players.expert.lookahead import new_scout
from pauchok.engine.players.expert.network import NO_NETWORK, WEIGHT_ROWS, new_matrix, new_network
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.race import new_race
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.weights import (
    DATA,
    FAMILIES,
    FORMAT_VERSION,
    Traits,
    family_of,
    nearest_family,
    shipped_weights,
    traits_of,
)
from pauchok.engine.solver.search import new_guide

_STEP = 2.0**-10  # weights are stored as whole multiples of this

# The most lines in a race, and the budget that buys one sample. Each pair is set by the time a
# game takes: samples are cheap with one suit, and Spider has twice the decisions.
_RACES = {
    "spiderette-1": (32, 300),
    "spiderette-2": (32, 450),
    "spiderette-4": (24, 500),
    "spidike": (16, 500),
    "spider-2": (12, 1250),
    "spider-4": (12, 1250),
}
NETWORKS = tuple(_RACES)  # the families that have one
_PLANNER_BUDGET = 2000
_LAST_CARD_LINES = 16


class Judge(NamedTuple):
    """A network, with the linear score that it was trained to correct."""

    weights: Floats
    points: Mapping[str, int]
    points_per_logit: int


class Effort(NamedTuple):
    """How much the expert searches at each stage. Budgets count positions."""

    budget: int
    endgame_budget: int
    candidates: int
    samples: int
    scout_budget: int
    scout_endgame_budget: int
    varied: bool = False

    @classmethod
    def of(cls, budget: int, game: Game) -> "Effort":
        """Many samples with a short search after each beat few samples with a long one."""
        most_lines, budget_per_sample = _RACES[network_of(game)]
        decks = game.variant.decks
        effort = cls(
            budget,
            endgame_budget=20_000 + 8 * budget,
            candidates=min(4 + budget // 350, most_lines),
            samples=budget // budget_per_sample,
            scout_budget=10 + 15 * decks + budget // 2000,
            scout_endgame_budget=(200 + budget // 5) * decks,
        )
        if has_network(game):
            return effort
        # A longer search only finds the flaws of a linear score, so it plans as `planner` does.
        return effort._replace(budget=min(budget, _PLANNER_BUDGET), candidates=_LAST_CARD_LINES)


def network_of(game: Game) -> str:
    """The family whose network is nearest a game, whether or not it suits it."""
    return nearest_family(game, NETWORKS)


def games_of_networks() -> list[Game]:
    """The games that the networks were trained for."""
    usual = [Game.of(variant, suits) for variant in FIRST_VARIANTS for suits in SUIT_COUNTS]
    return [*usual, *(game.switched(rule) for game in usual for rule in HOUSE_RULES)]


@functools.cache
def _traits_of_networks() -> frozenset[Traits]:
    return frozenset(map(traits_of, games_of_networks()))


def was_trained_on(game: Game) -> bool:
    return traits_of(game) in _traits_of_networks()


def has_network(game: Game) -> bool:
    """Does a shipped network judge this game well?

    They carry over to other layouts. But they know only building in any suit with groups that
    descend, and have never seen two decks with every card face up.
    """
    traits = traits_of(game)
    usual_moves = traits.build == "any-suit" and traits.groups != "alternate-colours"
    return usual_moves and not traits.any_cards and (traits.face_down or traits.decks == 1)


def judge_bytes(judge: Judge) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(
        file,
        format_version=FORMAT_VERSION,
        weights=np.rint(judge.weights / _STEP).astype(np.int16),
        features=list(judge.points),
        points=list(judge.points.values()),
        points_per_logit=judge.points_per_logit,
    )
    return file.getvalue()


def read_judge(data: bytes) -> Judge:
    with np.load(io.BytesIO(data)) as arrays:
        weights = new_matrix(WEIGHT_ROWS)
        weights[:] = arrays["weights"] * np.float32(_STEP)
        points = dict(zip(arrays["features"].tolist(), arrays["points"].tolist(), strict=True))
        return Judge(weights, points, int(arrays["points_per_logit"]))


def _shipped_bytes(family: str) -> bytes:
    """A family's own network, or else the nearest."""
    return (DATA / f"expert-{network_of(FAMILIES[family])}.npz").read_bytes()


@functools.cache
def shipped_judge(family: str) -> Judge:
    return read_judge(_shipped_bytes(family))


@functools.cache
def network_digest(family: str) -> str:
    return hashlib.sha256(_shipped_bytes(family)).hexdigest()[:16]


def linear_judge(weights: Mapping[str, float]) -> Judge:
    return Judge(new_matrix(WEIGHT_ROWS), to_points(weights), NO_NETWORK)


def judge_of(game: Game) -> Judge:
    """The game's network, or else the planner's score alone."""
    if has_network(game):
        return shipped_judge(network_of(game))
    return linear_judge(shipped_weights("planner", family_of(game)))


def new_expert(game: Game, judge: Judge, effort: Effort, noise: int, stop: Bytes) -> Expert:
    scores = build_scores(judge.points)

    def planner(budget: int, noise: int, candidates: int) -> Planner:
        network = new_network(judge.weights, judge.points_per_logit)
        return new_planner(game.rules, scores, budget, noise, judge=network, candidates=candidates)

    guide = new_guide(to_points(shipped_weights("solver", family_of(game))))
    budgets = effort.scout_endgame_budget, effort.endgame_budget
    return Expert(
        planner(effort.budget, noise, effort.candidates)._replace(varied=effort.varied),
        new_scout(game.rules, planner(effort.scout_budget, 0, 1), guide, *budgets, stop),
        effort.endgame_budget,
        new_race(effort.candidates, effort.samples),
    )
