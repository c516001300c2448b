"""Sends chunks to a Dask cluster."""

import contextlib
import functools
import logging
import pickle
import sys
import threading
import warnings
from concurrent.futures import Future
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.errors import InputError, PauchokError
from pauchok.engine.kernels.sources import engine_digest
from pauchok.engine.running.executors import Timed, timed_work
from pauchok.engine.running.tasks import AnyRequest

CONNECT_SECONDS = 4
WORKER_WAIT_SECONDS = 20
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_RECOUNT_SECONDS = 1

# Workers are sent this text to evaluate. A function by value would be bytecode, which crashes
# another version of Python; one by name would need pauchok on the scheduler too.
_REMOTE_CALL = f"__import__('pkgutil').resolve_name('{__name__}:work_remotely')(build, chunk)"


@functools.cache
def build_name() -> str:
    """The version, with a digest of the code and weights that decide results."""
    digest = engine_digest("*.py", "*.toml", "*.npz")
    return f"pauchok {__version__} (build {digest[:8]}) on Python {PYTHON}"


def work_remotely(build: str, chunk: bytes | None) -> Timed | PauchokError | None:
    """Runs on a worker. A chunk may hold a user's bytecode, so the build is compared first."""
    if build != build_name():
        return InputError(
            f"a worker has {build_name()}, and this is {build}. Install the same version there."
        )
    try:
        return None if chunk is None else timed_work(pickle.loads(chunk))
    except PauchokError as error:
        return error


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'pauchok[cluster]'"
        ) from None
    for logger in ("distributed", "distributed.client"):  # Dask gives each a level of its own
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(
            action="ignore", category=distributed.versions.VersionMismatchWarning
        ):
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception:  # Dask has a different error for each way an address can be wrong
        raise InputError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, or check "
            "the address."
        ) from None


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._closed = threading.Event()
        try:
            self._await_worker()
            self._check_pythons()
            self._check_builds()
            self._threads = self._count_threads()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise self._failure(error) from None
            raise
        threading.Thread(target=self._watch_workers, daemon=True).start()

    def _await_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler has no workers. Start some with `dask worker {self._address}`."
            ) from None

    def _check_pythons(self) -> None:
        versions = self._client.get_versions()
        machines = {f"the worker at {name}": found for name, found in versions["workers"].items()}
        for machine, found in (machines | {"the scheduler": versions["scheduler"]}).items():
            python = ".".join(found["host"]["python"].split(".")[:2])
            if python != PYTHON:
                raise InputError(
                    f"{machine} runs Python {python}, and this is Python {PYTHON}. Use one "
                    "version on every machine."
                )

    def _check_builds(self) -> None:
        names = {"build": build_name(), "chunk": None}
        for reply in self._client.run(eval, _REMOTE_CALL, names, on_error="return").values():
            if reply is not None:
                raise self._failure(reply)

    def _count_threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def _watch_workers(self) -> None:
        while not self._closed.wait(_RECOUNT_SECONDS):
            with contextlib.suppress(Exception):  # a lost scheduler shows in the chunks' results
                before = self._threads
                self._threads = self._count_threads()
                if before and not self._threads:
                    logging.getLogger("pauchok").warning(
                        "Note: the last worker has left, and the run waits for another. Start one "
                        f"with `dask worker {self._address}`, or stop with Ctrl-C."
                    )

    @property
    def workers(self) -> int:
        return max(1, self._threads)

    def _failure(self, error: BaseException) -> PauchokError:
        if isinstance(error, PauchokError):
            return error
        if isinstance(error, ImportError):
            return InputError(
                f"a worker has no pauchok, or an old one ({error}). Install {build_name()} there."
            )
        if self._client.status != "running":
            return PauchokError(
                f"the scheduler at {self._address} has gone. Start it again, and run the same "
                "command again."
            )
        return PauchokError(
            f"the cluster failed ({type(error).__name__}). See its logs, and run the same command "
            "again."
        )

    def _deliver(self, outcome: Future[Timed], remote: Any) -> None:
        try:
            reply = remote.result()
        except BaseException as error:  # a cancelled future raises no ordinary exception
            reply = error
        if isinstance(reply, BaseException):
            outcome.set_exception(self._failure(reply))
        else:
            outcome.set_result(reply)

    def submit(self, chunk: AnyRequest) -> Future[Timed]:
        outcome: Future[Timed] = Future()
        names = {"build": build_name(), "chunk": pickle.dumps(chunk)}
        try:
            remote = self._client.submit(eval, _REMOTE_CALL, names, pure=False)
        except Exception as error:
            raise self._failure(error) from None
        remote.add_done_callback(functools.partial(self._deliver, outcome))
        return outcome

    def close(self) -> None:
        self._closed.set()
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.5)
