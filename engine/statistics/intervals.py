"""95% confidence intervals for shares, means and ratios."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(wins: float, games: float) -> Estimate:
    """Wilson's score interval, which stays sound at no wins and at all wins."""
    if games == 0:
        return Estimate(math.nan, 0.0, 1.0)
    centre = (wins + Z**2 / 2) / (games + Z**2)
    half = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4) / (games + Z**2)
    return Estimate(
        wins / games, centre - half if wins else 0.0, centre + half if wins < games else 1.0
    )


def winnable_share(winnable: int, unknown: int, deals: int) -> Estimate:
    """The share proved winnable. Unknown deals count as lost at one end and as won at the other."""
    proved = wilson(winnable, deals)
    return proved._replace(high=wilson(winnable + unknown, deals).high)


def independent_difference(first: Estimate, second: Estimate) -> Estimate:
    """First minus second, for separate samples. On Wilson intervals this is Newcombe's method."""
    gap = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above)


def mean_interval(values: NDArray[Any], least_spread: float = 0) -> Estimate:
    """Student's interval. Fewer than two values say nothing of the spread."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else math.nan, -math.inf, math.inf)
    mean = float(np.mean(values))
    error = max(float(np.std(values, ddof=1)), least_spread) / math.sqrt(len(values))
    half = float(stdtrit(len(values) - 1, 1 - ALPHA / 2) * error)
    return Estimate(mean, mean - half, mean + half)


def ratio_interval(parts: NDArray[Any], wholes: NDArray[Any]) -> Estimate:
    """The ratio of two sums, by the delta method. Each pair of entries is one independent game."""
    if not wholes.sum():
        return Estimate(math.nan, math.nan, math.nan)
    ratio = parts.sum() / wholes.sum()
    return mean_interval(ratio + (parts - ratio * wholes) / wholes.mean())


def games_for_precision(win_rate: float, half_width: float) -> int:
    return math.ceil(Z**2 * win_rate * (1 - win_rate) / half_width**2)
