"""Sends chunks to a Dask cluster."""

import contextlib
import functools
import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.errors import InputError, PauchokError
from pauchok.engine.kernels.sources import engine_digest
from pauchok.engine.running.executors import Timed
from pauchok.engine.running.tasks import Request

CONNECT_SECONDS = 4
WORKER_WAIT_SECONDS = 20
_RECOUNT_SECONDS = 5


@functools.cache
def build_name() -> str:
    """The version, with a digest of the code and weights that decide results."""
    digest = engine_digest("*.py", "*.toml", "*.npz")
    return f"{__version__} (build {digest[:8]})"


def _remote_call() -> Callable[..., tuple[str, Any]]:
    """A nested function travels by value, so a worker needs no pauchok to say that it has none."""

    def call(expected: str, chunk: bytes | None = None) -> tuple[str, Any]:
        try:
            from pauchok.engine.errors import PauchokError
            from pauchok.engine.running.cluster import build_name
            from pauchok.engine.running.executors import timed_work
        except ImportError:
            return "no pauchok", None
        if chunk is None or build_name() != expected:
            return f"pauchok {build_name()}", None
        try:
            return f"pauchok {expected}", timed_work(pickle.loads(chunk))
        except PauchokError as error:
            return f"pauchok {expected}", error

    return call


def _check_build(found: str, worker: str) -> None:
    if found != f"pauchok {build_name()}":
        raise InputError(
            f"{worker} has {found}, and this is pauchok {build_name()}. Install the same "
            "version there."
        )


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'pauchok[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception:  # Dask has a different error for each way an address can be wrong
        raise InputError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, or check "
            "the address."
        ) from None


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str) -> None:
        self._client, self._call = _connect(address), _remote_call()
        self._threads, self._counted = 1, -float(_RECOUNT_SECONDS)
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise

    def _check_workers(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler has no workers. Start some with `dask worker {address}`."
            ) from None
        for worker, reply in self._client.run(self._call, build_name(), on_error="ignore").items():
            _check_build(reply[0], f"the worker at {worker}")

    @property
    def workers(self) -> int:
        """Counted now and then, since workers come and go."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._counted = time.monotonic()
            with contextlib.suppress(Exception):  # a lost scheduler shows in the chunks' results
                self._threads = max(1, sum(self._client.nthreads().values()))
        return self._threads

    def submit(self, chunk: Request) -> Future[Timed]:
        outcome: Future[Timed] = Future()

        def deliver(remote: Any) -> None:
            try:
                outcome.set_result(_unwrap(remote))
            except PauchokError as error:
                outcome.set_exception(error)

        try:
            remote = self._client.submit(self._call, build_name(), pickle.dumps(chunk), pure=False)
        except Exception as error:
            raise _lost(error) from None
        remote.add_done_callback(deliver)
        return outcome

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.5)


def _lost(error: BaseException) -> PauchokError:
    return PauchokError(
        f"the cluster failed ({type(error).__name__}). See its logs, and run the same command "
        "again."
    )


def _unwrap(remote: Any) -> Timed:
    try:
        build, value = remote.result()
    except BaseException as error:  # a cancelled future raises no ordinary exception
        raise _lost(error) from None
    _check_build(build, "a worker")
    if isinstance(value, PauchokError):
        raise value
    return value  # type: ignore[no-any-return]
