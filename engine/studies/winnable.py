"""Can one position be won, with every card known?"""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from pauchok.engine.game.position import Position, game_of, table_of
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.running.tasks import answer_row
from pauchok.engine.solver.verdicts import Solver


def solve_position(position: Position, budget: int) -> pd.DataFrame:
    """One row of verdicts, with no deal. It is solved here, and not stored."""
    game, stop = game_of(position), new_stop_flag()
    solver = Solver(game, budget, stop)
    try:  # in a thread, so that this one can hear Ctrl-C
        answer = ThreadPoolExecutor(1).submit(solver.settle, table_of(position)).result()
    finally:
        stop[0] = 1
    return pd.DataFrame([game.identity | {"deal": None, "label": None} | answer_row(answer)])
