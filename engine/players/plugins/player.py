"""A user's Python player, as the rest of the engine sees it."""

import atexit
import collections
import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pauchok.engine.errors import PlayerError
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts, Words
from pauchok.engine.players.plugins.loading import Code
from pauchok.engine.players.plugins.process import HostFailure, HostProcess
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.players.referee import Results

MOVE_TIMEOUT = 20
_LEAST_LOADING_TIMEOUT = 20.0

_idle_hosts: dict[str, collections.deque[HostProcess]] = collections.defaultdict(collections.deque)


@atexit.register
def close_hosts() -> None:
    for hosts in list(_idle_hosts.values()):
        while hosts:
            hosts.pop().close()


@dataclass(frozen=True)
class PythonPlayer:
    name: str
    code: Code
    options: Mapping[str, Any]
    timeout: float = MOVE_TIMEOUT
    spec: str = ""  # what to type for it
    kind = "python"
    mode = HONEST
    stream = 0

    @property
    def settings(self) -> dict[str, Any]:
        code = self.code
        return {
            "class": code.class_name,
            "options": dict(self.options),
            "source": dict(code.sources),
        }

    def record(self, game: Game) -> PlayerRecord:
        return PlayerRecord(self.name, self.kind, self.mode, self.settings)

    @property
    def _hosts(self) -> collections.deque[HostProcess]:
        text = json.dumps(self.settings, sort_keys=True).encode()
        return _idle_hosts[hashlib.sha256(text + self.code.pickled).hexdigest()]

    def _start(self, stop: Bytes | None = None) -> tuple[HostProcess, Mapping[str, str]]:
        host, timeout = HostProcess(), max(self.timeout, _LEAST_LOADING_TIMEOUT)
        try:
            return host, host.ask("load", (self.code, dict(self.options)), timeout, stop)
        except HostFailure as failure:
            what = str(failure).rstrip(".")
            raise PlayerError(
                f"on loading, player {self.name} {what}{'.' * (what[-1] != '?')}"
            ) from None

    def tried_out(self) -> "PythonPlayer":
        """Load it once, to refuse a broken one early and to learn which files define it."""
        host, sources = self._start()
        player = dataclasses.replace(self, code=dataclasses.replace(self.code, sources=sources))
        player._hosts.append(host)
        return player

    def play(
        self,
        game: Game,
        openings: Bytes,
        seeds: Words,
        names: Callable[[int], str] = str,
        stop: Bytes | None = None,
        moves: Shorts | None = None,
    ) -> Results:
        """`names` says which deal a game of the batch is. `moves` gets the last game's."""
        try:
            host = self._hosts.pop()
        except IndexError:
            host, _ = self._start(stop)
        try:
            results, played = host.ask("play", (game, openings, seeds), self.timeout, stop)
        except HostFailure as failure:
            place = f"{names(failure.game)} of {game.title}, step {failure.step}"
            raise PlayerError(f"on {place}, player {self.name} {failure}.") from None
        self._hosts.append(host)
        if moves is not None:
            moves[-1, : len(played)] = played
        return results  # type: ignore[no-any-return]
