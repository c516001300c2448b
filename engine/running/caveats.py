"""What must be said beside win rates: a player is not fitted, or nobody won a deal."""

import collections
import logging
from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.terms import UNKNOWN, UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.running.tasks import AnyRequest, Play, Request, Solve
from pauchok.engine.storage.tables import GAMES

_MOST_NAMED = 3
_FEWEST_LOST = 10  # to lose fewer deals than this is no surprise
_STAGES = (5, 20)  # the deals to solve: the first few, and the rest unless one was winnable
_SOLVER_BUDGET = 100_000

Verdicts = collections.Counter[str]
Solving = Callable[[AnyRequest], pa.Table]


def _some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMED
    return "; ".join(distinct[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def _unfitted_note(plays: Sequence[Play]) -> str:
    players = _some_of(play.player.name for play in plays)
    games = _some_of(play.game.title for play in plays)
    were = "was" if len({play.player.name for play in plays}) == 1 else "were"
    command = "tips --count 5" if plays[0].player.kind == "tips" else "tune planner"
    return (
        f"Note: {players} {were} not fitted to {games}. A fitted player may win more: "
        f"pauchok {command} {plays[0].game.flags}"
    )


def _verdicts(solve: Solving, game: Game, deals: Deals) -> Verdicts:
    found = Verdicts()
    for end in _STAGES:
        if not found[WINNABLE] and len(stage := deals[found.total() : end]):
            found.update(solve(Request(Solve(game, _SOLVER_BUDGET), stage))["verdict"].to_pylist())
    return found


def _unwon_note(game: Game, verdicts: Verdicts) -> str:
    if verdicts[WINNABLE]:
        meaning = "So the game can be won."
    elif verdicts[UNWINNABLE] > verdicts[UNKNOWN]:
        meaning = "So the game is seldom or never winnable: check its rules, or the deals."
    else:
        meaning = "It found no win either, so the rules may allow none. `solve` searches longer."
    return (
        f"Note: no deal of {game.title} was won. The solver, which knows every card, tried the "
        f"first {verdicts.total()}: {verdicts[WINNABLE]} winnable, {verdicts[UNWINNABLE]} proved "
        f"unwinnable and {verdicts[UNKNOWN]} unknown. {meaning}"
    )


class Caveats:
    """It watches the plays whose win rates a user will see."""

    def __init__(self) -> None:
        self._plays: list[Play] = []
        self._unwon: dict[Game, Deals] = {}

    def watch(self, requests: Iterable[AnyRequest]) -> None:
        for task, deals in requests:
            if isinstance(task, Play):
                self._plays.append(task)
                self._unwon.setdefault(task.game, deals)

    def see(self, request: AnyRequest, rows: pa.Table) -> None:
        if request.task.kind == GAMES and rows["won"].to_numpy().any():
            self._unwon.pop(request.task.series.game, None)

    def say(self, solve: Solving) -> None:
        note, plays = logging.getLogger("pauchok").warning, self._plays
        for game, deals in self._unwon.items():
            if len(deals) >= _FEWEST_LOST:
                verdicts = _verdicts(solve, game, deals)
                note(_unwon_note(game, verdicts))
                if not verdicts[WINNABLE]:
                    plays = [play for play in plays if play.game != game]  # fitting will not help
        unfitted = [
            play
            for play in plays
            if isinstance(play.player, CompiledPlayer) and play.player.is_unfitted_to(play.game)
        ]
        if unfitted:
            note(_unfitted_note(unfitted))
