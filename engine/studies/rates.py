"""Win rates, on a fixed number of deals or to a given precision."""

import logging
import math
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS
from pauchok.engine.running.counts import Counter
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner, Taker, in_order
from pauchok.engine.running.tasks import AnyRequest, Play, Request
from pauchok.engine.statistics.intervals import games_for_precision, wilson
from pauchok.engine.storage.tables import GAMES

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


def _to_precision(
    runner: Runner, requests: Sequence[AnyRequest], half_width: float, take: Taker | None = None
) -> pd.DataFrame:
    """Play each request until its interval is narrow enough, and return the summary."""
    counter = Counter(GAMES)
    counts = [counter.expect(request.task.series.columns) for request in requests]
    stage: dict[int, AnyRequest] = {}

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


def rate_requests(plan: Plan, half_width: float | None) -> list[Request[Play]]:
    """With a half-width to reach, the plan's number of deals is only a cap."""
    return plan.plays(DEFAULT_DEALS if half_width is None else MOST_DEALS)


def win_rates(
    runner: Runner, requests: Sequence[AnyRequest], half_width: float | None
) -> pd.DataFrame:
    """One row a series. No game is kept in memory."""
    if half_width is None:
        return runner.summary(requests)
    return _to_precision(runner, requests, half_width)


def games_played(
    runner: Runner, requests: Sequence[AnyRequest], half_width: float | None
) -> pd.DataFrame:
    """One row a game."""
    if half_width is None:
        return runner.frame(requests)
    found: list[list[pa.Table]] = [[] for _ in requests]
    _to_precision(runner, requests, half_width, lambda index, table: found[index].append(table))
    ordered = [in_order(own, request.deals) for own, request in zip(found, requests, strict=True)]
    return to_frame(GAMES, ordered)
