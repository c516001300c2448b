"""A paired test that stays valid however often it is looked at.

Each deal's difference in wins is -1, 0 or 1. To test a supposed mean, a gambler bets a fixed
share of their wealth on every deal against it, and the wealth is averaged over several shares.
If the mean is right the game is fair, so by Ville's inequality the wealth ever reaches 1/alpha
with a chance of at most alpha.
"""

import math
from typing import NamedTuple

import numpy as np

from pauchok.engine.statistics.intervals import ALPHA, Estimate
from pauchok.engine.statistics.paired import interval_around, mcnemar, paired_difference

_STAKES = 0.8 * 0.5 ** np.arange(11)
_EDGE = 1 - 1e-9


class Score(NamedTuple):
    """Two players on the same deals. Its tests have the names of `luck.Gap`'s."""

    only_first: int
    only_second: int
    games: int

    @property
    def mean(self) -> float:
        return (self.only_first - self.only_second) / self.games

    def _log_wealth(self, supposed: float) -> float:
        supposed = min(max(supposed, -_EDGE), _EDGE)
        bets = np.concatenate([_STAKES / (1 + supposed), -_STAKES / (1 - supposed)])
        ties = self.games - self.only_first - self.only_second
        counts = ((1, self.only_first), (-1, self.only_second), (0, ties))
        logs = np.sum([n * np.log1p(bets * (result - supposed)) for result, n in counts], axis=0)
        return float(np.logaddexp.reduce(logs)) - math.log(len(bets))

    def _rejects(self, supposed: float, alpha: float) -> bool:
        return self._log_wealth(supposed) >= -math.log(alpha)

    def p_value(self) -> float:
        return mcnemar(self.only_first, self.only_second)

    def interval(self, alpha: float = ALPHA) -> Estimate:
        return paired_difference(*self, alpha)

    def anytime_p_value(self) -> float:
        return math.exp(-max(self._log_wealth(0.0), 0.0))

    def anytime_interval(self, alpha: float) -> Estimate:
        return interval_around(self.mean, lambda gap: self._rejects(gap, alpha))

    def is_decided(self, margin: float, alpha: float) -> bool:
        """Is one player shown to be better, or the difference shown to be within the margin?"""
        if self._rejects(0.0, alpha):
            return True
        inside = abs(self.mean) < margin
        return inside and self._rejects(margin, alpha) and self._rejects(-margin, alpha)
