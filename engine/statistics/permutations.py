"""Tests of whether rows of symbols are independent, uniform shuffles.

Each row holds the symbols 0, 1, 2 … equally often. A test looks both for a wide, faint bias and for
one strong one, and pays for the two looks by Bonferroni's rule.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import ALPHA

Rows = NDArray[np.uint8]
Pairs = Sequence[tuple[int, int]]

POWER = 0.99  # a fault counts as shown if it would be caught this often
_FEWEST_TO_POOL = 30  # with fewer rows, the normal approximations are left out


class Outlier(NamedTuple):
    """The least likely cell of a table of counts."""

    row: int
    column: int
    share: float
    fair_share: float


class Result(NamedTuple):
    p_value: float
    outlier: Outlier


def _symbols(rows: Rows) -> int:
    return int(rows[0].max()) + 1


def _outlier(counts: NDArray[Any], trials: Any, chances: Any, cells: int) -> Result:
    """Exact two-sided binomial tests of each count, adjusted for the number of cells."""
    from scipy.special import bdtr, bdtrc

    trials, chances = (np.broadcast_to(each, counts.shape) for each in (trials, chances))
    tails = np.minimum(bdtr(counts, trials, chances), bdtrc(counts - 1, trials, chances))
    # Tails can underflow to zero, so distance from the mean breaks their ties.
    distances = np.abs(counts - trials * chances)
    first = np.lexsort((-distances.ravel(), tails.ravel()))[0]
    row, column = divmod(int(first), counts.shape[1])
    share = counts[row, column] / max(trials[row, column], 1)
    outlier = Outlier(row, column, float(share), float(chances[row, column]))
    return Result(min(1.0, 2 * cells * float(tails[row, column])), outlier)


def _with_pooled(result: Result, pooled_p_value: float, rows: Rows) -> Result:
    if len(rows) < _FEWEST_TO_POOL:
        return result
    return result._replace(p_value=min(1.0, 2 * min(result.p_value, pooled_p_value)))


def _mean_p_value(scores: NDArray[Any], expected: float) -> float:
    """Student's two-sided test."""
    from scipy.special import stdtr

    gap = abs(float(scores.mean()) - expected)
    if len(scores) < 2 or not scores.std():
        return float(gap == 0)
    error = float(scores.std(ddof=1)) / math.sqrt(len(scores))
    return float(2 * stdtr(len(scores) - 1, -gap / error))


def place_counts(rows: Rows) -> NDArray[np.int64]:
    """How often each symbol (a row here) stands in each place (a column)."""
    return np.array([np.bincount(place, minlength=_symbols(rows)) for place in rows.T]).T


def place_deviations(rows: Rows) -> NDArray[np.float64]:
    """`place_counts` less their expected value, in standard deviations."""
    chance = 1 / _symbols(rows)
    return (place_counts(rows) - len(rows) * chance) / math.sqrt(len(rows) * chance * (1 - chance))


def places(rows: Rows) -> Result:
    """Does any symbol favour a place? The outlier is a symbol and a place.

    A row uses each place once, which makes Pearson's statistic larger by n / (n − 1).
    """
    from scipy.special import chdtrc

    counts = place_counts(rows)
    symbols, length = counts.shape
    expected = len(rows) / symbols
    pearson = float(((counts - expected) ** 2).sum()) / expected
    pooled = float(chdtrc((symbols - 1) * (length - 1), pearson * (length - 1) / length))
    return _with_pooled(_outlier(counts, len(rows), 1 / symbols, counts.size), pooled, rows)


def least_share_shown(rows: Rows, alpha: float) -> float:
    """The share of rows in which a symbol must take one place, for `places` to show it."""
    from scipy.special import bdtrc, betaincinv

    symbols, length = _symbols(rows), rows.shape[1]
    tails = bdtrc(np.arange(len(rows)), len(rows), 1 / symbols)
    level = alpha / 4 / (symbols * length)  # two looks, two sides and every cell
    count = 1 + np.count_nonzero(tails > level)
    return float(betaincinv(count, len(rows) - count + 1, POWER)) if count <= len(rows) else 1.0


