"""Comparisons that stop once decided. Deals are taken in order, so the end is reproducible."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import ALPHA
from pauchok.engine.statistics.sequential import Score
from pauchok.engine.storage.entries import ComparisonDesign
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.compare.luck import adjusted_gap

DEFAULT_MARGIN = 0.01
DECISION_CAP = 100_000
_FIRST_STAGE = 100

Wins = NDArray[np.bool_]


def _looks(start: int, end: int) -> Iterator[int]:
    """The test allows a look after every deal; one for each 1% more costs next to nothing."""
    while start < end:
        start = min(end, start + 1 + start // 100)
        yield start


def decision_point(
    rivals: Sequence[tuple[Wins, Wins]], start: int, margin: float, alpha: float
) -> int | None:
    """The first look after `start` deals at which every pair of players is decided."""
    pairs = [(np.cumsum(a & ~b), np.cumsum(b & ~a)) for a, b in rivals]
    for games in _looks(start, len(rivals[0][0])):
        scores = (Score(int(a[games - 1]), int(b[games - 1]), games) for a, b in pairs)
        if all(score.is_decided(margin, alpha) for score in scores):
            return games
    return None


def adjusted_decision_point(
    rivals: Sequence[tuple[pa.Table, pa.Table]], start: int, margin: float, alpha: float
) -> int | None:
    """The same, with the luck taken out."""
    for games in _looks(start, len(rivals[0][0])):
        if all(adjusted_gap(a[:games], b[:games]).is_decided(margin, alpha) for a, b in rivals):
            return games
    return None


def _names(requests: Sequence[Request[Play]]) -> list[str]:
    return [request.task.player.name for request in requests]


def _decide_game(
    runner: Runner, requests: list[Request[Play]], design: ComparisonDesign, alpha: float
) -> list[pa.Table]:
    assert design.margin is not None
    names = _names(requests)
    tables = [GAMES.schema.empty_table()] * len(requests)
    while (played := len(tables[0])) < len(requests[0].deals):
        end = max(played + _FIRST_STAGE, played * 3 // 2)
        stage = [Request(task, deals[played:end]) for task, deals in requests]
        pieces = zip(tables, runner.tables(stage, "deciding"), strict=True)
        tables = list(map(pa.concat_tables, pieces))
        rivals = [(tables[names.index(a)], tables[names.index(b)]) for a, b in design.rivals(names)]
        if requests[0].task.with_luck:
            games = adjusted_decision_point(rivals, played, design.margin, alpha)
        else:
            wins = [(a["won"].to_numpy(), b["won"].to_numpy()) for a, b in rivals]
            games = decision_point(wins, played, design.margin, alpha)
        if games:
            return [table[:games] for table in tables]
    return tables


def until_decided(
    runner: Runner, requests: Sequence[Request[Play]], design: ComparisonDesign
) -> list[pa.Table]:
    """Each request's games up to its game's decision."""
    runner.caveats.watch(requests)
    by_game = [list(group) for _, group in itertools.groupby(requests, lambda r: r.task.game)]
    alpha = ALPHA / sum(len(design.rivals(_names(group))) for group in by_game)
    return [table for group in by_game for table in _decide_game(runner, group, design, alpha)]
