"""Advice on a game in progress. Everything here starts from the view alone."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, Tableau, game_of, packed, table_of, view_of
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import sample_view
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.referee import Ending
from pauchok.engine.running.single_games import play_position

ADVISER = CompiledPlayer("expert", "expert")
ROLLOUT_PLAYER = CompiledPlayer("expert:budget=100", "expert", {"budget": 100})
_ROLLOUTS = 3000  # for all moves together, in a one-deck game
_SAMPLES = (30, 600)

Wins = NDArray[np.bool_]


class Adviser(NamedTuple):
    view: Tableau
    seed: int

    @classmethod
    def of(cls, board: Position, seed: int) -> "Adviser":
        return cls(view_of(game_of(board), table_of(board)), seed)

    @property
    def _game(self) -> Game:
        return game_of(self.view)

    def _samples(self, count: int) -> list[Position]:
        seeds = np.random.PCG64(self.seed).random_raw(count).tolist()
        return [
            Position(self._game, sample_view(self.view.rules, table_of(self.view), s))
            for s in seeds
        ]

    def usual_samples(self) -> int:
        moves = max(len(self.view.legal_moves()), 1)
        return int(np.clip(_ROLLOUTS // self._game.variant.decks**2 // moves, *_SAMPLES))

    def _after(self, samples: list[Position], move: Move) -> Bytes:
        positions = [sample.copy() for sample in samples]
        for position in positions:
            position.push(move)
        return np.concatenate([packed(table_of(position)) for position in positions])

    def rollouts(
        self, count: int, mapper: Callable[..., Iterable[Any]], moves: list[Move]
    ) -> dict[Move, Wins]:
        """For each move, which of the same sampled layouts an honest player then wins."""
        samples = self._samples(count)
        seeds = np.random.PCG64(self.seed).jumped().random_raw(count)

        def wins(move: Move) -> Wins:
            results = ROLLOUT_PLAYER.play(self._game, self._after(samples, move), seeds)
            return np.asarray(results["ending"] == Ending.WON)

        return dict(zip(moves, mapper(wins, moves), strict=True))

    def wins_outright(self, line: list[Move]) -> bool:
        """Does the line win, with no card to show on the way?"""
        position = Position(self._game, table_of(self.view))
        for move in line:
            position.push(move)
        return position.won

    def line(self, first: Move | None = None) -> list[Move]:
        """The expert's moves up to the next new card, perhaps after a first move that is given."""
        (position,), line = self._samples(1), [first] if first else []
        hidden = sum(position.face_down) + position.stock_size

        def shows_a_card(move: Move) -> bool:
            position.push(move)
            return sum(position.face_down) + position.stock_size < hidden

        if first and shows_a_card(first):
            return line
        for move in play_position(ADVISER, position, self.seed).moves:
            line.append(move)
            if shows_a_card(move):
                break
        return line
