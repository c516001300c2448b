"""The note that a figure comes from a player that was not fitted to its game."""

from collections.abc import Iterable, Sequence

from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.running.tasks import AnyRequest, Play

_MOST_NAMED = 3


def unfitted_plays(requests: Iterable[AnyRequest]) -> list[Play]:
    plays = [task for task, _ in requests if isinstance(task, Play)]
    return [
        play
        for play in plays
        if isinstance(play.player, CompiledPlayer) and play.player.is_unfitted_to(play.game)
    ]


def _some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMED
    return "; ".join(distinct[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def unfitted_note(plays: Sequence[Play]) -> str:
    players = _some_of(play.player.name for play in plays)
    games = _some_of(play.game.title for play in plays)
    were = "was" if len({play.player.name for play in plays}) == 1 else "were"
    return (
        f"Note: {players} {were} not fitted to {games}. A fitted player may win more: "
        f"pauchok tune planner {plays[0].game.flags}"
    )
