"""Choosing the finalists, on training deals alone.

Every candidate is screened with guessed weights, since a fit for each would cost too much. The
most promising are then tried with the players that will measure them.
"""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.design.candidates import Candidate
from pauchok.engine.studies.design.trials import GameTrial, Testers, play_trials

_GUESS_ERROR = 0.08  # how far a guess's win rate may well lie from a fit's
_GROWTH = 4  # of the deals, from one round to the next
_KEPT_SHARES = (1 / 2, 1 / 5)  # the most that go on after each round but the last
_KEPT_FOR_EACH_WANTED = 4  # however small that share is
_TRIED_FOR_EACH_WANTED = 2
_TRIED_AT_ONCE = 4
_NEAREST_KEPT = 2  # on each side, in case nothing is near
_AIM = 0.6  # of the tolerance: a game at its edge would often fall outside on other deals


class Goal(NamedTuple):
    win_rate: float
    within: float

    def miss(self, trial: GameTrial, shift: float = 0) -> float:
        return abs(trial.rate.value + shift - self.win_rate)

    def is_met_by(self, trial: GameTrial) -> bool:
        return round(self.miss(trial) - self.within, 9) <= 0

    def may_be_met_by(self, trial: GameTrial) -> bool:
        room = self.within + _GUESS_ERROR
        return trial.rate.low - room <= self.win_rate <= trial.rate.high + room

    def promise(self, shift: float = 0) -> Callable[[GameTrial], tuple[float, float]]:
        """Sorts the best first: those well within reach by skill, and then the rest by nearness."""
        room = _AIM * self.within
        return lambda trial: (max(self.miss(trial, shift), room), -trial.skill_gap.value)

    def nearest(self, trials: Iterable[GameTrial], count: int = 1) -> list[GameTrial]:
        """So many on each side, the nearest first."""
        by_miss = sorted(trials, key=lambda trial: (self.miss(trial), -trial.skill_gap.value))
        below = [trial for trial in by_miss if trial.rate.value < self.win_rate]
        above = [trial for trial in by_miss if trial.rate.value >= self.win_rate]
        return sorted(below[:count] + above[:count], key=self.miss)


def candidates_of(trials: Iterable[GameTrial]) -> list[Candidate]:
    return list(dict.fromkeys(trial.candidate for trial in trials))


@dataclass
class Screening:
    runner: Runner
    goal: Goal
    wanted: int  # finalists
    deals: int  # of the last round
    seed: int

    def _play(
        self, candidates: Sequence[Candidate], testers: Testers, deals: int, title: str
    ) -> dict[Candidate, GameTrial]:
        training = deal_range(FIRST_TRAINING_DEAL, max(deals, 1))
        trials = play_trials(self.runner, candidates, testers, training, self.seed, title)
        return dict(zip(candidates, trials, strict=True))

    def screen(self, candidates: Sequence[Candidate], guessers: Testers) -> list[GameTrial]:
        """Successive halving. Returns each candidate's last trial."""
        trials: dict[Candidate, GameTrial] = {}
        running = list(candidates)
        for rounds_left, share in zip((2, 1), _KEPT_SHARES, strict=True):
            trials |= self._play(running, guessers, self.deals // _GROWTH**rounds_left, "screening")
            latest = sorted((trials[each] for each in running), key=self.goal.promise())
            most = max(int(share * len(candidates)), _KEPT_FOR_EACH_WANTED * self.wanted)
            hopeful = list(filter(self.goal.may_be_met_by, latest))[:most]
            running = candidates_of(hopeful + self.goal.nearest(trials.values(), _NEAREST_KEPT))
        trials |= self._play(running, guessers, self.deals, "screening")
        return list(trials.values())

    def confirm(self, screened: Sequence[GameTrial], testers: Testers) -> list[GameTrial]:
        """A few at a time, until enough meet the goal. They show how far off the rest may be."""
        guesses = {trial.candidate: trial for trial in screened if trial.deals == self.deals}
        waiting = list(filter(self.goal.may_be_met_by, guesses.values()))
        tried: dict[Candidate, GameTrial] = {}
        while waiting and len(tried) < _TRIED_FOR_EACH_WANTED * self.wanted:
            if (lacking := self.wanted - sum(map(self.goal.is_met_by, tried.values()))) <= 0:
                break
            errors = [trial.rate.value - guesses[each].rate.value for each, trial in tried.items()]
            waiting.sort(key=self.goal.promise(statistics.median(errors or [0])))
            size = min(lacking, _TRIED_AT_ONCE)
            tried |= self._play(candidates_of(waiting[:size]), testers, self.deals, "confirming")
            del waiting[:size]
        return list(tried.values())

    def nearest(
        self, screened: Sequence[GameTrial], tried: Sequence[GameTrial], testers: Testers
    ) -> list[Candidate]:
        """The one on each side of the goal that comes nearest, for when none has met it."""
        latest = {trial.candidate: trial for trial in (*screened, *tried)}
        likely = candidates_of(self.goal.nearest(latest.values(), _NEAREST_KEPT))
        confirmed = self._play(likely, testers, self.deals, "confirming")
        return candidates_of(self.goal.nearest((latest | confirmed).values()))
