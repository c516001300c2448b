"""A share of results that come in clusters, such as one person's games or the games on one deal.

Korn and Graubard's method (Survey Methodology 24, 1998): the interval is that of as many
independent results as would give the same variance.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import ALPHA, Estimate, Z, wilson

Clusters = NDArray[np.intp]  # each result's cluster, numbered from 0


def _effective_size(won: NDArray[np.bool_], clusters: Clusters) -> float:
    """By the jackknife over clusters. A single cluster is all that the share is about."""
    from scipy.special import stdtrit

    sizes, wins = np.bincount(clusters), np.bincount(clusters, won)
    if len(sizes) in (1, len(won)):
        return len(won)
    least = len(won) ** 2 / float((sizes**2).sum())  # Kish's: if each cluster went all one way
    share = float(won.mean())
    if share in (0, 1):
        return least
    without_each = (wins.sum() - wins) / (len(won) - sizes)
    variance = (1 - 1 / len(sizes)) * float(((without_each - share) ** 2).sum())
    variance *= (float(stdtrit(max(least - 1, 1), 1 - ALPHA / 2)) / Z) ** 2
    return max(least, 1 / max(variance / (share * (1 - share)), 1 / len(won)))


def clustered_share(won: NDArray[np.bool_], groupings: Iterable[Clusters]) -> Estimate:
    """Each way of grouping adds its excess over the variance of independent results."""
    excess = sum(1 / _effective_size(won, clusters) - 1 / len(won) for clusters in groupings)
    size, share = 1 / (1 / len(won) + excess), float(won.mean())
    return wilson(share * size, size)._replace(value=share)
