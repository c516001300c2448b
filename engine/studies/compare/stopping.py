"""Comparisons that stop once decided. Deals are taken in order, so the end is reproducible."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import ALPHA
from pauchok.engine.statistics.sequential import Score
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.compare.luck import adjusted_gap

DEFAULT_MARGIN = 0.01
DECISION_CAP = 100_000
_FIRST_STAGE = 100


def _looks(start: int, end: int) -> Iterator[int]:
    """The test allows a look after every deal; one for each 1% more costs next to nothing."""
    while start < end:
        start = min(end, start + 1 + start // 100)
        yield start


def decision_point(
    wins: Sequence[NDArray[np.bool_]], start: int, margin: float, alpha: float
) -> int | None:
    """The first look after `start` deals at which every pair of players is decided."""
    pairs = [(np.cumsum(a & ~b), np.cumsum(b & ~a)) for a, b in itertools.combinations(wins, 2)]
    for games in _looks(start, len(wins[0])):
        scores = (Score(int(a[games - 1]), int(b[games - 1]), games) for a, b in pairs)
        if all(score.is_decided(margin, alpha) for score in scores):
            return games
    return None


def adjusted_decision_point(
    tables: Sequence[pa.Table], start: int, margin: float, alpha: float
) -> int | None:
    """The same, with the luck taken out."""
    for games in _looks(start, len(tables[0])):
        pairs = itertools.combinations((table[:games] for table in tables), 2)
        if all(adjusted_gap(*pair).is_decided(margin, alpha) for pair in pairs):
            return games
    return None


def _decide_game(
    runner: Runner, requests: list[Request[Play]], margin: float, alpha: float
) -> list[pa.Table]:
    tables = [GAMES.schema.empty_table()] * len(requests)
    while (played := len(tables[0])) < len(requests[0].deals):
        end = max(played + _FIRST_STAGE, played * 3 // 2)
        stage = [Request(task, deals[played:end]) for task, deals in requests]
        pieces = zip(tables, runner.tables(stage, "deciding"), strict=True)
        tables = list(map(pa.concat_tables, pieces))
        if requests[0].task.with_luck:
            games = adjusted_decision_point(tables, played, margin, alpha)
        else:
            games = decision_point([t["won"].to_numpy() for t in tables], played, margin, alpha)
        if games:
            return [table[:games] for table in tables]
    return tables


def until_decided(
    runner: Runner, requests: Sequence[Request[Play]], margin: float
) -> list[pa.Table]:
    """Each request's games up to its game's decision."""
    runner.caveats.watch(requests)
    by_game = [list(group) for _, group in itertools.groupby(requests, lambda r: r.task.game)]
    alpha = ALPHA / sum(math.comb(len(group), 2) for group in by_game)
    return [table for group in by_game for table in _decide_game(runner, group, margin, alpha)]
