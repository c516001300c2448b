"""Two players on the same deals. Only the deals that one of them alone won tell them apart."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist

from pauchok.engine.statistics.intervals import ALPHA, Estimate

POWER = 0.8


def interval_around(centre: float, is_rejected: Callable[[float], bool]) -> Estimate:
    """The differences in [-1, 1] that a test lets stand, by bisection from the estimate."""

    def edge(outside: float) -> float:
        inside = centre
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if is_rejected(middle) else (middle, outside)
        return outside

    return Estimate(centre, edge(-1.0), edge(1.0))


def paired_difference(
    only_first: int, only_second: int, games: int, alpha: float = ALPHA
) -> Estimate:
    """Tango's score interval for the first player's win rate minus the second's."""
    z = NormalDist().inv_cdf(1 - alpha / 2)

    def is_rejected(gap: float) -> bool:
        linear = -only_first - only_second + (2 * games - only_first + only_second) * gap
        root = math.sqrt(max(linear**2 + 8 * games * only_second * gap * (1 - gap), 0))
        second_alone = (root - linear) / (4 * games)
        variance = games * (2 * second_alone + gap * (1 - gap))
        return (only_first - only_second - games * gap) ** 2 > z**2 * variance

    return interval_around((only_first - only_second) / games, is_rejected)


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value."""
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


def deals_to_show(gap: float, discordant: float, tests: int, power: float = POWER) -> int:
    """The deals at which `mcnemar` shows a gap, if this share is won by one player alone.

    It is Connor's formula, with a continuity correction since the test is exact. Several tests
    share the 5% equally, which is the most that Holm's adjustment can ask.
    """
    z_alpha, z_power = (NormalDist().inv_cdf(p) for p in (1 - ALPHA / tests / 2, power))
    spread = z_alpha * math.sqrt(discordant) + z_power * math.sqrt(discordant - gap**2)
    # Solves deals × gap − 1 = spread × √deals.
    return math.ceil(((spread + math.sqrt(spread**2 + 4 * gap)) / (2 * gap)) ** 2)
