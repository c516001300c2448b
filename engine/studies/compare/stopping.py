"""Runs that decide their own length. Deals are taken in order, so the end is reproducible."""

import itertools
import logging
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.errors import InputError, quote
from pauchok.engine.running.counts import Counter, to_frame
from pauchok.engine.running.runner import Runner, Taker
from pauchok.engine.running.tasks import GAMES, Request
from pauchok.engine.statistics.intervals import ALPHA, games_for_precision, wilson
from pauchok.engine.statistics.sequential import Score, is_decided

DEFAULT_MARGIN = 0.01
DECISION_CAP = 100_000
_FINEST_SHARE = 1e-5
_FIRST_STAGE = 100


def parse_share(name: str, value: object) -> float:
    """Read 0.5% or 0.005."""
    text = str(value).strip()
    try:
        share = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not _FINEST_SHARE <= share <= 0.25:
        raise InputError(
            f"{name} must be from 0.001% to 25%, written as 0.5% or 0.005, not {quote(value)}."
        )
    return share


def _next_length(wins: int, games: int, half_width: float) -> int:
    """The games to have played by the next look: no more, once the interval is narrow enough."""
    estimate = wilson(wins, games)
    if games and estimate.high - estimate.low <= 2 * half_width:
        return games
    needed = games_for_precision(estimate.value, half_width) if games else 0
    return max(min(needed, 4 * games), games + max(_FIRST_STAGE, games // 50))


def to_precision(
    runner: Runner, requests: Sequence[Request], half_width: float, take: Taker | None = None
) -> pd.DataFrame:
    """Play each request until its interval is narrow enough, and return the summary."""
    counter = Counter(GAMES)
    counts = [counter.expect(request.task.series) for request in requests]
    stage: dict[int, Request] = {}

    def count(place: int, table: pa.Table) -> None:
        counter.add(table)
        if take:
            take(list(stage)[place], table)

    while True:
        ends = [_next_length(own[True], own.total(), half_width) for own in counts]
        wanted = [
            Request(task, deals[own.total() : end])
            for (task, deals), own, end in zip(requests, counts, ends, strict=True)
        ]
        stage = {index: request for index, request in enumerate(wanted) if len(request.deals)}
        if not stage:
            break
        runner.run(list(stage.values()), count, "narrowing")
    if ends != [own.total() for own in counts]:
        logging.getLogger("pauchok").warning(
            "Note: the deals ran out before that precision was reached."
        )
    return counter.summary()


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
        if all(is_decided(score, margin, alpha) for score in scores):
            return games
    return None


def _decide_game(
    runner: Runner, requests: list[Request], margin: float, alpha: float
) -> list[pa.Table]:
    tables, played, cap = list[pa.Table](), 0, len(requests[0].deals)
    while played < cap:
        end = min(cap, max(played + _FIRST_STAGE, played * 3 // 2))
        stage = runner.tables(
            [Request(task, deals[played:end]) for task, deals in requests], "deciding"
        )
        tables = (
            [pa.concat_tables(pair) for pair in zip(tables, stage, strict=True)]
            if tables
            else stage
        )
        if games := decision_point(
            [table["won"].to_numpy() for table in tables], played, margin, alpha
        ):
            return [table[:games] for table in tables]
        played = end
    return tables


def until_decided(
    runner: Runner, requests: Sequence[Request], margin: float
) -> tuple[pd.DataFrame, int]:
    """The games up to each game's decision, and the number of tests that shared the 5%."""
    by_game = [list(group) for _, group in itertools.groupby(requests, lambda r: r.task.game)]
    tests = sum(math.comb(len(group), 2) for group in by_game)
    tables = [
        table for group in by_game for table in _decide_game(runner, group, margin, ALPHA / tests)
    ]
    return to_frame(GAMES, tables), tests
