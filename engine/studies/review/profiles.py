"""A player's reviewed games, summed up."""

import math
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.terms import HONEST
from pauchok.engine.statistics.intervals import Estimate, mean_interval, wilson
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.studies.review.measures import Habit, Mistake, Stage

_BLANK = Estimate(math.nan, math.nan, math.nan)


class PointsLost(NamedTuple):
    """Chances of a win, each a mean for one game."""

    total: Estimate
    by_stage: dict[Stage, Estimate]
    by_kind: dict[Mistake, Estimate]
    left: Estimate  # by stopping while there was a chance; not in the total
    share: Estimate  # of the chance held at one new card, lost before the next


class Profile(NamedTuple):
    player: str
    mode: str
    games: int
    win_rate: Estimate
    adjusted: Estimate  # blank with undo
    losses: PointsLost
    habits: dict[Habit, Estimate]


def _within(estimate: Estimate, highest: float) -> Estimate:
    return Estimate(estimate.value, max(estimate.low, 0), min(estimate.high, highest))


def _mean(rows: pd.DataFrame, column: str) -> Estimate:
    return _within(mean_interval(rows[column].to_numpy(float)), math.inf)


def _share(rows: pd.DataFrame, part: str, whole: str) -> Estimate:
    """A ratio of sums. The moves of one game hang together, so the interval counts games."""
    parts, wholes = rows[part].to_numpy(float), rows[whole].to_numpy(float)
    if not wholes.sum():
        return _BLANK
    ratio = parts.sum() / wholes.sum()
    return _within(mean_interval(ratio + (parts - ratio * wholes) / wholes.mean()), 1)


def habits_of(rows: pd.DataFrame) -> dict[Habit, Estimate]:
    """Each as a share of its occasions, from one player's rows of HABITS or REVIEWS."""
    return {habit: _share(rows, habit.value, habit.occasions) for habit in Habit}


def losses_of(rows: pd.DataFrame) -> PointsLost:
    return PointsLost(
        total=_mean(rows, "error"),
        by_stage={stage: _mean(rows, stage.value) for stage in Stage},
        by_kind={mistake: _mean(rows, mistake.value) for mistake in Mistake},
        left=_mean(rows, "left"),
        share=_share(rows, "error", "at_stake"),
    )


def profile_of(rows: pd.DataFrame) -> Profile:
    """From one player's rows of REVIEWS in one game."""
    mode, luck = rows["mode"].iloc[0], rows["opening_luck"] + rows["luck"]
    return Profile(
        player=rows["player"].iloc[0],
        mode=mode,
        games=len(rows),
        win_rate=wilson(int(rows["won"].sum()), len(rows)),
        adjusted=adjusted_rate(rows["won"], luck) if mode == HONEST else _BLANK,
        losses=losses_of(rows),
        habits=habits_of(rows),
    )
