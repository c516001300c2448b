"""A player's reviewed games, summed up."""

import math
from typing import Any, NamedTuple

import pandas as pd

from pauchok.engine.game.terms import HONEST
from pauchok.engine.statistics.intervals import Estimate, mean_interval, ratio_interval, wilson
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.studies.review.measures import Habit, Mistake, Stage

BLANK = Estimate(math.nan, math.nan, math.nan)


class PointsLost(NamedTuple):
    """Chances of a win, each a mean for one game."""

    total: Estimate  # by moves and by giving up
    by_stage: dict[Stage, Estimate]
    by_kind: dict[Mistake, Estimate]
    left: Estimate  # by giving up; the stages and kinds are of moves
    share: Estimate  # of the chance held at one new card, lost before the next


class Profile(NamedTuple):
    player: str
    mode: str
    games: int
    win_rate: Estimate
    adjusted: Estimate  # blank with undo, and on deals that may have been picked
    losses: PointsLost
    habits: dict[Habit, Estimate]


def _within(estimate: Estimate, highest: float) -> Estimate:
    return Estimate(estimate.value, max(estimate.low, 0), min(estimate.high, highest))


def _mean(values: "pd.Series[Any]") -> Estimate:
    return _within(mean_interval(values.to_numpy(float)), math.inf)


def _share(parts: "pd.Series[Any]", wholes: "pd.Series[Any]") -> Estimate:
    """The moves of one game hang together, so the interval counts games."""
    share = ratio_interval(parts.to_numpy(float), wholes.to_numpy(float))
    if share.low == share.high:  # games that all went alike show no spread
        return wilson(share.value * len(parts), len(parts))
    return _within(share, 1)


def habits_of(rows: pd.DataFrame) -> dict[Habit, Estimate]:
    """Each as a share of its occasions, from one player's rows of HABITS or REVIEWS."""
    return {habit: _share(rows[habit.value], rows[habit.occasions]) for habit in Habit}


def losses_of(rows: pd.DataFrame) -> PointsLost:
    """To give up is to lose all the chance that was left."""
    lost = rows["error"] + rows["left"]
    return PointsLost(
        total=_mean(lost),
        by_stage={stage: _mean(rows[stage.value]) for stage in Stage},
        by_kind={mistake: _mean(rows[mistake.value]) for mistake in Mistake},
        left=_mean(rows["left"]),
        share=_share(lost, rows["at_stake"]),
    )


def profile_of(rows: pd.DataFrame, fair: bool) -> Profile:
    """From one player's rows of REVIEWS in one game. Luck averages zero only on `fair` shuffles."""
    mode, luck = rows["mode"].iloc[0], rows["opening_luck"] + rows["luck"]
    return Profile(
        player=rows["player"].iloc[0],
        mode=mode,
        games=len(rows),
        win_rate=wilson(int(rows["won"].sum()), len(rows)),
        adjusted=adjusted_rate(rows["won"], luck) if fair and mode == HONEST else BLANK,
        losses=losses_of(rows),
        habits=habits_of(rows),
    )
