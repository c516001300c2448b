"""The one runner: it takes stored rows where there are any, and gets the rest done."""

import functools
import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pauchok.engine.game.deals import Deals, OwnDeals
from pauchok.engine.running.chunks import Pacer, run_in_order
from pauchok.engine.running.counts import Counter, to_frame
from pauchok.engine.running.executors import Executor, Threads, checked_jobs
from pauchok.engine.running.tasks import GAMES, Request
from pauchok.engine.storage.store import Missing, Store

Taker = Callable[[int, pa.Table], None]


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

    jobs: object = None
    scheduler: str | None = None
    out: str | Path | None = None
    progress: bool = False

    def __enter__(self) -> Self:
        self._executor: Executor = Threads(checked_jobs(self.jobs))
        if self.scheduler is not None:
            from pauchok.engine.running.cluster import Cluster

            self._executor = Cluster(self.scheduler)
        self._pacer = Pacer(self._executor.chunk_seconds)
        try:
            self._store = None if self.out is None else Store(Path(self.out))
        except BaseException:
            self._executor.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.close()
        if self._store:
            self._store.close()

    def admit(self, requests: Sequence[Request]) -> None:
        """Refuse now whatever would clash with stored results."""
        if self._store:
            self._store.admit(requests)

    def _recall(self, requests: Sequence[Request], take: Taker) -> list[tuple[int, Missing]]:
        assert self._store
        self._store.admit(requests)
        return [
            (index, gap)
            for index, request in enumerate(requests)
            for gap in self._store.recall(request, functools.partial(take, index))
        ]

    def _fill(
        self,
        requests: Sequence[Request],
        gaps: list[tuple[int, Missing]],
        take: Taker,
        bar: "tqdm[Any]",
    ) -> None:
        pieces = [Request(requests[index].task, gap.deals) for index, gap in gaps]
        keeper = None
        try:
            for piece, (task, deals), values in run_in_order(self._executor, self._pacer, pieces):
                (index, gap), table = gaps[piece], task.rows(deals, values)
                if keeper and keeper is not gap.keeper:
                    keeper.flush()
                if keeper := gap.keeper:
                    keeper.add(table)
                take(index, table)
                bar.update(len(deals))
        finally:
            if keeper:
                keeper.flush()

    def run(
        self, requests: Sequence[Request], take: Taker, title: str = "", passing: bool = False
    ) -> None:
        """Give `take` each request's rows, in pieces. `passing` work is not stored or shown."""
        stored = self._store is not None and not passing
        gaps = (
            self._recall(requests, take)
            if stored
            else [(i, Missing(r.deals, None)) for i, r in enumerate(requests)]
        )
        total, left = sum(len(r.deals) for r in requests), sum(len(gap.deals) for _, gap in gaps)
        if left < total and not title:
            logging.getLogger("pauchok").info(
                f"{total - left:,} of {total:,} are stored already; {left:,} to do."
            )
        unit = " games" if requests and requests[0].task.kind == GAMES else " deals"
        with progress_bar(title, total, unit, self.progress and not passing, total - left) as bar:
            self._fill(requests, gaps, take, bar)

    def tables(
        self, requests: Sequence[Request], title: str = "", passing: bool = False
    ) -> list[pa.Table]:
        """Each request's rows, in the order of its deals."""
        found: list[list[pa.Table]] = [[] for _ in requests]
        self.run(requests, lambda index, table: found[index].append(table), title, passing)
        return [
            in_order(tables, request.deals) for tables, request in zip(found, requests, strict=True)
        ]

    def frame(self, requests: Sequence[Request], title: str = "") -> pd.DataFrame:
        return to_frame(requests[0].task.kind, self.tables(requests, title))

    def summary(self, requests: Sequence[Request]) -> pd.DataFrame:
        counter = Counter(requests[0].task.kind)
        for request in requests:
            counter.expect(request.task.series)
        self.run(requests, lambda _, table: counter.add(table))
        return counter.summary()
