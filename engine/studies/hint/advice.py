"""`hint`: the legal moves ranked by their chance of a win, and a line to play."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.statistics.intervals import ALPHA, wilson
from pauchok.engine.statistics.paired import mcnemar
from pauchok.engine.studies.hint.rollouts import Adviser


class Advice(NamedTuple):
    moves: pd.DataFrame  # best first
    line: list[Move]


def advise(board: Position, samples: int | None, seed: int, jobs: int) -> Advice:
    adviser = Adviser.of(board, seed)
    samples = samples or adviser.usual_samples()
    line, pool = adviser.line(), ThreadPoolExecutor(jobs)
    try:
        wins = adviser.rollouts(samples, pool.map)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    ranked = sorted(wins, key=lambda move: (-wins[move].sum(), [move] != line[:1]))
    if ranked:
        # The expert thinks harder than the rollouts, so only a clear lead overrules it.
        best, own = wins[ranked[0]], wins[line[0]] if line else wins[ranked[0]] & False
        if mcnemar(int((best & ~own).sum()), int((own & ~best).sum())) * len(ranked) < ALPHA:
            line = adviser.line(ranked[0])
    rows = [(str(move), samples, *wilson(int(wins[move].sum()), samples)) for move in ranked]
    return Advice(
        pd.DataFrame(rows, columns=["move", "samples", "win_chance", "ci_low", "ci_high"]), line
    )
