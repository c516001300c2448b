"""A laboratory for the one-deck Spider patiences Spiderette and Spidike.

These names are the whole public interface. Each is loaded when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pauchok.engine import __version__

if TYPE_CHECKING:
    from pauchok.engine.api import compare, grade, load, review, run, solve, tune
    from pauchok.engine.errors import IllegalMoveError, InputError, PauchokError, PlayerError
    from pauchok.engine.game.notation import Move
    from pauchok.engine.game.position import Card, Position
    from pauchok.engine.one_game import hint, play
    from pauchok.engine.players.features.definitions import feature
    from pauchok.engine.players.plugins.interface import Player, View
    from pauchok.engine.running.frames import summary
    from pauchok.reporting import report
    from pauchok.reports.plots.pairs import plot_differences, plot_head_to_head
    from pauchok.reports.plots.rates import plot
    from pauchok.reports.shuffler import shuffler

__all__ = [
    "Card",
    "IllegalMoveError",
    "InputError",
    "Move",
    "PauchokError",
    "Player",
    "PlayerError",
    "Position",
    "View",
    "__version__",
    "compare",
    "feature",
    "grade",
    "hint",
    "load",
    "play",
    "plot",
    "plot_differences",
    "plot_head_to_head",
    "report",
    "review",
    "run",
    "shuffler",
    "solve",
    "summary",
    "tune",
]

_HOMES = {
    "engine.errors": ("IllegalMoveError", "InputError", "PauchokError", "PlayerError"),
    "engine.api": ("compare", "grade", "load", "review", "run", "solve", "tune"),
    "engine.one_game": ("hint", "play"),
    "engine.players.features.definitions": ("feature",),
    "engine.game.notation": ("Move",),
    "engine.game.position": ("Card", "Position"),
    "engine.players.plugins.interface": ("Player", "View"),
    "engine.running.frames": ("summary",),
    "reporting": ("report",),
    "reports.plots.pairs": ("plot_differences", "plot_head_to_head"),
    "reports.plots.rates": ("plot",),
    "reports.shuffler": ("shuffler",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"pauchok.{home}"), name)
    raise AttributeError(f"module 'pauchok' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
