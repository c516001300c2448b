"""A campaign: deals whose chances for one player fall evenly.

The search is successive halving. Many deals are played a few times, and only those that may fill an
open step are played more. Its figures flatter the deals that it chose, so those are measured again.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import Deals, Origin, OwnDeals
from pauchok.engine.running.tasks import Play
from pauchok.engine.statistics.intervals import wilson
from pauchok.engine.studies.grade.grading import Grader, grade_with_intervals
from pauchok.engine.studies.grade.picking import proved_winnable
from pauchok.engine.studies.grade.tallies import PlayAgain, play_again, play_once
from pauchok.engine.studies.shares import checked_share

DEFAULT_RAMP = "90%:10%"
MOST_STEPS = 1000
CHECK_PLAYS = 600

Chances = NDArray[np.float64]


class HalvingStage(NamedTuple):
    """It takes some of the deals that have had the plays before its first."""

    first: int
    last: int
    one_in: int  # of the round's new deals


_SCREENING = 4  # plays of every deal
_STAGES = (HalvingStage(5, 16, 4), HalvingStage(17, 64, 12), HalvingStage(65, 400, 32))
_FULLY_PLAYED = _STAGES[-1].last
_DEALS_A_STEP = 48  # that a round adds for each open step
_FEWEST_TO_SEARCH = 6000
_SEARCHED_A_STEP = 200
_CLOSE = 0.02  # a step whose deal is further from it than this is open
_TOLERABLE = 0.04  # when the deals have run out
_PRIOR_PLAYS = 2
_MOST_UNSOLVED = 10


def parse_ramp(ramp: object, steps: int) -> Chances:
    """From `90%:10%` or a pair, the chance that each step aims at."""
    is_pair = isinstance(ramp, Iterable) and not isinstance(ramp, str)
    ends = list(ramp) if is_pair else str(ramp).split(":")  # type: ignore[call-overload]
    if len(ends) != 2:
        raise InputError(
            f"--ramp needs the first level's chance and the last's, as in {DEFAULT_RAMP}, not "
            f"{quote(ramp)}."
        )
    first, last = (checked_share("each end of --ramp", end) for end in ends)
    if first < last:
        raise InputError(
            f"--ramp gives the chances of a win, which fall. Write {ends[1]}:{ends[0]}."
        )
    return np.linspace(first, last, steps)


def distance_from_ramp(rows: pd.DataFrame) -> float:
    return float((rows["chance"] - rows["target"]).abs().mean())


class CampaignSearch:
    """What is known of the deals that have been looked at, by their places."""

    def __init__(self, grader: Grader, play: Play, deals: Deals) -> None:
        self._grader = grader
        self.play = play
        self._deals = deals
        self.tally = pd.DataFrame({"plays": [], "wins": [], "lost_work": []}, dtype=np.int64)
        self.solutions = proved_winnable(grader, deals, [])

    def play_picked(self, places: Sequence[int], first: int, last: int) -> pd.DataFrame:
        """They are stored as a list of their own, apart from the deals that they came from."""
        if isinstance(self._deals, OwnDeals):
            picked = self._deals.pick(places)
        else:
            picked = OwnDeals.numbered(self.play.game, [self._deals.numbers[n] for n in places])
        listed = replace(picked, origin=Origin("campaign"))
        task = PlayAgain(self.play, first, last)
        return play_again(self._grader.runner, task, listed).set_axis(list(places))

    def screen(self, count: int) -> int:
        """Returns how many new deals there were."""
        runner, done = self._grader.runner, len(self.tally)
        if len(batch := self._deals[done : done + count]):
            new = play_once(runner, [self.play], batch)
            new += play_again(runner, PlayAgain(self.play, 2, _SCREENING), batch)
            self.tally = pd.concat([self.tally, new], ignore_index=True)
        return len(batch)

    @property
    def win_rate(self) -> float:
        return float((self.tally["wins"] / self.tally["plays"]).mean())

    def chances(self, plays: int) -> "pd.Series[float]":
        """Of the deals played so often. A few wins prove little, so each leans to the mean."""
        wins = self.tally["wins"][self.tally["plays"] == plays]
        return (wins + _PRIOR_PLAYS * self.win_rate) / (plays + _PRIOR_PLAYS)

    def _shortlist(self, plays: int, targets: Chances, count: int) -> list[int]:
        """The targets share out the nearest deals whose intervals reach them."""
        chances = self.chances(plays)
        intervals = np.array([wilson(wins, plays) for wins in range(plays + 1)])
        _, low, high = intervals[self.tally["wins"][chances.index]].T
        taken = np.zeros(len(chances), bool)
        for target in targets:
            free = np.flatnonzero(~taken & (low <= target + _CLOSE) & (target - _CLOSE <= high))
            nearest = np.argsort(abs(chances.to_numpy()[free] - target), kind="stable")
            taken[free[nearest[: math.ceil(count / len(targets))]]] = True
        return list(chances.index[taken].tolist())

    def _solve(self, places: Sequence[int]) -> None:
        solved = proved_winnable(self._grader, self._deals, places)
        self.solutions = pd.concat([self.solutions, solved])
        won = ((self.tally["plays"] == _FULLY_PLAYED) & (self.tally["wins"] > 0)).sum()
        if self.solutions.empty and won >= _MOST_UNSOLVED:
            raise InputError(
                f"the solver found no solution to {won:,} deals that {self.play.player.name} can "
                f"win. Give it a --budget above {self._grader.budget:,}."
            )

    def narrow(self, targets: Chances, round_size: int) -> int:
        """Take the most promising deals through the stages. Returns how many were played."""
        played = 0
        for stage in _STAGES:
            if places := self._shortlist(stage.first - 1, targets, round_size // stage.one_in):
                self.tally.loc[places] += self.play_picked(places, stage.first, stage.last)
                played += len(places)
            if places and stage.last == _FULLY_PLAYED:
                self._solve(places)
        return played

    def match(self, targets: Chances) -> tuple[list[int], Chances]:
        """The places of the best deals for these steps, easiest first, and each step's miss."""
        from scipy.optimize import linear_sum_assignment

        chances = self.chances(_FULLY_PLAYED)[self.solutions.index]
        gaps = abs(np.subtract.outer(targets, chances.to_numpy()))
        # Without the cap, one step that no deal fits would pull all the others out of place.
        steps, chosen = linear_sum_assignment(gaps.clip(max=2 * _TOLERABLE) ** 2)
        misses = np.full(len(targets), math.inf)
        misses[steps] = gaps[steps, chosen]
        easiest_first = chances.iloc[chosen].sort_values(ascending=False, kind="stable")
        return easiest_first.index.tolist(), misses


