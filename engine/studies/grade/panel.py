"""The panel of players that grades deals, and the scale of difficulty and levels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.openings import work_in
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import Game

# Hasty, steady and careful: a budget and a noise for each, and ten plays apiece.
STRENGTHS = ((10, 0.6), (100, 0.4), (1000, 0.2))
PLAYS_EACH = 10
PANEL = [
    f"planner:budget={budget}:noise={noise}:stream={stream}"
    for budget, noise in STRENGTHS
    for stream in range(1, PLAYS_EACH + 1)
]
HASTY_PANEL = PANEL[:PLAYS_EACH]
LEAST_CHANCES = dict(zip(LEVELS, (18 / 30, 7 / 30, 1 / 30, 0), strict=True))


def tally_plays(won: NDArray[np.bool_], work_done: NDArray[Any]) -> pd.DataFrame:
    """From arrays with a row for each play and a column for each deal, a row for each deal.

    `lost_work` is the work done in the plays that were lost. Tallies of the same deals add up.
    """
    lost_work = (work_done * ~won).sum(axis=0)
    return pd.DataFrame({"plays": len(won), "wins": won.sum(axis=0), "lost_work": lost_work})


def grade_tally(game: Game, tally: pd.DataFrame) -> pd.DataFrame:
    """Difficulty is the share of plays lost. How far those got counts for less than one win."""
    chance, losses = tally["wins"] / tally["plays"], tally["plays"] - tally["wins"]
    progress = tally["lost_work"] / losses.clip(lower=1) / work_in(game.variant)
    difficulty = ((losses - progress) / tally["plays"]).round(4)
    level = np.select([chance >= least for least in LEAST_CHANCES.values()], list(LEVELS), "")
    return pd.DataFrame({"difficulty": difficulty, "level": level, "chance": chance})


def grade_plays(game: Game, won: NDArray[np.bool_], work_done: NDArray[Any]) -> pd.DataFrame:
    return grade_tally(game, tally_plays(won, work_done))
