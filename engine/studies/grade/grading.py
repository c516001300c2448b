"""A deal's difficulty, from thirty honest plays with noise at three strengths."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.statistics.intervals import Estimate, independent_difference, mean_interval
from pauchok.engine.studies.grade.panel import PANEL, grade_plays

SOLVER_BUDGET = 200_000
BATCH = 10_000
_FAIR_DEALS = (2000, 10_000)  # the fewest and the most numbered deals that a file is held to


class GapFromFair(NamedTuple):
    """How much more often the panel wins a file's deals than fair ones."""

    estimate: Estimate
    deals: int
    fair_deals: int


@dataclass(frozen=True)
class Grader:
    runner: Runner
    seed: int
    budget: int  # the solver's

    def rate(self, game: Game, deals: Deals) -> pd.DataFrame:
        """One row a deal, with its wins, difficulty and level."""
        tasks = [Play(game, parse_player(name), self.seed) for name in PANEL]
        grades = []
        for start in range(0, len(deals), BATCH):
            batch = deals[start : start + BATCH]
            plays = self.runner.tables([Request(task, batch) for task in tasks], "grading")
            won, turned_up, removed = (
                np.array([table[name].to_numpy() for table in plays])
                for name in ("won", "turned_up", "removed")
            )
            grades.append(grade_plays(game, won, turned_up + removed))
        return pd.concat(grades, ignore_index=True)

    def grade(self, game: Game, deals: Deals) -> pd.DataFrame:
        """The solver's rows, each with its deal's grade."""
        grades = self.rate(game, deals)
        return self.runner.frame([Request(Solve(game, self.budget), deals)], "solving").join(grades)

    def gap_from_fair(self, game: Game, grades: pd.DataFrame) -> GapFromFair:
        fair = deal_range(1, int(np.clip(len(grades), *_FAIR_DEALS)))
        own = grades["win_share"].to_numpy()
        usual = self.rate(game, fair)["win_share"].to_numpy()
        # A few deals may well all look alike, so their spread counts as at least a fair shuffle's.
        estimates = mean_interval(own, least_spread=float(usual.std())), mean_interval(usual)
        return GapFromFair(independent_difference(*estimates), len(grades), len(fair))
