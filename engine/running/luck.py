"""When luck may be taken out of results, and the columns that then appear."""

import math

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.terms import UNDO
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES

ADJUSTED_COLUMNS = ["adjusted", "adjusted_low", "adjusted_high"]


def check_honest(player: str, mode: str) -> None:
    if mode == UNDO:
        raise InputError(
            f"--adjust-luck cannot be used with undo: {player} may have seen a card before it "
            "comes, so its luck does not average zero. Leave out that player, or the flag."
        )


def check_fair(from_a_file: bool, said_to_be_fair: bool) -> None:
    if from_a_file and not said_to_be_fair:
        raise InputError(
            "--adjust-luck holds only for fair shuffles, and deals from a file may have been "
            "picked, say for being winnable. If these are unpicked, fair shuffles, add "
            "--fair-shuffles."
        )


def has_luck(games: pd.DataFrame) -> bool:
    return "luck" in games and bool(games["luck"].notna().any())


def holds_luck(stored: Stored) -> bool:
    return any(rows["luck"].null_count < len(rows) for rows in stored.tables(GAMES, complain=False))


def adjusted_estimate(games: pd.DataFrame) -> Estimate:
    """Of one series. It is blank unless every game has its luck."""
    if games["luck"].isna().any():
        return Estimate(math.nan, math.nan, math.nan)
    return adjusted_rate(games["won"], games["luck"])
