"""Compiling what a run needs before it starts: as a step of its own, and on several cores."""

import contextlib
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Protocol, runtime_checkable

from tqdm import tqdm

from pauchok.engine.kernels.cache import NotCached, cache_folder, cached_only
from pauchok.engine.kernels.sources import import_environment


@runtime_checkable
class Compiled(Protocol):
    """A task that can load its kernels ahead of its work. Others compile as they go."""

    @property
    def kernels(self) -> Hashable:
        """Equal for tasks that run the same compiled code."""

    def warm_up(self) -> None: ...


_ready: set[Hashable] = set()


def _loads_from_cache(task: Compiled) -> bool:
    try:
        with cached_only():
            task.warm_up()
    except NotCached:
        return False
    return True


@contextlib.contextmanager
def _compiling_elsewhere(task: Compiled) -> Iterator["subprocess.Popen[bytes]"]:
    """Numba compiles one function at a time in a process, so another fills the cache for us."""
    with tempfile.TemporaryFile() as sent:
        pickle.dump(task, sent)
        sent.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=sent,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=import_environment(),
        ) as process:
            try:
                yield process
            finally:
                process.kill()


def _compile(tasks: list[Compiled], cores: int, bar: "tqdm[Any]") -> None:
    """The last tasks go to other processes, since players are mostly named simplest first."""
    here = max(1, len(tasks) - (cores - 1)) if cache_folder() else len(tasks)
    with contextlib.ExitStack() as stack:
        others = [stack.enter_context(_compiling_elsewhere(task)) for task in tasks[here:]]
        for index, task in enumerate(tasks):
            if index >= here:
                others[index - here].wait()  # had it failed, the task would be compiled here
            task.warm_up()
            bar.update()


def compile_for(tasks: Iterable[object], cores: int, shown: bool) -> None:
    needed = {task.kernels: task for task in tasks if isinstance(task, Compiled)}
    missing = [
        task for key, task in needed.items() if not (key in _ready or _loads_from_cache(task))
    ]
    if missing:
        steps = (
            "compiling: {n} of {total} done [{elapsed}]"  # no step tells how long the next takes
        )
        with tqdm(
            total=len(missing), bar_format=steps, disable=not shown, leave=False, delay=0.2
        ) as bar:
            _compile(missing, cores, bar)
    _ready.update(needed)


if __name__ == "__main__":
    pickle.load(sys.stdin.buffer).warm_up()
