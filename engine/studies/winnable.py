"""Can these deals, or this position, be won with every card known?"""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa

from pauchok.engine.game.position import Position, table_of
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.running.frames import VERDICT_COLUMNS, to_frame
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.storage.tables import VERDICTS


def _public_rows(task: Solve, rows: pa.Table) -> pd.DataFrame:
    frame = to_frame(VERDICTS, [rows])[VERDICT_COLUMNS]
    if task.time_limit is None:
        return frame
    # Rows that fell short of the effort asked for have just been redone, so only time can be why.
    return frame.assign(timed_out=task.outdated(rows))


def note_time_limit(task: Solve) -> None:
    if task.time_limit is not None:
        logging.getLogger("pauchok").warning(
            "Note: what a time limit cuts off depends on the machine and its load. "
            "A --budget gives the same results everywhere."
        )


def solve_deals(runner: Runner, requests: Sequence[Request[Solve]]) -> list[pd.DataFrame]:
    """Each request's verdicts. With a time limit, `timed_out` marks those that it cut off."""
    tables = runner.tables(requests)
    return [_public_rows(each.task, rows) for each, rows in zip(requests, tables, strict=True)]


def solve_position(task: Solve, position: Position) -> pd.DataFrame:
    """One row of verdicts, with no deal. It is solved here, and not stored."""
    stop = new_stop_flag()
    try:  # in a thread, so that this one can hear Ctrl-C
        columns = ThreadPoolExecutor(1).submit(task.solve, [table_of(position)], stop).result()
    finally:
        stop[0] = 1
    return _public_rows(task, VERDICTS.table({**task.series.repeated(1), **columns}, 1))
