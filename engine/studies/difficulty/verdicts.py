"""From intervals to a claim's verdict. A verdict needs the whole interval on one side."""

import math
from collections.abc import Iterable
from enum import Enum, auto

from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.contrasts import widened


class Verdict(Enum):
    HOLDS = auto()
    FAILS = auto()
    OPEN = auto()
    NOT_MEASURED = auto()


def within(estimate: Estimate, low: float, high: float = math.inf, parts: int = 1) -> Verdict:
    """One failed part fails a whole claim, so to fail takes more evidence where there are many."""
    if low <= estimate.low and estimate.high <= high:
        return Verdict.HOLDS
    wide = widened(estimate, parts)
    return Verdict.FAILS if wide.high < low or wide.low > high else Verdict.OPEN


def is_positive(gap: Estimate, parts: int = 1) -> Verdict:
    return within(gap, math.nextafter(0, 1), parts=parts)


def is_far_from_zero(gap: Estimate, least: float, parts: int) -> Verdict:
    """For a claim that one part can prove, so that to hold takes more evidence."""
    wide = widened(gap, parts)
    if wide.low >= least or wide.high <= -least:
        return Verdict.HOLDS
    return Verdict.FAILS if -least < gap.low and gap.high < least else Verdict.OPEN


def _combined(verdicts: Iterable[Verdict], decisive: Verdict) -> Verdict:
    seen = set(verdicts)
    if decisive in seen:
        return decisive
    return seen.pop() if len(seen) == 1 else Verdict.OPEN


def all_hold(verdicts: Iterable[Verdict]) -> Verdict:
    return _combined(verdicts, Verdict.FAILS)


def any_holds(verdicts: Iterable[Verdict]) -> Verdict:
    return _combined(verdicts, Verdict.HOLDS)
