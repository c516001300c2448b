"""Where chunks of work run. Kernels release the GIL, so threads use every core."""

import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

from pauchok.engine.errors import whole_number
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.running.tasks import AnyRequest

MOST_JOBS = 1024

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
    """A player written in Python runs in a process of its own, which one thread looks after."""

    chunk_seconds = 0.15

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool, self._stop = ThreadPoolExecutor(workers), new_stop_flag()

    def submit(self, chunk: AnyRequest) -> Future[Timed]:
        return self._pool.submit(timed_work, chunk, self._stop)

    def close(self) -> None:
        self._stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)
