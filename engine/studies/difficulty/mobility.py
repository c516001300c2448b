"""How many moves a player had to choose from, at each step of a game."""

import numpy as np

from pauchok.engine.game.position import unpacked
from pauchok.engine.game.rules import Rules, apply_move, deals_left, move_at, new_moves, table_moves
from pauchok.engine.game.table import Table, face_down_count, removed_count, stock_size
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, entry

MOBILITY = ["deals_left", "removed", "face_up", "legal_moves"]


@entry
def _count(rules: Rules, table: Table, line: Shorts, scratch: Shorts, steps: Longs) -> None:
    for step in range(len(steps)):
        on_table = rules.cards - removed_count(table) - stock_size(table)
        face_up = on_table - face_down_count(table, rules.columns)
        legal = table_moves(rules, table, scratch)
        for column, value in enumerate(
            (deals_left(rules, table), removed_count(table), face_up, legal)
        ):
            steps[step, column] = value
        apply_move(rules, table, move_at(line, step))


def count_mobility(game: Game, opening: Bytes, line: Shorts, length: int) -> Longs:
    """A row of MOBILITY for the position before each move."""
    steps = np.zeros((length, len(MOBILITY)), np.int64)
    _count(game.rules, unpacked(opening), line, new_moves(), steps)
    return steps
