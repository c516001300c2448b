"""From the panel's plays of a deal to its difficulty and level."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.openings import work_in
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import DEAL, GAME

GRADE_COLUMNS = [*GAME, *DEAL, "difficulty", "level", "verdict"]

# Casual, steady and careful: a budget and a noise for each, and ten plays apiece.
STRENGTHS = ((10, 0.6), (100, 0.4), (1000, 0.2))
PLAYS_EACH = 10
PANEL = [
    f"planner:budget={budget}:noise={noise}:stream={stream}"
    for budget, noise in STRENGTHS
    for stream in range(1, PLAYS_EACH + 1)
]
CASUAL_PANEL = PANEL[:PLAYS_EACH]
LEAST_WINS = dict(zip(LEVELS, (18, 7, 1, 0), strict=True))


def grade_plays(game: Game, won: NDArray[np.bool_], work_done: NDArray[Any]) -> pd.DataFrame:
    """Both arrays have a row for each play and a column for each deal.

    Difficulty is the share of plays lost. How far those got breaks ties: it counts for less than
    one win.
    """
    wins, plays = won.sum(axis=0), len(won)
    progress = (work_done * ~won).sum(axis=0) / np.maximum(plays - wins, 1) / work_in(game.variant)
    levels = np.select([wins >= least for least in LEAST_WINS.values()], list(LEVELS), "")
    difficulty = ((plays - wins - progress) / plays).round(4)
    return pd.DataFrame({"difficulty": difficulty, "level": levels, "win_share": wins / plays})
