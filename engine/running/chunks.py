"""Cuts requests into chunks, keeps an executor busy, and gives the results back in order."""

import collections
import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from pauchok.engine.running.executors import Executor, Timed
from pauchok.engine.running.tasks import AnyRequest, Request
from pauchok.engine.storage.tables import SeriesKey

LARGEST_CHUNK = 20_000
_GROWTH = 8
_CHUNKS_PER_WORKER = 2
_MOST_WAITING = 2000  # finished chunks held back behind a slow one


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
                size = self._sizes.get(series, 1)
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
    while True:
        while sent and sent[0].future.done():
            oldest = sent.popleft()
            yield oldest.request, oldest.chunk, oldest.future.result()[0]
        while (
            running < _CHUNKS_PER_WORKER * executor.workers and len(sent) < _MOST_WAITING + running
        ):
            if (cut := next(chunks, None)) is None:
                break
            sent.append(entry := Sent(*cut, executor.submit(cut[1])))
            entry.future.add_done_callback(lambda _, entry=entry: finished.put(entry))  # type: ignore[misc]
            running += 1
        if not running:
            return
        done, running = finished.get(), running - 1
        if done.future.exception() is None:
            pacer.note(done.chunk, done.future.result()[1])
