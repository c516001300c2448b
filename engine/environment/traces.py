"""Games with their moves, and with what their player thought of the alternatives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.kernels.jit import Longs, Shorts
from pauchok.engine.players.referee import Results

Scored = NDArray[Any]
SCORE = np.dtype([("step", "i2"), ("action", "i2"), ("score", "f4")])  # steps count from 0


class Traces(NamedTuple):
    """An item for each game."""

    results: Results
    moves: list[Shorts]
    scores: list[Scored]  # in the order of steps


def joined(parts: list[Traces]) -> Traces:
    return Traces(
        np.concatenate([part.results for part in parts]),
        [moves for part in parts for moves in part.moves],
        [scores for part in parts for scores in part.scores],
    )


class GameLog:
    """Takes items step by step for many games, and gives them back game by game."""

    def __init__(self, games: int, kind: Any) -> None:
        self._games = games
        self._owners = [np.empty(0, np.int64)]
        self._items = [np.empty(0, kind)]

    def add(self, games: Longs, items: NDArray[Any]) -> None:
        self._owners.append(games)
        self._items.append(items)

    def by_game(self) -> list[NDArray[Any]]:
        owners = np.concatenate(self._owners)
        items = np.concatenate(self._items)[np.argsort(owners, kind="stable")]
        return np.split(items, np.bincount(owners, minlength=self._games).cumsum()[:-1])


class ScoreLog(GameLog):
    def __init__(self, games: int) -> None:
        super().__init__(games, SCORE)

    def add_scores(self, games: Longs | int, steps: Longs | int, scores: NDArray[Any]) -> None:
        """`scores` has rows with a cell for each action, which is NaN if that has no score.

        `games` and `steps` hold one number for each row, or one for all.
        """
        rows, actions = np.divmod(np.flatnonzero(~np.isnan(scores)), scores.shape[1])
        items = np.empty(len(rows), SCORE)
        items["step"] = np.broadcast_to(steps, len(scores))[rows]
        items["action"], items["score"] = actions, scores[rows, actions]
        self.add(np.broadcast_to(games, len(scores))[rows], items)
