"""Where work runs: requests are cut into chunks, and their results come back in order."""

import collections
import functools
import os
import queue
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

from pauchok.engine.errors import whole_number
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.running.tasks import AnyRequest, Request
from pauchok.engine.storage.tables import SeriesKey

MOST_JOBS = 1024
LARGEST_CHUNK = 20_000
_GROWTH = 8
_CHUNKS_PER_WORKER = 2
_MOST_WAITING = 2000  # finished chunks held back behind a slow one

Timed = tuple[Any, float]


class Executor(Protocol):
    chunk_seconds: float

    @property
    def workers(self) -> int: ...

    def submit(self, chunk: AnyRequest) -> Future[Timed]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_jobs(jobs: object) -> int:
    return usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MOST_JOBS)


def timed_work(chunk: AnyRequest, stop: Bytes | None = None) -> Timed:
    started = time.perf_counter()
    values = chunk.task.work(chunk.deals, new_stop_flag() if stop is None else stop)
    return values, time.perf_counter() - started


class Threads:
    """Kernels release the GIL. A Python player runs in a process that one thread looks after."""

    chunk_seconds = 0.15

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool, self._stop = ThreadPoolExecutor(workers), new_stop_flag()

    def submit(self, chunk: AnyRequest) -> Future[Timed]:
        return self._pool.submit(timed_work, chunk, self._stop)

    def close(self) -> None:
        self._stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)


class Sent(NamedTuple):
    request: int
    chunk: AnyRequest
    future: Future[Timed]


class Pacer:
    """Sizes each task's chunks from the time its last one took. Results never depend on sizes."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._sizes: dict[SeriesKey, int] = {}

    def cut(self, requests: Sequence[AnyRequest]) -> Iterator[tuple[int, AnyRequest]]:
        for index, (task, deals) in enumerate(requests):
            start, series = 0, task.series.key
            while start < len(deals):
                size = max(self._sizes.get(series, 1), getattr(task, "least_chunk", 1))
                yield index, Request(task, deals[start : start + size])
                start += size

    def note(self, chunk: AnyRequest, seconds: float) -> None:
        series, size = chunk.task.series.key, len(chunk.deals)
        largest = max(_GROWTH * size, self._sizes.get(series, 1))
        fitting = int(size * self._seconds / max(seconds, 1e-6))
        self._sizes[series] = max(1, min(fitting, largest, LARGEST_CHUNK))


def run_in_order(
    executor: Executor, pacer: Pacer, requests: Sequence[AnyRequest]
) -> Iterator[tuple[int, AnyRequest, Any]]:
    """Yields a request's index, a chunk of it, and that chunk's values."""
    chunks, running = pacer.cut(requests), 0
    sent: collections.deque[Sent] = collections.deque()
    finished: queue.SimpleQueue[Sent] = queue.SimpleQueue()

    def note_done(request: int, chunk: AnyRequest, future: Future[Timed]) -> None:
        """A callback that held its own future would keep the rows until a full collection."""
        finished.put(Sent(request, chunk, future))

    while True:
        while sent and sent[0].future.done():
            oldest = sent.popleft()
            yield oldest.request, oldest.chunk, oldest.future.result()[0]
        while (
            running < _CHUNKS_PER_WORKER * executor.workers and len(sent) < _MOST_WAITING + running
        ):
            if (cut := next(chunks, None)) is None:
                break
            sent.append(Sent(*cut, executor.submit(cut[1])))
            sent[-1].future.add_done_callback(functools.partial(note_done, *cut))
            running += 1
        if not running:
            return
        done, running = finished.get(), running - 1
        if done.future.exception() is None:
            pacer.note(done.chunk, done.future.result()[1])
