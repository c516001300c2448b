"""The host processes that wait between chunks. There are never more than were busy at once."""

import atexit
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from pauchok.engine.plugins.classes.loading import Code
from pauchok.engine.plugins.classes.process import HostProcess


class Loaded(NamedTuple):
    """A host, and the player that it has taken up."""

    host: HostProcess
    code: Code
    options: Mapping[str, Any]


_idle: list[Loaded] = []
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
