"""Trains a network on its own games. It learns from one generation while it plays the next."""

import collections
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.assembly import Effort, linear_judge, new_expert
from pauchok.engine.players.expert.network import copy_of, widened
from pauchok.engine.players.expert.network_files import Judge, NetworkFile
from pauchok.engine.players.games import new_stop_flag, numbered_openings
from pauchok.engine.search.features import END_FEATURES
from pauchok.engine.search.scores import to_points
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.training.courses import BATCHES, Course, games_in
from pauchok.engine.training.deals import training_batch
from pauchok.engine.training.examples import Examples, examples_of, joined
from pauchok.engine.training.learning import first_weights, fit_levels, learn, new_learner
from pauchok.engine.training.lessons import Lessons, new_notebook, play_lessons
from pauchok.engine.training.workshop import Workshop

_LINKS_PER_LOGIT = 4
_GUIDED_SHARE = 0.1  # of a course from random weights, whose games the linear score plays
_WARM_UP = 3  # generations in which the rate rises, while Adam finds the gradients' sizes
_CANDIDATES = 7


class Batch(NamedTuple):
    lessons: Lessons
    win_rate: float


def play_batch(game: Game, judge: Judge, course: Course, seed: int, number: int) -> Batch:
    # Two batches in three compare ends that differ much, and the third ends that differ little.
    size, varied = game.variant.decks**2, bool(number % 3)
    effort = Effort(
        course.budget, 5000 * size, _CANDIDATES, 0, course.scout_budget, 600 * size, varied
    )
    deals = training_batch(seed, course.games, number)
    notebook = new_notebook(game.rules, len(deals), course.samples, course.trust, int(deals[0]))
    expert = new_expert(game, judge, effort, 0, new_stop_flag())
    win_rate = play_lessons(notebook, expert, game.rules, numbered_openings(game, deals))
    return Batch(Lessons(*(part[: notebook.written[0]] for part in notebook.lessons)), win_rate)


def _untaught_judge(family: str, seed: int) -> Judge:
    linear = shipped_weights("planner", family)
    points = to_points({name: linear[name] for name in linear if name not in END_FEATURES})
    return Judge.of(first_weights(seed), points, _LINKS_PER_LOGIT * points["in_suit"])


class Training:
    """The result depends on neither the number of threads nor on where it was interrupted."""

    def __init__(
        self, family: str, course: Course, start: NetworkFile | None, seed: int, folder: Path
    ) -> None:
        self._family, self._course, self._seed = family, course, seed
        self._first = start.judge() if start else _untaught_judge(family, seed)
        self._guided = 0 if start else max(2, round(_GUIDED_SHARE * course.generations))
        self._learner = new_learner(widened(self._first.weights, course.banks, seed))
        settings = {"family": family, "seed": seed, "start": start and start.digest}
        self._workshop = Workshop(folder, settings | course._asdict())
        self.win_rates = self._workshop.resume(self._learner)
        self._window = collections.deque[Examples](maxlen=course.window * BATCHES)

    @property
    def judge(self) -> Judge:
        weights = copy_of(self._learner.weights)  # which learning leaves alone
        return Judge.of(weights, self._first.points, self._first.points_per_logit)

    def _recall(self, generation: int) -> None:
        games, batches = games_in(self._family, generation), self._workshop.lessons(generation)
        for game, lessons in zip(games, batches, strict=True):
            self._window.append(examples_of(lessons, game.rules, self._first))

    def _learn_from(self, generation: int) -> None:
        """One pass over its lessons, shuffled with some older ones."""
        self._recall(generation)
        course, batches = self._course, list(self._window)
        order = np.random.default_rng([self._seed, generation])
        older = order.permutation(len(batches) - BATCHES)[: (course.reuse - 1) * BATCHES]
        examples = joined([*batches[-BATCHES:], *(batches[index] for index in older)])
        if self._guided and generation == 0:
            fit_levels(self._learner.weights, examples)
        share = min((generation + 1) / _WARM_UP, 1 - generation / course.generations)
        learn(self._learner, examples, course.rate * share, order)

    def _play(self, pool: ThreadPoolExecutor, generation: int, judge: Judge) -> None:
        course = self._course
        if generation < self._guided:
            judge = linear_judge(shipped_weights("planner", self._family))
            course = course._replace(samples=0, trust=0.0)
        asked = [
            pool.submit(play_batch, game, judge, course, self._seed, generation * BATCHES + place)
            for place, game in enumerate(games_in(self._family, generation))
        ]
        batches = [future.result() for future in asked]
        self._workshop.save_lessons(generation, [batch.lessons for batch in batches])
        self.win_rates.append(statistics.fmean(batch.win_rate for batch in batches[:-1]))

    def run(self, jobs: int) -> Iterator[int]:
        """Yields each generation's number, once it is played and saved."""
        course, begun = self._course, len(self.win_rates)
        if begun > course.generations:
            return
        for generation in range(max(0, begun - course.window), begun - 1):
            self._recall(generation)
        with ThreadPoolExecutor(jobs) as pool:
            # The last generation only measures the network that is nearly finished.
            for generation in range(begun, course.generations + 1):
                judge = self.judge
                learning = pool.submit(self._learn_from, generation - 1) if generation else None
                self._play(pool, generation, judge)
                if learning:
                    learning.result()
                self._workshop.save_progress(self._learner, self.judge, self.win_rates)
                self._workshop.keep_lessons(range(generation - course.window, generation + 1))
                yield generation
        self._workshop.keep_lessons(range(0))
