"""What is counted in one game: its habits, and the points that it lost by stage and by kind."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.analysis.losses import Losses
from pauchok.engine.analysis.seen import MoveKind, SeenGame
from pauchok.engine.game.variants import Game


class Habit(StrEnum):
    """Each is a column, beside one that counts its occasions."""

    OFF_SUIT = "off_suit_builds"  # of the moves onto a card
    EARLY_DEAL = "early_deals"  # of the deals that give something up: those with a move in hand
    SPENT_COLUMN = "columns_spent"  # of the moves with a column empty: those that fill it for good

    @property
    def occasions(self) -> str:
        return f"{self}_of"


class Stage(StrEnum):
    OPENING = "lost_in_opening"  # up to the first deal, and with it; with a waste, the first pass
    MIDDLE = "lost_in_middle"
    ENDING = "lost_in_ending"  # with the stock out; with a waste, once every card has been seen


class Mistake(StrEnum):
    """By the kind of move that was played. The names are those of `MoveKind`."""

    DEAL = "lost_by_dealing"
    OFF_SUIT = "lost_off_suit"
    IN_SUIT = "lost_in_suit"
    TO_EMPTY_COLUMN = "lost_by_filling"
    TO_FOUNDATION = "lost_by_founding"


HABIT_COLUMNS = [name for habit in Habit for name in (habit.value, habit.occasions)]
LOSS_COLUMNS = ["error", "at_stake", "left", *map(str, Stage), *map(str, Mistake)]


def habit_counts(seen: SeenGame) -> dict[str, int]:
    facts, kinds = seen.facts, seen.facts["kind"]
    builds = np.isin(kinds, (MoveKind.IN_SUIT, MoveKind.OFF_SUIT))
    fills = (kinds == MoveKind.TO_EMPTY_COLUMN) & ~facts["reversible"]
    deals = (kinds == MoveKind.DEAL) & ~facts["is_free_deal"]
    marked = {
        Habit.OFF_SUIT: (kinds == MoveKind.OFF_SUIT, builds),
        Habit.EARLY_DEAL: (facts["has_move_in_hand"], deals),
        Habit.SPENT_COLUMN: (fills, facts["has_empty_column"] & ~facts["reversible"]),
    }
    counts = {}
    for habit, (shown, occasions) in marked.items():
        counts[habit.value] = int((shown & occasions).sum())
        counts[habit.occasions] = int(occasions.sum())
    return counts


def _stages(game: Game, seen: SeenGame) -> dict[Stage, NDArray[np.bool_]]:
    """Which moves each has."""
    stocks = seen.facts["unseen_stock"]
    if game.variant.has_waste:
        opening, ending = stocks > 0, seen.facts["all_known"]
    else:
        opening, ending = (stocks == stocks.max(initial=0)) & (stocks > 0), stocks == 0
    return {Stage.OPENING: opening, Stage.MIDDLE: ~opening & ~ending, Stage.ENDING: ending}


def loss_sums(game: Game, seen: SeenGame, judged: Losses) -> dict[str, float]:
    """`at_stake` sums the chance at the start of each leg, and `left` is what stopping gave up."""
    losses = np.array(judged.losses)
    sums = {stage.value: float(losses[among].sum()) for stage, among in _stages(game, seen).items()}
    for mistake in Mistake:
        sums[mistake.value] = float(losses[seen.facts["kind"] == MoveKind[mistake.name]].sum())
    leg_starts = [0, *(np.flatnonzero(seen.facts["shows"]) + 1)]
    return sums | {
        "error": float(losses.sum()),
        "at_stake": sum(judged.chances[start] for start in leg_starts),
        "left": 0.0 if seen.won else judged.chances[-1],
    }
