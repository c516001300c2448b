"""From intervals to a claim's verdict. A verdict needs the whole interval on one side."""

import math
from collections.abc import Iterable
from enum import Enum, auto

from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.contrasts import widened


class ClaimVerdict(Enum):
    HOLDS = auto()
    FAILS = auto()
    OPEN = auto()
    NOT_MEASURED = auto()


def within(estimate: Estimate, low: float, high: float = math.inf, parts: int = 1) -> ClaimVerdict:
    """One failed part fails a whole claim, so to fail takes more evidence where there are many."""
    if low <= estimate.low and estimate.high <= high:
        return ClaimVerdict.HOLDS
    wide = widened(estimate, parts)
    return ClaimVerdict.FAILS if wide.high < low or wide.low > high else ClaimVerdict.OPEN


def is_positive(gap: Estimate, parts: int = 1) -> ClaimVerdict:
    return within(gap, math.nextafter(0, 1), parts=parts)


def is_far_from_zero(gap: Estimate, least: float, parts: int) -> ClaimVerdict:
    """For a claim that one part can prove, so that to hold takes more evidence."""
    wide = widened(gap, parts)
    if wide.low >= least or wide.high <= -least:
        return ClaimVerdict.HOLDS
    return ClaimVerdict.FAILS if -least < gap.low and gap.high < least else ClaimVerdict.OPEN


def _combined(verdicts: Iterable[ClaimVerdict], decisive: ClaimVerdict) -> ClaimVerdict:
    seen = set(verdicts)
    if decisive in seen:
        return decisive
    return seen.pop() if len(seen) == 1 else ClaimVerdict.OPEN


def all_hold(verdicts: Iterable[ClaimVerdict]) -> ClaimVerdict:
    return _combined(verdicts, ClaimVerdict.FAILS)


def any_holds(verdicts: Iterable[ClaimVerdict]) -> ClaimVerdict:
    return _combined(verdicts, ClaimVerdict.HOLDS)
