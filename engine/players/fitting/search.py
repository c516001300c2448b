"""A race among candidates, and a climb from the winner, both on training deals.

Effort is counted in the players' own units of work, scores are whole numbers, and the only
arithmetic on floats is that which IEEE 754 fixes. So every machine finds the same.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from pauchok.engine.game.openings import work_in
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.fitting.starts import TYPICAL_SIZE, Weights
from pauchok.engine.players.games import numbered_openings, play_openings
from pauchok.engine.players.referee import Ending

Candidate = TypeVar("Candidate")

_FIRST_DEAL = FIRST_TRAINING_DEAL + 500_000_000  # far from those on which `tune` checks its gain
_WIN = 4  # times the progress of a whole game, which tells candidates apart where wins are rare
_DEAL_WORK = 60  # of dealing one game and refereeing it
_STEPS = 100
_PROBE = 0.15 * TYPICAL_SIZE  # how far each weight is moved to feel the slope
_STRIDE = 0.2  # of a probe, for each standard error by which one side wins


class Trials(Generic[Candidate]):
    """Plays candidates on fresh deals, and counts the work."""

    def __init__(self, game: Game, new_state: Callable[[Candidate], Any]) -> None:
        self._game = game
        self._new_state = new_state
        self._next_deal = _FIRST_DEAL
        self._played = 0
        self.work = 0

    def _scores(self, candidate: Candidate, openings: Any) -> Longs:
        state, seeds = self._new_state(candidate), np.zeros(len(openings), np.uint64)
        results = play_openings(state, self._game, openings, seeds)
        moves = int(results["move_count"].sum(dtype=np.int64))
        self._played += len(openings)
        self.work += _DEAL_WORK * len(openings) + moves * self._game.rules.columns
        self.work += int(state.work[0]) if hasattr(state, "work") else 0
        progress = results["turned_up"].astype(np.int64) + results["removed"]
        won = results["ending"] == Ending.WON
        return np.asarray(progress + won * _WIN * work_in(self._game.variant))

    def play(self, candidates: Sequence[Candidate], work: int) -> list[Longs]:
        """Each one's scores, on as many deals as the work pays for, and on one at least."""
        count = max(work * self._played // (self.work * len(candidates) or 1), 1)
        numbers = self._next_deal + np.arange(count)
        self._next_deal += count
        openings = numbered_openings(self._game, numbers)
        return [self._scores(candidate, openings) for candidate in candidates]


def successive_halving(
    trials: Trials[Candidate], candidates: Sequence[Candidate], work: int, kept: int = 1
) -> list[Candidate]:
    """The best few, best first. Of equals, the earlier one stays."""
    if not work:
        return list(candidates[:kept])
    totals = dict.fromkeys(range(len(candidates)), 0)
    rounds = max(((len(candidates) - 1) // kept).bit_length(), 1)
    if not trials.work:
        trials.play(candidates, 0)  # to learn what a game costs
    for _ in range(rounds):
        scores = trials.play([candidates[place] for place in totals], work // rounds)
        for place, each in zip(totals, scores, strict=True):
            totals[place] += int(each.sum())
        best = sorted(totals, key=lambda place: (-totals[place], place))
        totals = {place: totals[place] for place in best[: max((len(best) + 1) // 2, kept)]}
    return [candidates[place] for place in totals]


def mean_of(many: Sequence[Weights]) -> Weights:
    return {name: math.fsum(each[name] for each in many) / len(many) for name in many[0]}


def _moved(weights: Weights, direction: Weights, distance: float) -> Weights:
    return {name: value + distance * direction[name] for name, value in weights.items()}


def climb(trials: Trials[Weights], start: Weights, work: int) -> Weights:
    """Spall's SPSA: play both ends of a random direction on the same deals, and lean to the better.

    The result is the mean of the later half of the path, in which the noise of the steps cancels.
    """
    path, bits, end = [start], np.random.PCG64(0), trials.work + work
    while trials.work < end:
        signs = (bits.random_raw(len(start)) % 2).tolist()
        direction = {name: _PROBE * (2 * sign - 1) for name, sign in zip(start, signs, strict=True)}
        ends = [_moved(path[-1], direction, side) for side in (1, -1)]
        gains = np.subtract(*trials.play(ends, work // _STEPS))
        standard_errors = int(gains.sum()) / math.sqrt(int((gains * gains).sum()) or 1)
        path.append(_moved(path[-1], direction, _STRIDE * standard_errors))
    return mean_of(path[len(path) // 2 :])
