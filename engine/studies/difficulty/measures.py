"""Estimates from rows of games and verdicts."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.terms import UNKNOWN, WINNABLE
from pauchok.engine.statistics.intervals import Estimate, mean_interval, wilson, winnable_share
from pauchok.engine.statistics.paired import paired_difference
from pauchok.engine.studies.compare.pairs import paired_rows, score_of

_LEAST_GAMES = 20  # for an interval that rests on the normal approximation


def win_rate(rows: pd.DataFrame) -> Estimate:
    return wilson(int(rows["won"].sum()), len(rows))


def ceiling(verdicts: pd.DataFrame) -> Estimate:
    counts = verdicts["verdict"].value_counts()
    return winnable_share(int(counts.get(WINNABLE, 0)), int(counts.get(UNKNOWN, 0)), len(verdicts))


def paired_gap(first: pd.DataFrame, second: pd.DataFrame) -> tuple[Estimate, int] | None:
    """The first rows' win rate minus the second's on the deals they share, and their number."""
    score = score_of(*paired_rows(first, second))
    return (paired_difference(*score), score.games) if score.games else None


def ratio_of_sums(tops: NDArray[Any], bottoms: NDArray[Any]) -> Estimate | None:
    """With one entry a game, since the moves of one game are not independent of each other."""
    if np.count_nonzero(bottoms) < _LEAST_GAMES:
        return None
    ratio = float(tops.sum() / bottoms.sum())
    spread = mean_interval((tops - ratio * bottoms) / bottoms.mean())
    return Estimate(ratio, ratio + spread.low, ratio + spread.high)


def moves_to_win(rows: pd.DataFrame) -> Estimate | None:
    moves = rows.loc[rows["won"], "move_count"].to_numpy()
    return mean_interval(moves) if len(moves) >= 5 else None


def mobility_slope(steps: pd.DataFrame) -> Estimate | None:
    """Legal moves gained for each further face-up card, among positions of the same round.

    Those with as many cards removed are taken together: a run that leaves takes face-up cards
    away and opens columns, which says nothing about turning cards up.
    """
    both = ["face_up", "legal_moves"]
    centred = steps[both] - steps.groupby(["deals_left", "removed"])[both].transform("mean")
    sums = centred.mul(centred["face_up"], axis=0).groupby(steps["play"]).sum()
    return ratio_of_sums(sums["legal_moves"].to_numpy(), sums["face_up"].to_numpy())
