"""Telling real differences from chance, when a report looks at hundreds of them.

Seven studies give advice, and they share the 5% equally. Each corrects for all its own tests, so
where nothing truly differs, at most one report in twenty says that anything does.
"""

import itertools
import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from statistics import NormalDist
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import ALPHA, Estimate, Z
from pauchok.engine.statistics.paired import holm, mcnemar, paired_difference

SECTION_ALPHA = ALPHA / 7
LEAST_GAMES = 20  # for an interval that rests on the normal approximation

Option = TypeVar("Option", bound=Hashable)


def widened(estimate: Estimate, tests: int, alpha: float = ALPHA) -> Estimate:
    """A 95% interval, stretched so that so many of them all hold but for a chance of `alpha`."""
    stretch = NormalDist().inv_cdf(1 - alpha / tests / 2) / Z
    value, low, high = estimate
    return Estimate(value, value - stretch * (value - low), value + stretch * (high - value))


def is_clear(gap: Estimate, tests: int) -> bool:
    """For one of a section's tests."""
    wide = widened(gap, tests, SECTION_ALPHA)
    return wide.low > 0 or wide.high < 0


class ClaimVerdict(Enum):
    HOLDS = auto()
    FAILS = auto()
    OPEN = auto()
    NOT_MEASURED = auto()


def within(estimate: Estimate, low: float, high: float = math.inf) -> ClaimVerdict:
    """A verdict needs the whole interval on one side."""
    if low <= estimate.low and estimate.high <= high:
        return ClaimVerdict.HOLDS
    return ClaimVerdict.FAILS if estimate.high < low or estimate.low > high else ClaimVerdict.OPEN


def is_positive(gap: Estimate) -> ClaimVerdict:
    return within(gap, math.nextafter(0, 1))


def is_far_from_zero(gap: Estimate, least: float) -> ClaimVerdict:
    if gap.low >= least or gap.high <= -least:
        return ClaimVerdict.HOLDS
    return ClaimVerdict.FAILS if -least < gap.low and gap.high < least else ClaimVerdict.OPEN


def combined(verdicts: Iterable[ClaimVerdict], decisive: ClaimVerdict) -> ClaimVerdict:
    """One part with the `decisive` verdict settles a claim. Any other verdict needs them all."""
    seen = set(verdicts)
    if decisive in seen:
        return decisive
    return seen.pop() if len(seen) == 1 else ClaimVerdict.OPEN


class Trial(NamedTuple):
    """Games with an option and without it, each indexed by deal."""

    with_it: pd.DataFrame
    without: pd.DataFrame

    @property
    def gains(self) -> "pd.Series[float]":
        """For each deal played both ways: 1, 0 or -1."""
        return (self.with_it["won"].astype(float) - self.without["won"].astype(float)).dropna()


def _lead(gains: "pd.Series[float]") -> tuple[int, int]:
    return int((gains > 0).sum()), int((gains < 0).sum())


def mean_gain(gains: "pd.Series[float]", alpha: float = ALPHA) -> Estimate:
    return paired_difference(*_lead(gains), len(gains), alpha)


class Effect(NamedTuple):
    gain: Estimate
    deals: int
    clear: bool
    players: tuple[str, str]  # with the option, and without it

    @property
    def helps(self) -> bool:
        return self.clear and self.gain.value > 0

    @property
    def harms(self) -> bool:
        return self.clear and self.gain.value < 0


@dataclass(frozen=True)
class Ranking(Generic[Option]):
    """What each option does in one game."""

    effects: dict[Option, Effect]
    best: Option | None  # it helps, and clearly more than each rival
    worst: Option | None


def _rank(
    trials: Mapping[Option, Trial],
    gains: Mapping[Option, "pd.Series[float]"],
    rivals: list[Option],
    ahead: set[tuple[Option | None, Option | None]],
) -> Ranking[Option]:
    """`ahead` holds each pair of which the first is clearly ahead. None is doing without."""
    effects = {}
    for option, own in gains.items():
        clear = (option, None) in ahead or (None, option) in ahead
        with_it, without = (rows["player"].iloc[0] for rows in trials[option])
        effects[option] = Effect(mean_gain(own), len(own), clear, (with_it, without))
    best = worst = None
    for option in rivals if len(rivals) > 1 else ():
        others = [other for other in [None, *rivals] if other != option]
        if all((option, other) in ahead for other in others):
            best = option
        if all((other, option) in ahead for other in others):
            worst = option
    return Ranking(effects, best, worst)


def _leads(
    gains: Mapping[Option, "pd.Series[float]"], rivals: list[Option]
) -> dict[tuple[Option | None, Option | None], tuple[int, int]]:
    leads: dict[tuple[Option | None, Option | None], tuple[int, int]] = {}
    for option, own in gains.items():
        leads[option, None] = _lead(own)
    for first, second in itertools.combinations(rivals, 2):
        leads[first, second] = _lead(gains[first] - gains[second])
    return leads


def rank_options(
    trials: Mapping[Game, Mapping[Option, Trial]], apart: Collection[Option] = ()
) -> dict[Game, Ranking[Option]]:
    """Test each option against doing without, and against its rivals: all but those `apart`.

    The tests are exact sign tests, and Holm's correction covers those of all games together.
    """
    gains = {
        game: {option: found for option, trial in own.items() if len(found := trial.gains)}
        for game, own in trials.items()
    }
    rivals = {game: [each for each in own if each not in apart] for game, own in gains.items()}
    leads = {
        (game, pair): lead
        for game in gains
        for pair, lead in _leads(gains[game], rivals[game]).items()
    }
    p_values = holm([mcnemar(*lead) for lead in leads.values()])
    ahead: dict[Game, set[tuple[Option | None, Option | None]]] = {game: set() for game in gains}
    for ((game, (first, second)), (more, fewer)), p in zip(leads.items(), p_values, strict=True):
        if p <= SECTION_ALPHA:
            ahead[game].add((first, second) if more > fewer else (second, first))
    return {
        game: _rank(trials[game], own, rivals[game], ahead[game])
        for game, own in gains.items()
        if own
    }
