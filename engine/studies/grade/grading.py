"""A deal's grade: from the panel's plays, or from those of one player."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.statistics.intervals import (
    Estimate,
    independent_difference,
    mean_interval,
    wilson,
)
from pauchok.engine.studies.grade.panel import PANEL, grade_tally
from pauchok.engine.studies.grade.tallies import PlayAgain, play_again, play_once

SOLVER_BUDGET = 200_000
BATCH = 10_000
PLAYS = 100  # of a deal by one player, which gives its chance within ten points
CHANCE_COLUMNS = ["chance", "chance_low", "chance_high"]

_FAIR_DEALS = (100, 10_000)  # the fewest and the most numbered deals that a file is held to
_ENOUGH_FAIR_DEALS = 2000  # for a file that is no longer
_FAIR_DEALS_EACH = 3  # for each of a file's; the interval is within a sixth of the narrowest
_FAIR_PLAYS = 16  # only the mean over the fair deals is wanted


class GapFromFair(NamedTuple):
    """How much more often a file's deals are won than fair ones."""

    estimate: Estimate
    deals: int
    fair_deals: int


def grade_with_intervals(game: Game, tally: pd.DataFrame) -> pd.DataFrame:
    chances = list(map(wilson, tally["wins"], tally["plays"]))
    intervals = pd.DataFrame(chances, tally.index, CHANCE_COLUMNS).round(4)
    return grade_tally(game, tally).drop(columns="chance").join(intervals)


@dataclass(frozen=True)
class Grader:
    """It grades by the panel, unless it has a `play`."""

    runner: Runner
    game: Game
    seed: int
    budget: int  # the solver's
    play: Play | None = None
    always_or_never: bool = False  # that player makes no random choices

    def _rate_batch(self, deals: Deals, plays: int) -> pd.DataFrame:
        if self.play is None:
            panel = [Play(self.game, parse_player(name), self.seed) for name in PANEL]
            return grade_tally(self.game, play_once(self.runner, panel, deals))
        first = play_once(self.runner, [self.play], deals)
        if self.always_or_never:  # every other play would be the same game
            grades = grade_tally(self.game, first * plays)
            return grades.assign(chance_low=grades["chance"], chance_high=grades["chance"])
        others = play_again(self.runner, PlayAgain(self.play, 2, plays), deals)
        return grade_with_intervals(self.game, first + others)

    def rate(self, deals: Deals, plays: int = PLAYS) -> pd.DataFrame:
        """One row a deal, with its difficulty, level and chance. `plays` is for one player."""
        batches = (deals[start : start + BATCH] for start in range(0, len(deals), BATCH))
        return pd.concat([self._rate_batch(batch, plays) for batch in batches], ignore_index=True)

    def grade(self, deals: Deals) -> pd.DataFrame:
        """The solver's rows, each with its deal's grade."""
        grades = self.rate(deals)
        verdicts = self.runner.frame([Request(Solve(self.game, self.budget), deals)], "solving")
        return verdicts.join(grades)

    def gap_from_fair(self, grades: pd.DataFrame) -> GapFromFair:
        wanted = max(len(grades), min(_FAIR_DEALS_EACH * len(grades), _ENOUGH_FAIR_DEALS))
        fair = deal_range(1, int(np.clip(wanted, *_FAIR_DEALS)))
        own, usual = grades["chance"].to_numpy(), self.rate(fair, _FAIR_PLAYS)["chance"].to_numpy()
        # A few deals may well all look alike. So the spread counts as at least that of the fair
        # deals, and theirs as if one had gone the other way.
        spread = max(float(usual.std()), 1 / math.sqrt(len(fair)))
        estimates = mean_interval(own, spread), mean_interval(usual, spread)
        return GapFromFair(independent_difference(*estimates), len(grades), len(fair))
