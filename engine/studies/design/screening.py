"""Choosing the finalists, on training deals alone.

Every candidate is screened with quickly fitted players. The most promising are then tried with the
fully fitted ones, which will measure them.
"""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.design.candidates import Candidate
from pauchok.engine.studies.design.trials import (
    GameTrial,
    Lineups,
    Testers,
    play_trials,
    quick_lineups,
)

_QUICK_FIT_ERROR = 0.08  # how far its win rate may well lie from a full fit's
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

    def is_easier_than(self, trial: GameTrial) -> bool:
        return self.win_rate > trial.rate.value

    def may_be_met_by(self, trial: GameTrial) -> bool:
        room = self.within + _QUICK_FIT_ERROR
        return trial.rate.low - room <= self.win_rate <= trial.rate.high + room

    def promise(self, shift: float = 0) -> Callable[[GameTrial], tuple[float, float]]:
        """Sorts the best first: those well within reach by skill, and then the rest by nearness."""
        room = _AIM * self.within
        return lambda trial: (max(self.miss(trial, shift), room), -trial.skill_gap.value)

    def nearest(self, trials: Iterable[GameTrial], count: int = 1) -> list[GameTrial]:
        """So many on each side, the nearest first."""
        by_miss = sorted(trials, key=lambda trial: (self.miss(trial), -trial.skill_gap.value))
        below = [trial for trial in by_miss if self.is_easier_than(trial)]
        above = [trial for trial in by_miss if not self.is_easier_than(trial)]
        return sorted(below[:count] + above[:count], key=self.miss)


def candidates_of(trials: Iterable[GameTrial]) -> list[Candidate]:
    return list(dict.fromkeys(trial.candidate for trial in trials))


@dataclass
class Screening:
    runner: Runner
    goal: Goal
    testers: Testers
    wanted: int  # finalists
    deals: int  # of the last round
    seed: int

    def _play(self, lineups: Lineups, deals: int, title: str) -> dict[Candidate, GameTrial]:
        training = deal_range(FIRST_TRAINING_DEAL, max(deals, 1))
        return play_trials(self.runner, lineups, training, self.seed, title)

    def _play_again(self, trials: Iterable[GameTrial]) -> dict[Candidate, GameTrial]:
        """With the fully fitted players."""
        lineups = dict.fromkeys(candidates_of(trials), self.testers)
        return self._play(lineups, self.deals, "confirming")

    def screen(self, candidates: Sequence[Candidate]) -> list[GameTrial]:
        """Successive halving. Returns each candidate's last trial."""
        trials: dict[Candidate, GameTrial] = {}
        running = lineups = quick_lineups(self.runner, candidates, self.testers)
        for rounds_left, share in zip((2, 1), _KEPT_SHARES, strict=True):
            trials |= self._play(running, self.deals // _GROWTH**rounds_left, "screening")
            latest = sorted((trials[each] for each in running), key=self.goal.promise())
            most = max(int(share * len(candidates)), _KEPT_FOR_EACH_WANTED * self.wanted)
            hopeful = list(filter(self.goal.may_be_met_by, latest))[:most]
            kept = hopeful + self.goal.nearest(trials.values(), _NEAREST_KEPT)
            running = {each: lineups[each] for each in candidates_of(kept)}
        trials |= self._play(running, self.deals, "screening")
        return list(trials.values())

    def confirm(self, screened: Sequence[GameTrial]) -> list[GameTrial]:
        """A few at a time, until enough meet the goal. They show how far off the rest may be."""
        rough = {trial.candidate: trial for trial in screened if trial.deals == self.deals}
        waiting = list(filter(self.goal.may_be_met_by, rough.values()))
        tried: dict[Candidate, GameTrial] = {}
        while waiting:
            lacking = self.wanted - sum(map(self.goal.is_met_by, tried.values()))
            size = min(lacking, _TRIED_AT_ONCE, _TRIED_FOR_EACH_WANTED * self.wanted - len(tried))
            if not size:
                break
            errors = [trial.rate.value - rough[each].rate.value for each, trial in tried.items()]
            waiting.sort(key=self.goal.promise(statistics.median(errors or [0])))
            tried |= self._play_again(waiting[:size])
            del waiting[:size]
        return list(tried.values())

    def confirm_nearest(self, trials: Iterable[GameTrial]) -> list[GameTrial]:
        """Each candidate's last trial, once the nearest on each side have been played again."""
        latest = {trial.candidate: trial for trial in trials}
        latest |= self._play_again(self.goal.nearest(latest.values(), _NEAREST_KEPT))
        return list(latest.values())