def _naive_swap_chances(length: int) -> NDArray[np.float64]:
    """Where each item ends, when each place in turn is swapped with any place."""
    chances = np.eye(length)
    for place in range(length):
        chances += (chances[:, [place]] - chances) / length
        chances[:, place] = 1 / length
    return chances


def rows_to_show_naive_swap(rows: Rows, alpha: float) -> int:
    """How many rows like these `places` needs, by the noncentral χ² of Pearson's statistic."""
    from scipy.special import chdtri, chndtrinc

    symbols, length = _symbols(rows), rows.shape[1]
    chances = _naive_swap_chances(length).reshape(-1, symbols, length).sum(axis=0)
    effect = symbols * ((chances - 1 / symbols) ** 2).sum() * (length - 1) / length
    freedom = (symbols - 1) * (length - 1)
    return math.ceil(float(chndtrinc(chdtri(freedom, alpha / 2), freedom, 1 - POWER) / effect))


def order(rows: Rows, successors: Pairs) -> Result:
    """Does one symbol tend to come before another? The outlier is the earlier and the later.

    These are sign tests on the symbols' mean places. The pooled one is over `successors`, the pairs
    that stood together before the shuffle: in effect it counts rising sequences.
    """
    symbols = _symbols(rows)
    sums = np.zeros((symbols, len(rows)), np.int16)
    for place, column in enumerate(rows.T):
        sums[column, np.arange(len(rows))] += place
    before = np.array([(own < sums).sum(axis=1) for own in sums])
    result = _outlier(before, before + before.T, 0.5, math.comb(symbols, 2))
    first, second, share, _ = result.outlier
    if share < 0.5:
        result = result._replace(outlier=Outlier(second, first, 1 - share, 0.5))
    rises = np.sum([np.sign(sums[later] - sums[earlier]) for earlier, later in successors], axis=0)
    return _with_pooled(result, _mean_p_value(rises, 0), rows)


def neighbours(rows: Rows, successors: Pairs) -> Result:
    """Does one symbol tend to follow right after another? The outlier is the two, in order."""
    symbols, length = _symbols(rows), rows.shape[1]
    copies = length // symbols
    pairs = np.sort(rows[:, :-1].astype(np.int16) * symbols + rows[:, 1:], axis=1)
    once_a_row = pairs[np.diff(pairs, prepend=-1) != 0]
    counts = np.bincount(once_a_row, minlength=symbols**2).reshape(symbols, symbols)
    arrangements = math.comb(length, copies)
    chances = np.full(counts.shape, 1 - math.comb(length - copies, copies) / arrangements)
    np.fill_diagonal(chances, 1 - math.comb(length - copies + 1, copies) / arrangements)
    together = np.zeros(counts.shape, bool)
    for earlier, later in successors:
        together[earlier, later] = together[later, earlier] = True
    still_together = together.ravel()[pairs].sum(axis=1)
    pooled = _mean_p_value(still_together, together.sum() * copies**2 / length)
    return _with_pooled(_outlier(counts, len(rows), chances, counts.size), pooled, rows)


def repeats_p_value(rows: Rows, draws: int) -> float:
    """The chance, at most, that so many draws give any repeat. `rows` are the distinct ones."""
    if len(rows) == draws:
        return 1.0
    symbols, length = _symbols(rows), rows.shape[1]
    shuffles: int = math.factorial(length) // math.factorial(length // symbols) ** symbols
    return min(1.0, math.comb(draws, 2) / shuffles)


def pool_size(draws: int, distinct: int) -> float:
    """The number of equally likely values from which so many draws give so many distinct ones.

    With no repeat, it is the least that the draws leave plausible, at 95%.
    """
    from scipy.optimize import brentq

    if distinct == draws:
        return max(math.comb(draws, 2) / -math.log(ALPHA), draws)

    def excess(size: float) -> float:
        return -size * math.expm1(-draws / size) - distinct

    if excess(distinct) >= 0:
        return distinct
    return float(brentq(excess, distinct, draws**2))
