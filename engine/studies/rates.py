"""Win rates, on a fixed number of deals or to a given precision."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS
from pauchok.engine.running.frames import SUMMARY_COLUMNS, summary, summary_row, to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner, in_order
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import Estimate, games_for_precision, wilson
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.shares import share_in

_FINEST_SHARE = 1e-5
_FIRST_STAGE = 100


def parse_share(name: str, value: object) -> float:
    """Read 0.5% or 0.005."""
    if not _FINEST_SHARE <= (share := share_in(value)) <= 0.25:
        raise InputError(
            f"{name} must be from 0.001% to 25%, written as 0.5% or 0.005, not {quote(value)}."
        )
    return share


def _next_length(games: int, estimate: Estimate, needed: int, half_width: float) -> int:
    """The games to have played by the next look: no more, once the interval is narrow enough."""
    if games and estimate.high - estimate.low <= 2 * half_width:
        return games
    return max(min(needed, 4 * games), games + max(_FIRST_STAGE, games // 50))


def won_moves(rows: pa.Table) -> int:
    """The moves of the won games, in all."""
    return int(rows["move_count"].to_numpy()[rows["won"].to_numpy()].sum())


def won_length(moves: int, wins: int) -> float:
    return moves / wins if wins else math.nan


@dataclass
class _Sample:
    """One request's games so far. The rows are kept only if `kept` is a list."""

    request: Request[Play]
    kept: list[pa.Table] | None
    games: int = 0
    wins: int = 0
    won_moves: int = 0

    def add(self, rows: pa.Table) -> None:
        self.games += len(rows)
        self.wins += int(rows["won"].to_numpy().sum())
        self.won_moves += won_moves(rows)
        if self.kept is not None:
            self.kept.append(rows)

    def rows(self) -> pa.Table:
        return in_order(self.kept or [], self.request.deals)

    def next_length(self, half_width: float) -> int:
        if self.games and self.request.task.with_luck:
            rows = self.rows()
            estimate = adjusted_rate(rows["won"], rows["luck"])
            needed = math.ceil(self.games * ((estimate.high - estimate.low) / 2 / half_width) ** 2)
        else:
            estimate = wilson(self.wins, self.games)
            needed = games_for_precision(estimate.value, half_width) if self.games else 0
        return _next_length(self.games, estimate, needed, half_width)


def _play_stage(runner: Runner, samples: Sequence[_Sample], half_width: float) -> bool:
    """Says whether there was anything left to play."""
    wanted = [
        (each, each.request.deals[each.games : each.next_length(half_width)]) for each in samples
    ]
    stage = [(each, deals) for each, deals in wanted if len(deals)]
    if stage:
        requests = [Request(each.request.task, deals) for each, deals in stage]
        runner.run(requests, lambda index, rows: stage[index][0].add(rows), "narrowing")
    return bool(stage)


def _play_to_precision(runner: Runner, samples: Sequence[_Sample], half_width: float) -> None:
    """Play each request until its interval is narrow enough: the adjusted one, if it has one."""
    runner.caveats.watch(each.request for each in samples)
    while _play_stage(runner, samples, half_width):
        pass
    if any(each.next_length(half_width) > each.games for each in samples):
        logging.getLogger("pauchok").warning(
            "Note: the deals ran out before that precision was reached."
        )


def _played(
    runner: Runner, requests: Sequence[Request[Play]], half_width: float | None, keep: bool
) -> list[_Sample]:
    samples = [_Sample(request, [] if keep else None) for request in requests]
    if half_width is None:
        runner.run(requests, lambda index, rows: samples[index].add(rows))
    else:
        _play_to_precision(runner, samples, half_width)
    return samples


def _games_of(samples: Sequence[_Sample]) -> pd.DataFrame:
    return to_frame(GAMES, [each.rows() for each in samples])


def rate_requests(plan: Plan, half_width: float | None) -> list[Request[Play]]:
    """With a half-width to reach, the plan's number of deals is only a cap."""
    return plan.plays(DEFAULT_DEALS if half_width is None else MOST_DEALS)


def games_played(
    runner: Runner, requests: Sequence[Request[Play]], half_width: float | None
) -> pd.DataFrame:
    """One row a game."""
    return _games_of(_played(runner, requests, half_width, keep=True))


def win_rates(
    runner: Runner, requests: Sequence[Request[Play]], half_width: float | None
) -> pd.DataFrame:
    """One row a series, ending in `moves`. No game is kept in memory, unless its luck is needed."""
    with_luck = any(request.task.with_luck for request in requests)
    samples = _played(runner, requests, half_width, keep=with_luck)
    if with_luck:
        rates = summary(_games_of(samples))
    else:
        rows = [summary_row(t.request.task.series.columns, t.games, t.wins) for t in samples]
        rates = pd.DataFrame(rows, columns=SUMMARY_COLUMNS)
    return rates.assign(moves=[won_length(each.won_moves, each.wins) for each in samples])
