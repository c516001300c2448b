"""What the ways of undo share: playing on from any position, and counting a try."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.position import packed, unpacked
from pauchok.engine.game.rules import Rules, move_at, new_moves
from pauchok.engine.game.table import Table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts, Words, entry
from pauchok.engine.players.games import new_move_log, play_openings
from pauchok.engine.players.referee import RESULT, Ending, Results, record_ending, record_move


@entry
def _replay(rules: Rules, table: Table, line: Shorts, results: Results, scratch: Shorts) -> None:
    for index in range(len(line)):
        record_move(rules, table, move_at(line, index), results[0])
    record_ending(rules, table, scratch, results[0])


class Try(NamedTuple):
    moves: list[int]
    table: Table  # after them
    results: Results  # of this one game

    @property
    def won(self) -> bool:
        return bool(self.results[0]["ending"] == Ending.WON)


class HonestSelf(NamedTuple):
    """The player as it is without undo."""

    state: Any
    game: Game
    stop: Bytes

    def play_on(self, table: Table, seed: int) -> list[int]:
        log, seeds = new_move_log(1), np.array([seed], np.uint64)
        (result,) = play_openings(self.state, self.game, packed(table), seeds, self.stop, log)
        return list(log[0, : result["move_count"]].tolist())

    def replay(self, opening: Bytes, moves: list[int]) -> Try:
        table, results = unpacked(opening), np.zeros(1, RESULT)
        _replay(self.game.rules, table, np.array(moves, np.int16), results, new_moves())
        return Try(moves, table, results)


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
