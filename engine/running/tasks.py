"""What is done to each deal, and the rows that come of it."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.table import Table
from pauchok.engine.game.terms import UNKNOWN, UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import new_move_log, new_stop_flag, stream_seeds
from pauchok.engine.players.referee import ENDINGS, Ending, Results
from pauchok.engine.plugins.classes.player import PythonPlayer
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.solver.verdicts import REVISION, SHORT_BUDGET, Answer, Solver
from pauchok.engine.storage.store import Storable
from pauchok.engine.storage.tables import GAMES, PLAY_COUNTS, VERDICTS, Legend, Series

Columns = Mapping[str, Any]

_VERDICT_NAMES = {True: WINNABLE, False: UNWINNABLE, None: UNKNOWN}
_LOGGED_AT_ONCE = 512  # games


class Task(Storable, Protocol):
    """Work that gives one row for each deal. It is pickled to reach a cluster."""

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        """The values of its own columns. The runner adds those of the series and the deals."""


SomeTask = TypeVar("SomeTask", bound=Task, covariant=True)


class Request(NamedTuple, Generic[SomeTask]):
    task: SomeTask
    deals: Deals


AnyRequest = Request[Task]


def legend_of(requests: Iterable[AnyRequest]) -> Legend:
    return Legend.of(request.task.series for request in requests)


def result_columns(results: Results) -> dict[str, Any]:
    endings = np.ascontiguousarray(results["ending"])
    columns = {"won": endings == Ending.WON, "ending": pa.array(ENDINGS).take(endings)}
    return columns | {name: results[name].astype(np.int64) for name in PLAY_COUNTS}


class PlayedGames(NamedTuple):
    results: Results
    openings: list[Table]
    moves: list[list[int]]


@dataclass(frozen=True)
class Play:
    game: Game
    player: AnyPlayer
    seed: int
    # Not a `cached_property`, whose lock in Python 3.11 would let one player be fitted at a time.
    _series: list[Series] = field(default_factory=list, init=False, compare=False, repr=False)
    kind = GAMES
    with_luck = False

    @property
    def is_fitted(self) -> bool:
        return bool(self._series)

    @property
    def series(self) -> Series:
        if not self._series:
            record = self.player.record(self.game)
            self._series.append(Series(GAMES.name, self.game, record, self.seed))
        return self._series[0]

    @property
    def kernels(self) -> str:
        return self.player.kind

    @property
    def least_chunk(self) -> int:
        """A player with `choose_batch` is fast only when it has many games at once."""
        return self.player.games_in_flight if isinstance(self.player, PythonPlayer) else 1

    def warm_up(self) -> None:
        """A game that is stopped before its first move loads all the code and plays nothing."""
        if isinstance(self.player, CompiledPlayer):
            stopped = new_stop_flag()
            stopped[0] = 1
            self.results(deal_range(1, 1), stopped)

    def results(self, deals: Deals, stop: Bytes, log: Shorts | None = None) -> Results:
        openings = deals.openings(self.game)
        seeds = stream_seeds(self.seed, deals.identities(), self.player.stream)
        return self.player.play(self.game, openings, seeds, deals.name, stop, log)

    def played(self, deals: Deals, stop: Bytes) -> PlayedGames:
        """With the moves."""
        results, moves = [], []
        for first in range(0, len(deals), _LOGGED_AT_ONCE):
            batch = deals[first : first + _LOGGED_AT_ONCE]
            log = new_move_log(len(batch))
            results.append(self.results(batch, stop, log))
            counts = results[-1]["move_count"]
            moves += [row[:count].tolist() for row, count in zip(log, counts, strict=True)]
        openings = list(map(unpacked, deals.openings(self.game)))
        return PlayedGames(np.concatenate(results), openings, moves)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        return result_columns(self.results(deals, stop))

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


def answer_row(answer: Answer) -> dict[str, Any]:
    moves = [str(decode_move(move)) for move in answer.moves]
    return {"verdict": _VERDICT_NAMES[answer.winnable], "nodes": answer.nodes, "moves": moves}


@dataclass(frozen=True)
class Solve:
    """A row records the budgets that it had the use of, which are less if time ran out."""

    game: Game
    budget: int
    short: bool = False  # whether to go on looking for a shorter solution
    time_limit: float | None = None  # seconds a deal
    kind = VERDICTS
    kernels = Solver  # every game and budget runs the same compiled code

    @property
    def series(self) -> Series:
        """A settled verdict holds whoever found it, so the solver's revision is in each row."""
        return Series(VERDICTS.name, self.game)

    @property
    def short_budget(self) -> int:
        return min(self.budget, SHORT_BUDGET)

    def warm_up(self) -> None:
        Solver(self.game, self.budget, new_stop_flag()).load_kernels()

    def _row(self, solver: Solver, table: Table) -> dict[str, Any]:
        deadline = math.inf if self.time_limit is None else time.monotonic() + self.time_limit
        answer, short = solver.settle(table, deadline), None
        if self.short and answer.winnable:
            moves, short = solver.shorter(table, answer.moves, self.short_budget, deadline)
            answer = answer._replace(moves=moves)
        budget = answer.nodes if answer.winnable is None else self.budget
        return answer_row(answer) | {"budget": budget, "revision": REVISION, "short": short}

    def solve(self, tables: Iterable[Table], stop: Bytes) -> Columns:
        solver = Solver(self.game, self.budget, stop)
        if self.time_limit is not None:  # a cluster's worker, or a lone board, comes here cold
            solver.load_kernels()
        rows = [self._row(solver, table) for table in tables]
        return {name: [row[name] for row in rows] for name in rows[0]}

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        return self.solve(map(unpacked, deals.openings(self.game)), stop)

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        revisions = rows["revision"].to_numpy()

        def had_less(column: str, budget: int) -> NDArray[np.bool_]:
            smaller = rows[column].fill_null(0).to_numpy() < budget
            return np.asarray((revisions < REVISION) | ((revisions == REVISION) & smaller))

        unknown = pc.equal(rows["verdict"], UNKNOWN).to_numpy()
        to_shorten = pc.equal(rows["verdict"], WINNABLE).to_numpy() & self.short
        unsettled = unknown & had_less("budget", self.budget)
        return np.asarray(unsettled | to_shorten & had_less("short", self.short_budget))
