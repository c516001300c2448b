"""Fitting a run's players to its new games before it starts, on several cores."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.running.tasks import Play


def fit_players(tasks: Iterable[object], cores: int) -> None:
    """A record holds its player's weights, so making it is what fits them."""
    plays = [task for task in tasks if isinstance(task, Play)]
    built_in = [play for play in plays if isinstance(play.player, CompiledPlayer)]
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(lambda play: play.player.record(play.game), built_in))
