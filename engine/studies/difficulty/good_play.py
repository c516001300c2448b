"""What good play does differently: the habits and mistakes of two players on the same deals."""

import math
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import pandas as pd

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate, independent_difference
from pauchok.engine.studies.difficulty.contrasts import LEAST_GAMES, is_clear
from pauchok.engine.studies.difficulty.design import GREEDY, PLANNER
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.review.measures import Habit, Mistake
from pauchok.engine.studies.review.profiles import habits_of, losses_of
from pauchok.engine.studies.review.tasks import HABITS, REVIEWS

Key = TypeVar("Key")

WEAK, GOOD = GREEDY, PLANNER


class Difference(NamedTuple):
    weak: Estimate
    good: Estimate
    gap: Estimate  # good minus weak
    clear: bool


class GoodPlay(NamedTuple):
    deals: int
    habits: dict[Habit, Difference]  # shares of their occasions
    mistakes: dict[Mistake, Difference]  # chances lost in a game; empty where nothing was judged


def _differences(
    weak: Mapping[Key, Estimate], good: Mapping[Key, Estimate], deals: int, tests: int
) -> dict[Key, Difference]:
    """Without those that never came up."""
    found = {}
    for key in weak:
        if (total := weak[key].value + good[key].value) and not math.isnan(total):
            gap = independent_difference(good[key], weak[key])
            clear = deals >= LEAST_GAMES and is_clear(gap, tests)
            found[key] = Difference(weak[key], good[key], gap, clear)
    return found


def _on_shared_deals(weak: pd.DataFrame, good: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    shared = weak.index.intersection(good.index)
    return weak.loc[shared], good.loc[shared]


def _good_play(evidence: Evidence, game: Game) -> GoodPlay | None:
    tests = len(evidence.games) * (len(Habit) + len(Mistake))
    for table in (REVIEWS, HABITS):
        weak, good = _on_shared_deals(*(evidence.rows(table, game, role) for role in (WEAK, GOOD)))
        if (deals := len(weak)) < 2:
            continue
        habits = _differences(habits_of(weak), habits_of(good), deals, tests)
        if table is HABITS:
            return GoodPlay(deals, habits, {})
        losses = losses_of(weak).by_kind, losses_of(good).by_kind
        return GoodPlay(deals, habits, _differences(*losses, deals, tests))
    return None


def good_play(evidence: Evidence) -> dict[Game, GoodPlay]:
    return {game: found for game in evidence.games if (found := _good_play(evidence, game))}
