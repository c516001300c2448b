"""Trains a network on its own games. It learns from one generation while it plays the next."""

import collections
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.assembly import ExpertBudgets, linear_model, new_expert
from pauchok.engine.players.expert.network import copy_of, widened
from pauchok.engine.players.expert.network_files import NetworkFile, ValueModel
from pauchok.engine.players.games import new_stop_flag, numbered_openings
from pauchok.engine.search.features import END_FEATURES
from pauchok.engine.search.scores import to_points
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.training.checkpoint import Checkpoint
from pauchok.engine.training.configs import BATCHES, TrainingConfig, games_in
from pauchok.engine.training.deals import training_batch
from pauchok.engine.training.encoding import EncodedSamples, encode, joined
from pauchok.engine.training.learning import first_weights, fit_levels, learn, new_learner
from pauchok.engine.training.samples import Samples, new_replay_buffer, play_training_games

_LINKS_PER_LOGIT = 4
_LINEAR_SHARE = 0.1  # from random weights, the linear score plays this share of the generations
_WARM_UP = 3  # generations in which the rate rises, while Adam finds the gradients' sizes
_CANDIDATES = 7


class Batch(NamedTuple):
    samples: Samples
    win_rate: float


def play_batch(
    game: Game, model: ValueModel, config: TrainingConfig, seed: int, number: int
) -> Batch:
    # Two batches in three compare ends that differ much, and the third ends that differ little.
    size, varied = game.variant.decks**2, bool(number % 3)
    budgets = ExpertBudgets(
        config.budget, 5000 * size, _CANDIDATES, 0, config.rollout_budget, 600 * size, varied
    )
    deals = training_batch(seed, config.games, number)
    buffer = new_replay_buffer(
        game.rules, len(deals), config.rollouts, config.bootstrap, int(deals[0])
    )
    expert = new_expert(game, model, budgets, 0, new_stop_flag())
    win_rate = play_training_games(buffer, expert, game.rules, numbered_openings(game, deals))
    return Batch(Samples(*(part[: buffer.written[0]] for part in buffer.samples)), win_rate)


def _untrained_model(family: str, seed: int) -> ValueModel:
    linear = shipped_weights("planner", family)
    points = to_points({name: linear[name] for name in linear if name not in END_FEATURES})
    return ValueModel.of(first_weights(seed), points, _LINKS_PER_LOGIT * points["in_suit"])


class Training:
    """The result depends on neither the number of threads nor on where it was interrupted."""

    def __init__(
        self,
        family: str,
        config: TrainingConfig,
        start: NetworkFile | None,
        seed: int,
        folder: Path,
    ) -> None:
        self._family, self._config, self._seed = family, config, seed
        self._first = start.model() if start else _untrained_model(family, seed)
        self._linear_generations = 0 if start else max(2, round(_LINEAR_SHARE * config.generations))
        self._learner = new_learner(widened(self._first.weights, config.banks, seed))
        settings = {"family": family, "seed": seed, "start": start and start.digest}
        self._checkpoint = Checkpoint(folder, settings | config._asdict())
        self.win_rates = self._checkpoint.resume(self._learner)
        self._window = collections.deque[EncodedSamples](maxlen=config.window * BATCHES)

    @property
    def model(self) -> ValueModel:
        weights = copy_of(self._learner.weights)  # which learning leaves alone
        return ValueModel.of(weights, self._first.points, self._first.points_per_logit)

    def _load(self, generation: int) -> None:
        games, batches = games_in(self._family, generation), self._checkpoint.samples(generation)
        for game, samples in zip(games, batches, strict=True):
            self._window.append(encode(samples, game.rules, self._first))

    def _learn_from(self, generation: int) -> None:
        """One pass over its samples, shuffled with some older ones."""
        self._load(generation)
        config, batches = self._config, list(self._window)
        order = np.random.default_rng([self._seed, generation])
        older = order.permutation(len(batches) - BATCHES)[: (config.reuse - 1) * BATCHES]
        encoded = joined([*batches[-BATCHES:], *(batches[index] for index in older)])
        if self._linear_generations and generation == 0:
            fit_levels(self._learner.weights, encoded)
        share = min((generation + 1) / _WARM_UP, 1 - generation / config.generations)
        learn(self._learner, encoded, config.rate * share, order)

    def _play(self, pool: ThreadPoolExecutor, generation: int, model: ValueModel) -> None:
        config = self._config
        if generation < self._linear_generations:
            model = linear_model(shipped_weights("planner", self._family))
            config = config._replace(rollouts=0, bootstrap=0.0)
        asked = [
            pool.submit(play_batch, game, model, config, self._seed, generation * BATCHES + place)
            for place, game in enumerate(games_in(self._family, generation))
        ]
        batches = [future.result() for future in asked]
        self._checkpoint.save_samples(generation, [batch.samples for batch in batches])
        self.win_rates.append(statistics.fmean(batch.win_rate for batch in batches[:-1]))

    def run(self, jobs: int) -> Iterator[int]:
        """Yields each generation's number, once it is played and saved."""
        config, begun = self._config, len(self.win_rates)
        if begun > config.generations:
            return
        for generation in range(max(0, begun - config.window), begun - 1):
            self._load(generation)
        with ThreadPoolExecutor(jobs) as pool:
            # The last generation only measures the network that is nearly finished.
            for generation in range(begun, config.generations + 1):
                model = self.model
                learning = pool.submit(self._learn_from, generation - 1) if generation else None
                self._play(pool, generation, model)
                if learning:
                    learning.result()
                self._checkpoint.save_progress(self._learner, self.model, self.win_rates)
                self._checkpoint.keep_samples(range(generation - config.window, generation + 1))
                yield generation
        self._checkpoint.keep_samples(range(0))
