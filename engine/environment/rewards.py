"""The environment's rewards. Under either, those of a won game add up to 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.batch import Batch
from pauchok.engine.game.cards import is_face_down
from pauchok.engine.game.rules import Rules, is_joined
from pauchok.engine.game.table import Table, card_at, height, removed_count
from pauchok.engine.kernels.jit import Bytes, Longs, entry, kernel
from pauchok.engine.players.referee import Ending

Flags = NDArray[np.bool_]
Rewards = NDArray[np.float64]

_CARD_POINTS = 2


@kernel
def _points(rules: Rules, table: Table) -> int:
    """Cards removed count for, and face-down cards against. Two that move together give one."""
    points = _CARD_POINTS * removed_count(table)
    for column in range(rules.columns):
        for level in range(1, height(table, column) + 1):
            card = card_at(table, column, level)
            points += is_joined(rules, card_at(table, column, level - 1), card)
            points -= _CARD_POINTS * is_face_down(card)
    return points


@entry
def _count_points(fields: Any, tables: Bytes, points: Longs) -> None:
    for row in range(len(tables)):
        points[row] = _points(Rules(*fields), tables[row])


class WinReward:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def since_last(self, is_new: Flags) -> Rewards:
        """What each table has earned since the last call. One that was just dealt has nothing."""
        won = self._batch.results["ending"] == Ending.WON.value
        return np.asarray(won & ~is_new, np.float64)


class ProgressReward:
    """The points gained, as a share of all that lie between the opening and the win.

    A move that is taken back loses what it gained, so circles earn nothing.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._points = np.zeros(len(batch.rows), np.int64)
        self._points_to_gain = np.ones(len(batch.rows), np.int64)

    def since_last(self, is_new: Flags) -> Rewards:
        rules, before = self._batch.game.rules, self._points
        self._points = now = np.empty_like(before)
        _count_points(tuple(rules), self._batch.tables, now)
        self._points_to_gain[is_new] = np.maximum(1, _CARD_POINTS * rules.cards - now[is_new])
        return np.where(is_new, 0, (now - before) / self._points_to_gain)


REWARDS: dict[str, type[WinReward | ProgressReward]] = {
    "win": WinReward,
    "progress": ProgressReward,
}
