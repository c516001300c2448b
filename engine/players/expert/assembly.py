"""The expert's network as a data file, and the expert built around it."""

import functools
import hashlib
import io
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Floats
from pauchok.engine.players.expert.lookahead import new_scout
from pauchok.engine.players.expert.network import WEIGHT_ROWS, new_matrix, new_network
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.race import new_race
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.weights import DATA, FORMAT_VERSION, family_of, shipped_weights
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


class Judge(NamedTuple):
    """A network, with the linear score that it was trained to correct."""

    weights: Floats
    points: Mapping[str, int]
    points_per_logit: int


class Effort(NamedTuple):
    """How the expert shares its thinking out. Budgets count positions."""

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
        most_lines, budget_per_sample = _RACES[family_of(game)]
        decks = game.variant.decks
        return cls(
            budget,
            endgame_budget=20_000 + 8 * budget,
            candidates=min(4 + budget // 350, most_lines),
            samples=budget // budget_per_sample,
            scout_budget=10 + 15 * decks + budget // 2000,
            scout_endgame_budget=(200 + budget // 5) * decks,
        )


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
    return (DATA / f"expert-{family}.npz").read_bytes()


@functools.cache
def shipped_judge(family: str) -> Judge:
    return read_judge(_shipped_bytes(family))


@functools.cache
def network_digest(family: str) -> str:
    return hashlib.sha256(_shipped_bytes(family)).hexdigest()[:16]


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
