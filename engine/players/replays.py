"""The result of a game whose moves are given."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pauchok.engine.game.rules import Rules, move_at, new_moves
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Shorts, entry
from pauchok.engine.players.referee import RESULT, Results, record_ending, record_move


@entry
def _replay(fields: Any, table: Table, line: Shorts, scratch: Shorts, results: Results) -> None:
    for index in range(len(line)):
        record_move(Rules(*fields), table, move_at(line, index), results[0])
    record_ending(Rules(*fields), table, scratch, results[0])


def result_of(rules: Rules, opening: Table, moves: Sequence[int]) -> Results:
    """A batch of one. The moves must be legal."""
    results = np.zeros(1, RESULT)
    _replay(tuple(rules), opening.copy(), np.array(moves, np.int16), new_moves(), results)
    return results
