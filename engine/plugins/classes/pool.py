"""The processes that host users' players: starting, watching and keeping them."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.kernels.jit import Bytes, Longs
from pauchok.engine.plugins.classes.loading import Code

# The host keeps these in a shared file. BUSY counts up, and is odd inside the user's code.
GAME, STEP, BUSY = range(3)
_POLL_SECONDS = 0.05
_DIED = object()
_HOST_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # keeps a player that walks over a set reproducible
    "PYTHONIOENCODING": "utf-8",
    # Otherwise glibc hands each batch's arrays back to the system, and faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
}


class HostFailure(Exception):
    """What went wrong, and in which game of the batch and at which step."""

    def __init__(self, what: str, game: int, step: int) -> None:
        super().__init__(what)
        self.game = game
        self.step = step


def open_heartbeat(scratch: str, mode: Any = "r+") -> Longs:
    return np.asarray(np.memmap(Path(scratch, "heartbeat"), np.int64, mode, shape=3))


class HostProcess:
    """A plain subprocess: `multiprocessing` would run the user's main script again."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="pauchok-", ignore_cleanup_errors=True)
        self._heartbeat = open_heartbeat(self._scratch.name, "w+")
        command = [sys.executable, "-P", "-m", "pauchok.engine.plugins.classes.host"]
        self._process = subprocess.Popen(
            [*command, self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _HOST_ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the parent alone. POSIX reads the first of these, Windows the second.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._replies: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                self._replies.put(pickle.load(pipe))
        self._replies.put(_DIED)

    def _failure(self, what: str) -> HostFailure:
        self.close()
        return HostFailure(what, int(self._heartbeat[GAME]), int(self._heartbeat[STEP]))

    def _await_reply(self, timeout: float, stop: Bytes | None) -> Any:
        beat, since = -1, time.monotonic()
        while stop is None or not stop[0]:
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            if self._heartbeat[BUSY] != beat:
                beat, since = int(self._heartbeat[BUSY]), time.monotonic()
            elif beat % 2 and time.monotonic() - since > timeout:
                raise self._failure(
                    f"hung: no answer in {timeout:g} s (--move-timeout allows more)"
                )
        raise self._failure("was stopped")

    def ask(self, method: str, arguments: Any, timeout: float, stop: Bytes | None = None) -> Any:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # a dead host's pipe: EPIPE, or EINVAL on Windows
            pickle.dump((method, arguments), self._process.stdin)
            self._process.stdin.flush()
        reply = self._await_reply(timeout, stop)
        if reply is _DIED:
            raise self._failure(f"ended its process with status {self._process.wait()}")
        succeeded, value = reply
        if not succeeded:
            raise self._failure(value)
        return value

    def close(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._scratch.cleanup()


class Loaded(NamedTuple):
    """A host, and the player that it has taken up."""

    host: HostProcess
    code: Code
    options: Mapping[str, Any]


_idle: list[Loaded] = []  # between chunks; never more than were busy at once
_lock = threading.Lock()


def take_idle(code: Code) -> Loaded | None:
    """A host that runs this code. If there is none, another is closed to make room for one."""
    with _lock:
        for index in reversed(range(len(_idle))):
            if _idle[index].code == code:
                return _idle.pop(index)
        if _idle:
            _idle.pop(0).host.close()
    return None


def put_idle(loaded: Loaded) -> None:
    with _lock:
        _idle.append(loaded)


@atexit.register
def close_hosts() -> None:
    with _lock:
        while _idle:
            _idle.pop().host.close()
