"""A user's Python player, as the rest of the engine sees it."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pauchok.engine.environment.traces import Traces
from pauchok.engine.errors import PlayerError
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts, Words
from pauchok.engine.players.records import PlayerRecord, Swept
from pauchok.engine.players.referee import Results
from pauchok.engine.plugins.classes.loading import GAMES_IN_FLIGHT, Code
from pauchok.engine.plugins.classes.pool import (
    HostFailure,
    HostProcess,
    Loaded,
    put_idle,
    take_idle,
)
from pauchok.engine.plugins.digests import recorded_options, text_digests

MOVE_TIMEOUT = 20
_LEAST_LOADING_TIMEOUT = 20.0


@dataclass(frozen=True)
class PythonPlayer:
    name: str
    code: Code
    options: Mapping[str, Any]
    timeout: float = MOVE_TIMEOUT
    spec: str = ""  # what to type for it
    swept: Swept | None = None
    kind = "python"
    mode = HONEST
    stream = 0

    @property
    def settings(self) -> dict[str, Any]:
        code = self.code
        return {
            "class": code.class_name,
            "options": recorded_options(self.options),
            "source": text_digests(code.sources),
            "uses": dict(code.uses or {}),
        }

    def record(self, game: Game) -> PlayerRecord:
        return PlayerRecord(self.name, self.kind, self.mode, self.settings)

    def _loaded(self, stop: Bytes | None = None) -> Loaded:
        idle = take_idle(self.code)
        if idle and repr(idle.options) == repr(self.options):  # 1 and 1.0 are different options
            return idle
        host = idle.host if idle else HostProcess()
        timeout = max(self.timeout, _LEAST_LOADING_TIMEOUT)
        try:
            code = host.ask("load", (self.code, dict(self.options)), timeout, stop)
        except HostFailure as failure:
            what = str(failure).rstrip(".")
            raise PlayerError(
                f"on loading, player {self.name} {what}{'.' * (what[-1] != '?')}"
            ) from None
        return Loaded(host, code, self.options)

    def tried_out(self) -> "PythonPlayer":
        """Load it once, to refuse a broken one early and to learn all that defines it."""
        loaded = self._loaded()
        put_idle(loaded)
        return dataclasses.replace(self, code=loaded.code)

    @property
    def games_in_flight(self) -> int:
        """How many games it is best given at once."""
        return GAMES_IN_FLIGHT if self.code.batched else 1

    def traces(
        self,
        game: Game,
        openings: Bytes,
        seeds: Words,
        names: Callable[[int], str],
        stop: Bytes | None,
        scored: bool = True,
    ) -> Traces:
        """`names` says which deal a game of the batch is."""
        loaded, request = self._loaded(stop), (game, openings, seeds, scored)
        try:
            traces: Traces = loaded.host.ask("play", request, self.timeout, stop)
        except HostFailure as failure:
            place = f"{names(failure.game)} of {game.title}, step {failure.step}"
            raise PlayerError(f"on {place}, player {self.name} {failure}.") from None
        put_idle(loaded)
        return traces

    def play(
        self,
        game: Game,
        openings: Bytes,
        seeds: Words,
        names: Callable[[int], str] = str,
        stop: Bytes | None = None,
        moves: Shorts | None = None,
    ) -> Results:
        """`moves` has a row for each game, or one that all overwrite."""
        traces = self.traces(game, openings, seeds, names, stop, scored=False)
        if moves is not None:
            for index, played in enumerate(traces.moves):
                moves[index % len(moves), : len(played)] = played
        return traces.results
