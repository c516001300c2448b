"""Trains the expert's network on its own games."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Floats, Longs, Shorts
from pauchok.engine.players.expert.assembly import (
    Effort,
    Judge,
    games_of_networks,
    network_of,
    new_expert,
    read_judge,
)
from pauchok.engine.players.expert.network import OUTPUTS, new_matrix
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.games import (
    new_move_log,
    new_stop_flag,
    numbered_openings,
    play_openings,
    stream_seeds,
)
from pauchok.engine.players.referee import Ending
from pauchok.engine.search.features import END_FEATURES
from pauchok.engine.search.scores import to_points
from pauchok.engine.search.weights import DATA, FAMILIES, shipped_weights
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.learning import BATCH, first_weights, fit_levels, learn, new_optimiser
from pauchok.engine.training.replay_buffer import new_replay_buffer, study_choices, study_games


class Course(NamedTuple):
    generations: int
    games: int  # in a generation
    budget: int
    teacher: str | None = None  # the family whose hidden layers it starts from; its own, to go on
    guided: int = 30  # generations whose games are played on the linear score alone
    trust: float = 0.85  # 1 − λ
    window: int = 600_000  # the newest examples, which are learned from
    first_rate: float = 8e-4


# In longer games, news of the end must travel back faster: less trust, and fresher examples.
COURSES = {
    "spiderette-2": Course(3000, 200, 100),
    "spiderette-4": Course(2400, 200, 120, "spiderette-2"),
    "spiderette-1": Course(1500, 200, 60, "spiderette-2", 100, 0.6, 300_000, 5e-4),
    "spidike": Course(1200, 200, 100),
    "spider-2": Course(1100, 50, 120, "spiderette-2", 150, 0.4, 250_000, 4e-4),
    "spider-4": Course(1300, 50, 200, "spider-2", 150, 0.4, 250_000, 4e-4),
    "spiderette-2-again": Course(1000, 200, 150, "spiderette-2", 0, 0.6, 300_000, 3e-4),
    "spiderette-1-again": Course(3000, 200, 80, "spiderette-1", 0, 0.7, 400_000, 3e-4),
}

_WARM_UP = 30  # generations in which the network only finds its level
_RELATIVES_EVERY = 6
_LINKS_PER_LOGIT = 4
_REUSE = 2.5
_LAST_RATE = 5e-5
_CONTRAST = 4.0


def family_trained_by(course: str) -> str:
    return course.removesuffix("-again")


def _relatives(family: str) -> list[Game]:
    """The other games and house rules that this family's network must play."""
    games = [game for game in games_of_networks() if network_of(game) == family]
    return [game for game in games if game != FAMILIES[family] and game.variant.stock]


def first_judge(family: str, teacher: str | None, seed: int) -> Judge:
    taught = read_judge((DATA / f"expert-{teacher}.npz").read_bytes()) if teacher else None
    if taught and teacher == family:
        return taught
    linear = shipped_weights("planner", family)
    points = to_points({name: linear[name] for name in linear if name not in END_FEATURES})
    weights = first_weights(seed)
    if taught:
        weights[:OUTPUTS] = taught.weights[:OUTPUTS]
    return Judge(weights, points, _LINKS_PER_LOGIT * points["in_suit"])


def _effort(game: Game, budget: int, numbers: Longs) -> Effort:
    # Two batches in three compare ends that differ much, and the third ends that differ little.
    varied, size = bool(numbers[0] // len(numbers) % 3), game.variant.decks**2
    return Effort(budget, 2000 * size, 7, 0, budget * 2 // 3, 500 * size, varied=varied)


def _play(game: Game, player: Expert, numbers: Longs) -> tuple[Bytes, Shorts, Shorts, Floats]:
    """The openings, moves, move counts and results."""
    openings, moves = numbered_openings(game, numbers), new_move_log(len(numbers))
    seeds = stream_seeds(0, numbers.astype(np.uint64))
    results = play_openings(player, game, openings, seeds, None, moves)
    won = (results["ending"] == Ending.WON).astype(np.float32)
    return openings, moves, results["move_count"].copy(), won


def train_network(name: str, seed: int) -> Iterator[tuple[Judge, float | None]]:
    """Yields the judge after each generation, with the win rate if it played the family's game."""
    course, family = COURSES[name], family_trained_by(name)
    judge, relatives = first_judge(family, course.teacher, seed), _relatives(family)
    warm_up = 0 if course.teacher == family else _WARM_UP
    linear = Judge(new_matrix(len(judge.weights)), to_points(shipped_weights("planner", family)), 1)
    buffer = new_replay_buffer(course.window + BATCH, seed)
    optimiser = new_optimiser()
    stop = new_stop_flag()
    batches = training_batches(seed, course.games)
    for generation, numbers in zip(range(course.generations), batches, strict=False):
        turn, place = divmod(generation + 1, _RELATIVES_EVERY)
        game = FAMILIES[family] if place else relatives[turn % len(relatives)]
        effort, before = _effort(game, course.budget, numbers), int(buffer.written[0])
        student = new_expert(game, judge, effort, 0, stop)
        guided, network = generation < course.guided, student.planner.judge
        games = _play(
            game, new_expert(game, linear, effort, 0, stop) if guided else student, numbers
        )
        study_games(buffer, network, student.planner.scores, game.rules, games, course.trust)
        if generation == 0 and warm_up:
            fit_levels(judge.weights, buffer)
        if generation >= warm_up:
            # Comparing rivals costs five searches a decision, so only some games get it.
            study_choices(buffer, student, game.rules, (games[0][: len(numbers) // 3], *games[1:]))
        written, reuse = int(buffer.written[0]), _REUSE if generation >= warm_up else 3 * _REUSE
        steps = round((written - before) * reuse / BATCH)
        rate = (
            course.first_rate + (_LAST_RATE - course.first_rate) * generation / course.generations
        )
        learn(network, optimiser, buffer, min(written, course.window), steps, rate, _CONTRAST)
        yield judge, float(games[-1].mean()) if place else None
