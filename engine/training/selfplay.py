"""Trains a network on its own games. It learns from one generation while it plays the next."""

import collections
import functools
import itertools
import math
import statistics
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from pauchok.engine.kernels.vectors import WIDTH
from pauchok.engine.players.expert.assembly import ExpertBudgets, linear_model, new_expert
from pauchok.engine.players.expert.network import DEAL_LEVEL_SCALE, new_weights
from pauchok.engine.players.expert.network_files import ValueModel, layers_of
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.games import new_stop_flag, numbered_openings
from pauchok.engine.search.scores import to_points
from pauchok.engine.training.configs import BATCHES, TrainingConfig
from pauchok.engine.training.deals import training_batch
from pauchok.engine.training.encoding import EncodedSamples, encode, joined
from pauchok.engine.training.samples import Samples, new_recorder, play_training_games

_CANDIDATES = 16
_FIRST_POINTS_PER_LOGIT = 3000


class Batch(NamedTuple):
    samples: EncodedSamples
    win_rate: float


class Generation(NamedTuple):
    model: ValueModel  # which has learned from its games
    win_rate: float


def play_batch(config: TrainingConfig, model: ValueModel, number: int) -> Batch:
    game = config.games[number % len(config.games)]
    size = game.variant.decks**2
    budgets = ExpertBudgets(
        planning=config.budget,
        endgame_budget=5000 * size,
        candidates=_CANDIDATES,
        rollout_budget=config.rollout_budget,
        rollout_endgame_budget=600 * size,
        variants=int(number % 3 > 0),  # the third batch compares ends that differ little
    )
    deals = training_batch(config.seed, config.batch_size, number)
    recorder = new_recorder(game.rules, len(deals), config.rollouts, config.bootstrap, deals[0])
    expert = new_expert(game, model, budgets, 0, new_stop_flag())
    win_rate = play_training_games(recorder, expert, game.rules, numbered_openings(game, deals))
    samples = Samples(*(part[: recorder.written[0]] for part in recorder.samples))
    return Batch(encode(samples, game.rules), win_rate)


def _fit_levels(model: ValueModel, samples: EncodedSamples) -> None:
    """Set the levels where they cancel the linear score's drift over these samples."""
    labels, layers = samples.labels, layers_of(model.weights)
    stages = np.column_stack([labels["hidden"], np.eye(WIDTH)[labels["deals"]]])
    usual = np.clip(labels["target"].mean(), 0.02, 0.98)
    drift = labels["score"] / model.points_per_logit - math.log(usual / (1 - usual))
    fitted, *_ = np.linalg.lstsq(stages, -drift)
    layers["card_levels"][:], layers["deal_levels"][:] = fitted[0], fitted[1:] / DEAL_LEVEL_SCALE


def untrained_model(config: TrainingConfig) -> ValueModel:
    """The planner's score, under random layers that correct nothing yet but its drift."""
    game, rng, weights = config.games[0], np.random.default_rng(config.seed), new_weights(1)
    for name, spread in (("first_layer", 0.05), ("second_layer", 0.25)):
        layer = layers_of(weights)[name]
        layer[...] = rng.uniform(-spread, spread, layer.shape)
    linear = Fits().weights("planner", game)
    model = ValueModel.of(weights, to_points(linear), _FIRST_POINTS_PER_LOGIT)
    plain = config._replace(batch_size=BATCHES * config.batch_size, rollouts=0, bootstrap=0.0)
    _fit_levels(model, play_batch(plain, linear_model(linear), 0).samples)
    return model


def train(
    config: TrainingConfig, model: ValueModel, begun: int, jobs: int
) -> Generator[Generation, None, None]:
    """Go on for ever, after `begun` generations. The result does not depend on `jobs`."""
    from pauchok.engine.training.learning import Learner  # PyTorch is optional, and slow to load

    learner = Learner(model)
    replay_buffer = collections.deque[EncodedSamples](maxlen=config.window * BATCHES)

    def learn(fresh: list[EncodedSamples], generation: int) -> ValueModel:
        rng = np.random.default_rng([config.seed, generation])
        replay_buffer.extend(fresh)
        again = rng.permutation(len(replay_buffer))[: (config.reuse - 1) * BATCHES]
        samples = joined([*fresh, *(replay_buffer[index] for index in again)])
        age = 1 + generation * BATCHES * config.batch_size / config.annealing
        rate, prior = config.learning_rate / math.sqrt(age), config.prior / math.sqrt(age)
        return learner.learn(samples, rate, prior, rng)

    def start_playing(generation: int) -> Iterator[Batch]:
        numbers = range(generation * BATCHES, (generation + 1) * BATCHES)
        return pool.map(functools.partial(play_batch, config, model), numbers)

    pool = ThreadPoolExecutor(jobs)
    try:
        playing = start_playing(begun)
        for generation in itertools.count(begun):
            fresh, win_rates = zip(*playing, strict=True)
            learning = pool.submit(learn, list(fresh), generation)
            playing = start_playing(generation + 1)
            model = learning.result()
            yield Generation(model, statistics.fmean(win_rates))
    finally:
        pool.shutdown(cancel_futures=True)
