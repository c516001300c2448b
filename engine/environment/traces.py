"""Games with their moves, and with what their player thought of the alternatives."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.batch import Batch, Shown
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts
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


def in_lockstep(
    game: Game, openings: Bytes, moves: list[Shorts]
) -> Iterator[tuple[int, Batch, Longs, Shown]]:
    """Replay games side by side. Before each step, yields the rows of those that make it."""
    batch, lengths = Batch(game, len(openings)), np.array(list(map(len, moves)))
    actions = batch.numbering.actions[np.concatenate(moves)].astype(np.int64)
    starts = lengths.cumsum() - lengths
    batch.start(batch.rows, openings)
    for step in range(lengths.max()):
        rows = np.flatnonzero(lengths > step)
        shown = batch.step(rows, actions[starts[rows] + step - 1]) if step else batch.show(rows)
        yield step, batch, rows, shown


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
