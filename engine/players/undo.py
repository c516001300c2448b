"""Play with undo: after a loss, go back and use the cards that were seen, and no others.

Going back costs the same however far it goes, so the player always returns to before the first
new card. It then guesses the cards it has never seen, follows the solver's line for that guess,
and guesses again when a card surprises it. Where no guess can be won, it plays on honestly.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN, UNSEEN
from pauchok.engine.game.moves import move_at
from pauchok.engine.game.position import packed, unpacked
from pauchok.engine.game.rules import Rules, apply_move
from pauchok.engine.game.table import (
    MAX_CARDS,
    MAX_COLUMNS,
    STOCK,
    WASTE,
    Table,
    card_at,
    face_down_in,
    height,
    set_card,
    top_card,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import sample_view, unseen_stock
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, entry, kernel
from pauchok.engine.players.games import new_move_log, play_openings
from pauchok.engine.players.referee import MOVE_LIMIT, RESULT, Ending, Results, play_moves
from pauchok.engine.solver.verdicts import Solver

_GUESSES = 2


class Try(NamedTuple):
    moves: list[int]
    table: Table  # after them
    results: Results  # of this one game

    @property
    def won(self) -> bool:
        return bool(self.results[0]["ending"] == Ending.WON)


class HonestPlayer(NamedTuple):
    """The player as it is without undo."""

    state: Any
    game: Game
    stop: Bytes

    def play_on(self, table: Table, seed: int) -> list[int]:
        log, seeds = new_move_log(1), np.array([seed], np.uint64)
        (result,) = play_openings(self.state, self.game, packed(table), seeds, self.stop, log)
        return list(log[0, : result["move_count"]].tolist())

    def replay(self, opening: Bytes, moves: list[int]) -> Try:
        table = unpacked(opening)
        return Try(moves, table, play_moves(self.game.rules, table, moves))


def play_all(
    last_try: Callable[[Bytes, int], Try], openings: Bytes, seeds: Words, moves: Shorts | None
) -> Results:
    results = np.zeros(len(openings), RESULT)
    for index, (opening, seed) in enumerate(zip(openings, seeds.tolist(), strict=True)):
        last = last_try(opening, seed)
        results[index : index + 1] = last.results
        if moves is not None:
            moves[index % len(moves), : len(last.moves)] = last.moves
    return results


@entry
def _remember(table: Table, never_seen: Longs) -> None:
    """Hidden cards never move, so those never seen are the lowest few of each pile."""
    for column in range(MAX_COLUMNS):
        never_seen[column] = min(never_seen[column], face_down_in(table, column))
    never_seen[WASTE] = 0
    never_seen[STOCK] = min(never_seen[STOCK], unseen_stock(table))


@entry
def _hide_never_seen(table: Table, never_seen: Longs) -> None:
    for pile in range(STOCK + 1):
        for level in range(1, never_seen[pile] + 1):
            set_card(table, pile, level, UNSEEN if pile == STOCK else FACE_DOWN | UNSEEN)


@kernel
def _look_alike(rules: Rules, table: Table, guess: Table) -> bool:
    """In the cards that a move may have shown: the columns' top ones, and all of the waste."""
    for column in range(rules.columns):
        same_height = height(table, column) == height(guess, column)
        if not same_height or top_card(table, column) != top_card(guess, column):
            return False
    level = height(table, WASTE)
    while level > 0 and card_at(table, WASTE, level) == card_at(guess, WASTE, level):
        level -= 1
    return level == 0


@entry
def _follow_guess(rules: Rules, table: Table, guess: Table, line: Shorts) -> int:
    """Make a line's moves until the table looks unlike the guess. Returns how many were made."""
    for index in range(len(line)):
        apply_move(rules, table, move_at(line, index))
        apply_move(rules, guess, move_at(line, index))
        if not _look_alike(rules, table, guess):
            return index + 1
    return len(line)


class Undoer(NamedTuple):
    honest: HonestPlayer
    undos: int
    solver: Solver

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
