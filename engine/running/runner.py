"""The one runner: it takes stored rows where there are any, and gets the rest done."""

import functools
import itertools
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pauchok.engine.errors import InputError, checked_path
from pauchok.engine.game.deals import Deals, GamesInProgress, OwnDeals
from pauchok.engine.running.caveats import Caveats
from pauchok.engine.running.compiling import compile_for
from pauchok.engine.running.executors import Executor, Pacer, Threads, checked_jobs, run_in_order
from pauchok.engine.running.frames import Tally, to_frame
from pauchok.engine.running.resuming import check_players
from pauchok.engine.running.tasks import AnyRequest, Play, Request
from pauchok.engine.storage.deal_columns import NOT_ASKED, DealFinder
from pauchok.engine.storage.store import Storable, Store
from pauchok.engine.storage.tables import GAMES

Taker = Callable[[int, pa.Table], None]  # gets a request's index, and some of its rows


def progress_bar(title: str, total: int, unit: str, shown: bool, done: int = 0) -> "tqdm[Any]":
    """In a log, where each drawing stays, it is drawn seldom."""
    delay, interval = (0.2, 0.1) if sys.stderr.isatty() else (2, 5)
    return tqdm(
        desc=title,
        total=total,
        initial=done,
        unit=unit,
        unit_scale=total >= 10_000,
        disable=not shown,
        leave=not sys.stderr.isatty(),
        delay=delay,
        mininterval=interval,
        smoothing=0.05,
    )


def in_order(tables: list[pa.Table], deals: Deals) -> pa.Table:
    table = pa.concat_tables(tables)
    if isinstance(deals, OwnDeals):
        return table.take(pc.sort_indices(pc.index_in(table["label"], pa.array(deals.labels))))
    return table.sort_by("deal")


@dataclass
class Runner:
    """Use it in a `with` block."""

    jobs: int | str | None = None
    scheduler: str | None = None
    out: str | Path | None = None
    progress: bool = False
    command: str = ""  # for the folder to record

    def __enter__(self) -> Self:
        self._executor: Executor = Threads(checked_jobs(self.jobs))
        if self.scheduler is not None:
            from pauchok.engine.running.cluster import Cluster

            self._executor = Cluster(self.scheduler)
        self.caveats = Caveats()
        self._pacer = Pacer(self._executor.chunk_seconds)
        try:
            folder = None if self.out is None else checked_path("out", self.out)
            self.store = None if folder is None else Store(folder, self.command)
        except BaseException:
            self._executor.close()
            raise
        self._replayed: set[str] = set()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                self.caveats.say(lambda request: self.tables([request], passing=True)[0])
        finally:
            self._executor.close()
            if self.store:
                self.store.close()

    def _fit_players(self, requests: Sequence[tuple[Storable, Deals]]) -> None:
        """On all cores. A series holds its player's weights, so making it is what fits them."""
        if plays := [task for task, _ in requests if isinstance(task, Play) and not task.is_fitted]:
            with ThreadPoolExecutor(checked_jobs(self.jobs)) as pool:
                list(pool.map(lambda play: play.series, plays))

    def admit(self, requests: Sequence[tuple[Storable, Deals]]) -> None:
        """Refuse now whatever would clash with stored results."""
        self._fit_players(requests)
        if store := self.store:
            tasks = [task for task, _ in requests]
            store.admit(requests, lambda: check_players(store, tasks, self._replayed))

    def _fresh_rows(
        self, requests: Sequence[AnyRequest], missing: list[list[Deals]], title: str, shown: bool
    ) -> Iterator[tuple[int, pa.Table]]:
        todo = [(index, deals) for index, gaps in enumerate(missing) for deals in gaps]
        total = sum(len(request.deals) for request in requests)
        done = total - sum(len(deals) for _, deals in todo)
        if done and not title:
            logging.getLogger("pauchok").info(
                f"{done:,} of {total:,} are stored already; {total - done:,} to do."
            )
        pieces = [Request(requests[index].task, deals) for index, deals in todo]
        if self.scheduler is None:
            compile_for((task for task, _ in pieces), self._executor.workers, shown)
        unit = " games" if requests and requests[0].task.kind == GAMES else " deals"
        with progress_bar(title, total, unit, shown, done) as bar:
            for piece, (task, deals), values in run_in_order(self._executor, self._pacer, pieces):
                columns = {**task.series.repeated(len(deals)), **deals.columns(), **values}
                yield todo[piece][0], task.kind.table(columns, len(deals))
                bar.update(len(deals))

    def _run_stored(
        self, store: Store, requests: Sequence[AnyRequest], take: Taker, title: str
    ) -> None:
        if any(isinstance(request.deals, GamesInProgress) for request in requests):
            raise InputError("games in progress cannot be stored. Leave `out` out.")
        self.admit(requests)
        missing = [
            store.recall(task, deals, functools.partial(take, index))
            for index, (task, deals) in enumerate(requests)
        ]
        fresh = self._fresh_rows(requests, missing, title, self.progress)
        try:
            for index, pieces in itertools.groupby(fresh, lambda piece: piece[0]):
                with store.writer(requests[index].task) as writer:
                    for _, rows in pieces:
                        writer.add(rows)
                        take(index, rows)
        finally:
            store.drop_replaced()

    def run(
        self, requests: Sequence[AnyRequest], take: Taker, title: str = "", passing: bool = False
    ) -> None:
        """Give `take` each request's rows, in pieces. `passing` work is not stored or shown."""
        self._fit_players(requests)
        if not (passing or title):  # a study with titled steps words its own caveats
            self.caveats.watch(requests)

        def see_and_take(index: int, rows: pa.Table) -> None:
            self.caveats.see(requests[index], rows)
            take(index, rows)

        if self.store and not passing:
            self._run_stored(self.store, requests, see_and_take, title)
            return
        missing = [[request.deals] for request in requests]
        shown = self.progress and not passing
        for index, rows in self._fresh_rows(requests, missing, title, shown):
            see_and_take(index, rows)

    def keep(self, made: Sequence[tuple[Storable, Deals, pa.Table]]) -> None:
        """Store the rows that other work has made already for these tasks and deals."""
        if not self.store:
            return
        self.admit([(task, deals) for task, deals, _ in made])
        for task, deals, rows in made:
            with self.store.writer(task) as writer:
                for gap in self.store.recall(task, deals, lambda _: None):
                    places = DealFinder(gap, task.series.game).places(rows)
                    writer.add(rows.filter(places != NOT_ASKED))
        self.store.drop_replaced()

    def tables(
        self, requests: Sequence[AnyRequest], title: str = "", passing: bool = False
    ) -> list[pa.Table]:
        """Each request's rows, in the order of its deals."""
        found: list[list[pa.Table]] = [[] for _ in requests]
        self.run(requests, lambda index, table: found[index].append(table), title, passing)
        return [
            in_order(tables, request.deals) for tables, request in zip(found, requests, strict=True)
        ]

    def frame(self, requests: Sequence[AnyRequest], title: str = "") -> pd.DataFrame:
        return to_frame(requests[0].task.kind, self.tables(requests, title))

    def summary(self, requests: Sequence[AnyRequest]) -> pd.DataFrame:
        self._fit_players(requests)
        tally = Tally(requests[0].task.kind)
        for request in requests:
            tally.counts_of(request.task.series.columns)
        self.run(requests, lambda _, table: tally.add(table))
        return tally.summary()
