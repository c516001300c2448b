"""Play with undo: after a loss, go back and use the cards that were seen, and no others.

Going back costs the same however far it goes, so the player always returns to before the first
new card. It then guesses the cards it has never seen, follows the solver's line for that guess,
and guesses again when a card surprises it. Where no guess can be won, its usual self plays on.
"""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN, UNSEEN
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.rules import Rules, apply_move, move_at
from pauchok.engine.game.table import (
    MAX_CARDS,
    MAX_COLUMNS,
    STOCK,
    Table,
    face_down_in,
    height,
    set_card,
    stock_size,
    top_card,
)
from pauchok.engine.game.view import sample_view
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, entry
from pauchok.engine.players.referee import (
    MOVE_LIMIT,
)
from pauchok.engine.players.tries import HonestSelf, Try
from pauchok.engine.solver.best_first import BestFirstSolver

_GUESSES = 2


@entry
def _remember(table: Table, never_seen: Longs) -> None:
    """Hidden cards never move, so those never seen are the lowest few of each pile."""
    for column in range(MAX_COLUMNS):
        never_seen[column] = min(never_seen[column], face_down_in(table, column))
    never_seen[STOCK] = min(never_seen[STOCK], stock_size(table))


@entry
def _hide_never_seen(table: Table, never_seen: Longs) -> None:
    for pile in range(STOCK + 1):
        for level in range(1, never_seen[pile] + 1):
            set_card(table, pile, level, UNSEEN if pile == STOCK else FACE_DOWN | UNSEEN)


@entry
def _follow_guess(rules: Rules, table: Table, guess: Table, line: Shorts) -> int:
    """Make a line's moves until the table looks unlike the guess. Returns how many were made."""
    for index in range(len(line)):
        apply_move(rules, table, move_at(line, index))
        apply_move(rules, guess, move_at(line, index))
        for column in range(rules.columns):
            same_height = height(table, column) == height(guess, column)
            if not same_height or top_card(table, column) != top_card(guess, column):
                return index + 1
    return len(line)


class Undoer(NamedTuple):
    honest: HonestSelf
    undos: int
    solver: BestFirstSolver

    def _plan(
        self, table: Table, never_seen: Longs, rng: np.random.PCG64
    ) -> tuple[Table, list[int]]:
        memory = table.copy()
        _remember(memory, never_seen)
        _hide_never_seen(memory, never_seen)
        for _ in range(_GUESSES if never_seen.any() else 1):
            guess = sample_view(self.honest.game.rules, memory, int(rng.random_raw()))
            if line := self.solver.settle(guess).moves:
                break
        return guess, line

    def _try_again(self, opening: Bytes, never_seen: Longs, rng: np.random.PCG64) -> list[int]:
        rules, table, played = self.honest.game.rules, unpacked(opening), list[int]()
        while True:
            guess, line = self._plan(table, never_seen, rng)
            if not line:
                return (played + self.honest.play_on(table, int(rng.random_raw())))[:MOVE_LIMIT]
            played += line[: _follow_guess(rules, table, guess, np.array(line, np.int16))]

    def last_try(self, opening: Bytes, seed: int) -> Try:
        """The first is the player's honest game."""
        never_seen, rng = np.full(STOCK + 1, MAX_CARDS), np.random.PCG64(seed)
        last = self.honest.replay(opening, self.honest.play_on(unpacked(opening), seed))
        for _ in range(self.undos):
            if last.won or self.honest.stop[0]:
                break
            _remember(last.table, never_seen)
            last = self.honest.replay(opening, self._try_again(opening, never_seen, rng))
        return last
