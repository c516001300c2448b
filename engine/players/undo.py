"""Play with undo: after a loss, go back and use the cards that were seen, and no others.

Going back costs the same however far it goes, so the player always returns to before the first
new card. It then guesses the cards it has never seen, follows the solver's line for that guess,
and guesses again when a card surprises it. Where no guess can be won, its usual self plays on.
"""

from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN, UNSEEN
from pauchok.engine.game.position import packed, unpacked
from pauchok.engine.game.rules import Rules, apply_move, move_at, new_moves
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
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, entry, kernel
from pauchok.engine.players.games import new_move_log, play_openings
from pauchok.engine.players.referee import (
    MOVE_LIMIT,
    RESULT,
    Ending,
    Results,
    record_ending,
    record_move,
)
from pauchok.engine.players.view import sample_view
from pauchok.engine.solver.verdicts import Solver

_GUESSES = 2


@kernel
def _remember(table: Table, never_seen: Longs) -> None:
    """Hidden cards never move, so those never seen are the lowest few of each pile."""
    for column in range(MAX_COLUMNS):
        never_seen[column] = min(never_seen[column], face_down_in(table, column))
    never_seen[STOCK] = min(never_seen[STOCK], stock_size(table))


@entry
def _review(
    rules: Rules, table: Table, line: Shorts, never_seen: Longs, results: Results, scratch: Shorts
) -> None:
    for index in range(len(line)):
        record_move(rules, table, move_at(line, index), results[0])
    _remember(table, never_seen)
    record_ending(rules, table, scratch, results[0])


@entry
def _hide_never_seen(table: Table, never_seen: Longs) -> None:
    _remember(table, never_seen)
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
    state: Any
    game: Game
    undos: int
    solver: Solver
    stop: Bytes

    def _play_on(self, table: Table, seed: int) -> list[int]:
        log, seeds = new_move_log(1), np.array([seed], np.uint64)
        (result,) = play_openings(self.state, self.game, packed(table), seeds, self.stop, log)
        return list(log[0, : result["move_count"]].tolist())

    def _plan(
        self, table: Table, never_seen: Longs, rng: np.random.PCG64
    ) -> tuple[Table, list[int]]:
        memory = table.copy()
        _hide_never_seen(memory, never_seen)
        for _ in range(_GUESSES if never_seen.any() else 1):
            guess = sample_view(self.game.rules, memory, int(rng.random_raw()))
            if line := self.solver.settle(guess).moves:
                break
        return guess, line

    def _try_again(self, opening: Bytes, never_seen: Longs, rng: np.random.PCG64) -> list[int]:
        table, played = unpacked(opening), list[int]()
        while True:
            guess, line = self._plan(table, never_seen, rng)
            if not line:
                return (played + self._play_on(table, int(rng.random_raw())))[:MOVE_LIMIT]
            played += line[: _follow_guess(self.game.rules, table, guess, np.array(line, np.int16))]

    def play(self, opening: Bytes, seed: int) -> tuple[Results, list[int]]:
        """The result and the moves of the last try. The first is the player's honest game."""
        never_seen, rng = np.full(STOCK + 1, MAX_CARDS), np.random.PCG64(seed)
        played = self._play_on(unpacked(opening), seed)
        for undos_left in range(self.undos, -1, -1):
            results, line = np.zeros(1, RESULT), np.array(played, np.int16)
            _review(self.game.rules, unpacked(opening), line, never_seen, results, new_moves())
            if results[0]["ending"] == Ending.WON or not undos_left or self.stop[0]:
                break
            played = self._try_again(opening, never_seen, rng)
        return results, played

    def play_all(self, openings: Bytes, seeds: Words, moves: Shorts | None) -> Results:
        results = np.zeros(len(openings), RESULT)
        for index, (opening, seed) in enumerate(zip(openings, seeds.tolist(), strict=True)):
            results[index : index + 1], played = self.play(opening, seed)
            if moves is not None:
                moves[index % len(moves), : len(played)] = played
        return results
