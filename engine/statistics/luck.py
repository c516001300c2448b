"""Win rates with the luck taken out: luck is a control variate whose mean is known to be zero."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import ALPHA, Estimate, Z, wilson

Values = NDArray[np.float64]

# Added to each sum of squares, as if a game or two had gone wholly against its luck. Such games
# are rare, so a small sample often lacks them and would understate the spread.
_SURPRISE = 1.5
_PRIOR_DEALS = 100  # makes the sequential interval tightest at about a thousand deals


def adjusted_results(won: Any, luck: Any) -> Values:
    """Each result less its luck, times a slope fitted on all the other games.

    A game has no part in its own slope, so the mean stays unbiased. A player who makes nothing
    of good cards gets a slope near zero, and so is left as it is.
    """
    won, luck = np.asarray(won, float), np.asarray(luck, float)
    others = max(len(won) - 1, 1)
    wins, lucks, products, squares = (x.sum() - x for x in (won, luck, won * luck, luck**2))
    covariance = products - wins * lucks / others
    spread = squares - lucks**2 / others
    slopes = np.clip(covariance / np.maximum(spread, 1e-9), 0, 1)
    return np.asarray(won - slopes * luck)


def _sum_of_squares(values: Values) -> float:
    return float(np.sum((values - values.mean()) ** 2)) + _SURPRISE


def _student_quantile(freedom: int, alpha: float = ALPHA) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(freedom, 1), 1 - alpha / 2))


def adjusted_rate(won: Any, luck: Any) -> Estimate:
    """Wilson's interval, for as many plain games as would give the same variance.

    That variance and the slope are both estimates, so a small sample's gain is discounted.
    """
    results, games = adjusted_results(won, luck), len(won)
    rate = float(np.clip(results.mean(), 0, 1))
    gain = (games * rate * (1 - rate) + _SURPRISE) / _sum_of_squares(results)
    worth = games * max(1.0, gain * (Z / _student_quantile(games - 2)) ** 2)
    return wilson(rate * worth, worth)._replace(value=rate)


class Gap(NamedTuple):
    """The mean of paired differences, with its tests."""

    mean: float
    error: float  # standard
    deals: int

    @classmethod
    def between(cls, first: Values, second: Values) -> "Gap":
        differences, deals = first - second, len(first)
        variance = _sum_of_squares(differences) / max(deals - 1, 1)
        return cls(float(differences.mean()), math.sqrt(variance / deals), deals)

    def _within(self, errors: float) -> Estimate:
        half = errors * self.error
        return Estimate(*np.clip([self.mean, self.mean - half, self.mean + half], -1, 1).tolist())

    def interval(self, alpha: float = ALPHA) -> Estimate:
        return self._within(_student_quantile(self.deals - 1, alpha))

    def p_value(self) -> float:
        from scipy.special import stdtr

        return 2 * float(stdtr(max(self.deals - 1, 1), -abs(self.mean) / self.error))

    def anytime_interval(self, alpha: float) -> Estimate:
        """Robbins's normal mixture, with the sample's variance. It allows any number of looks."""
        growth = 1 + self.deals / _PRIOR_DEALS
        return self._within(math.sqrt(math.log(growth / alpha**2) * growth / (growth - 1)))

    def anytime_p_value(self) -> float:
        """The alpha at which `anytime_interval` reaches zero."""
        growth = 1 + self.deals / _PRIOR_DEALS
        evidence = (self.mean / self.error) ** 2 * (growth - 1) / growth - math.log(growth)
        return math.exp(-max(evidence, 0) / 2)

    def is_decided(self, margin: float, alpha: float) -> bool:
        """Is one player shown to be better, or the difference shown to be within the margin?"""
        _, low, high = self.anytime_interval(alpha)
        return low > 0 or high < 0 or -margin < low <= high < margin