@dataclass(frozen=True)
class Campaign:
    targets: Chances
    name = "campaign"
    first_columns = ("step", "target")

    @property
    def most_deals(self) -> int:
        return max(_FEWEST_TO_SEARCH, _SEARCHED_A_STEP * len(self.targets))

    def _out_of_reach(self, search: CampaignSearch, misses: Chances) -> InputError:
        is_filled = misses <= _TOLERABLE
        missed = self.targets[~is_filled]
        chances = f"{missed[0]:.0%}" + (f" to {missed[-1]:.0%}" if len(missed) > 1 else "")
        problem = (
            f"this ramp is out of reach for {search.play.player.name}, which wins about "
            f"{search.win_rate:.0%} of {search.play.game.title}: {len(search.tally):,} deals had "
            f"none proved winnable for {len(missed):,} of {len(self.targets):,} levels ({chances})."
        )
        runs = groupby(zip(is_filled, self.targets, strict=True), key=itemgetter(0))
        filled = ([target for _, target in run] for reached, run in runs if reached)
        longest = max(filled, key=len, default=[])
        ramp = "another --ramp"
        if len(longest) > 1:
            ramp = f"--campaign {len(longest)} --ramp {longest[0]:.0%}:{longest[-1]:.0%}"
        return InputError(f"{problem} Try {ramp}, another --player, or more --deals or --budget.")

    def _choose(self, search: CampaignSearch) -> list[int]:
        places, misses = search.match(self.targets)
        while len(open_steps := self.targets[misses > _CLOSE]):
            round_size = max(_DEALS_A_STEP * len(open_steps), len(search.tally) // 2)
            if not search.screen(round_size) + search.narrow(open_steps, round_size):
                break
            places, misses = search.match(self.targets)
        if misses.max() > _TOLERABLE:
            raise self._out_of_reach(search, misses)
        return places

    def pick(self, grader: Grader, deals: Deals) -> pd.DataFrame:
        assert grader.play is not None
        if grader.always_or_never:
            raise InputError(
                f"{grader.play.player.name} makes no random choices, so it wins a deal always or "
                "never, and has no ramp. Name a player that errs, such as casual or "
                "greedy:noise=0.3."
            )
        if len(deals) < len(self.targets):
            raise InputError(
                f"{len(deals):,} deals cannot make {len(self.targets):,} levels. Give more deals."
            )
        search = CampaignSearch(grader, grader.play, deals)
        places = self._choose(search)
        check = search.play_picked(places, _FULLY_PLAYED + 1, _FULLY_PLAYED + CHECK_PLAYS)
        rows = search.solutions.loc[places].join(grade_with_intervals(grader.game, check))
        return rows.assign(step=range(1, len(rows) + 1), target=self.targets.round(4))
