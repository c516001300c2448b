import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from pauchok.engine.kernels.cache import NotCached, _cached_only
from pauchok.engine.running.compiling import compile_for


@dataclass(frozen=True)
class Pretended:
    """Its cache is a file, which holds the id of the process that compiled it."""

    kernels: Path
    fails_outside: int | None = None

    def warm_up(self):
        if self.kernels.exists():
            return
        if _cached_only.get():
            raise NotCached
        assert self.fails_outside in (None, os.getpid())
        self.kernels.write_text(str(os.getpid()))

    @property
    def compiler(self):
        return int(self.kernels.read_text())


@pytest.mark.parametrize(("cores", "processes"), [(1, 1), (2, 2)])
def test_tasks_are_compiled_side_by_side_on_the_cores_allowed(tmp_path, cores, processes):
    tasks = [Pretended(tmp_path / name) for name in "abc"]
    compile_for([*tasks, "a task that compiles as it goes"], cores, shown=False)
    assert len({task.compiler for task in tasks}) == processes


def test_what_another_process_fails_to_compile_is_compiled_here(tmp_path):
    tasks = [Pretended(tmp_path / name, fails_outside=os.getpid()) for name in "ab"]
    compile_for(tasks, 2, shown=False)
    assert {task.compiler for task in tasks} == {os.getpid()}
