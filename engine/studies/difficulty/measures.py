"""Estimates from rows of games. Each is None where the games are too few for its interval."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import Estimate, mean_interval, wilson

_LEAST_GAMES = 20  # for an interval that rests on the normal approximation
_LEAST_WINS = 5


def win_rate(rows: pd.DataFrame) -> Estimate | None:
    return wilson(int(rows["won"].sum()), len(rows)) if len(rows) else None


def ratio_of_sums(tops: NDArray[Any], bottoms: NDArray[Any]) -> Estimate | None:
    """With one entry a game, since the moves of one game are not independent of each other."""
    if np.count_nonzero(bottoms) < _LEAST_GAMES:
        return None
    ratio = float(tops.sum() / bottoms.sum())
    spread = mean_interval((tops - ratio * bottoms) / bottoms.mean())
    return Estimate(ratio, ratio + spread.low, ratio + spread.high)


def group_share(rows: pd.DataFrame) -> Estimate | None:
    """The share of moves that carry more than one card."""
    return ratio_of_sums(rows["group_moves"].to_numpy(), rows["move_count"].to_numpy())


def moves_to_win(rows: pd.DataFrame) -> Estimate | None:
    moves = rows.loc[rows["won"], "move_count"].to_numpy()
    return mean_interval(moves) if len(moves) >= _LEAST_WINS else None
