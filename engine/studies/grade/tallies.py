"""Playing each deal many times, and counting the wins."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.games import stream_seeds
from pauchok.engine.players.referee import Ending
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Columns, Play, Request
from pauchok.engine.storage.tables import DEAL_FIELDS, GAME_FIELDS, PLAYER_FIELDS, RowKind, Series
from pauchok.engine.studies.grade.panel import tally_plays

TRIAL_DEALS = 50  # played twice, to learn whether a player makes random choices

_COUNTS = ["plays", "wins", "lost_work"]
TALLIES = RowKind(
    "tallies",
    pa.schema(
        GAME_FIELDS
        | PLAYER_FIELDS
        | DEAL_FIELDS
        | dict.fromkeys(_COUNTS, pa.int64())
        | {"varied": pa.bool_()}  # whether the games differed, in their ending or any count
    ),
    rows_a_part=50_000,
)


@dataclass(frozen=True)
class PlayAgain:
    """Play 1 of a deal is the game of `run`. Each later one has a random stream of its own."""

    source: Play
    first: int
    last: int
    kind = TALLIES

    @functools.cached_property
    def series(self) -> Series:
        record = self.source.player.record(self.source.game)
        named = replace(record, name=f"{record.name} (plays {self.first}-{self.last})")
        return replace(self.source.series, table=TALLIES.name, player=named)

    @property
    def kernels(self) -> str:
        return self.source.kernels

    def warm_up(self) -> None:
        self.source.warm_up()

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        game, player = self.source.game, self.source.player
        numbers = np.arange(self.first, self.last + 1, dtype=np.uint64)
        first_seeds = stream_seeds(self.source.seed, deals.identities(), player.stream)
        seeds = stream_seeds(self.source.seed, np.add.outer(numbers, first_seeds).ravel())
        openings = np.concatenate([deals.openings(game)] * len(numbers))
        results = player.play(game, openings, seeds, lambda n: deals.name(n % len(deals)), stop)
        by_play = results.reshape(len(numbers), len(deals))
        work_done = by_play["turned_up"].astype(np.int64) + by_play["removed"]
        tally = tally_plays(by_play["ending"] == Ending.WON, work_done)
        varied = (by_play != by_play[0]).any(axis=0)
        return {name: tally[name].to_numpy() for name in _COUNTS} | {"varied": varied}

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


def play_once(runner: Runner, plays: Sequence[Play], deals: Deals) -> pd.DataFrame:
    """A tally of one game of each deal by each of these players."""
    tables = runner.tables([Request(play, deals) for play in plays], "grading")
    won, turned_up, removed = (
        np.array([table[name].to_numpy() for table in tables])
        for name in ("won", "turned_up", "removed")
    )
    return tally_plays(won, turned_up + removed)


def play_again(runner: Runner, task: PlayAgain, deals: Deals) -> pd.DataFrame:
    return runner.frame([Request(task, deals)], "grading")[_COUNTS]


def makes_random_choices(runner: Runner, play: Play) -> bool:
    """Found by trial, since a user's player does not say."""
    trial = Request(PlayAgain(play, 2, 3), deal_range(1, TRIAL_DEALS))
    return bool(runner.tables([trial], passing=True)[0]["varied"].to_numpy().any())
