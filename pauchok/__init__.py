"""A laboratory for the one-deck Spider patiences Spiderette and Spidike.

These names are the whole public interface. Each is loaded when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pauchok.engine import __version__

if TYPE_CHECKING:
    from pauchok.advice import tips
    from pauchok.designing import design
    from pauchok.engine.api.imitating import imitate
    from pauchok.engine.api.one_game import hint, play
    from pauchok.engine.api.reviews import review
    from pauchok.engine.api.runs import compare, load, run, solve
    from pauchok.engine.api.tuning import tune
    from pauchok.engine.errors import IllegalMoveError, InputError, PauchokError, PlayerError
    from pauchok.engine.game.notation import Move
    from pauchok.engine.game.position import Card, Position, View
    from pauchok.engine.plugins.classes.interface import Player
    from pauchok.engine.plugins.features.definitions import feature
    from pauchok.engine.running.frames import summary
    from pauchok.reporting import report
    from pauchok.reports.plots.pairs import plot_differences, plot_head_to_head
    from pauchok.reports.plots.rates import plot
    from pauchok.reports.shuffler import shuffler
    from pauchok.sites import grade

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
    "design",
    "feature",
    "grade",
    "hint",
    "imitate",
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
    "tips",
    "tune",
]

_HOMES = {
    "engine.errors": ("IllegalMoveError", "InputError", "PauchokError", "PlayerError"),
    "engine.api.runs": ("compare", "load", "run", "solve"),
    "designing": ("design",),
    "sites": ("grade",),
    "engine.api.reviews": ("review",),
    "engine.api.imitating": ("imitate",),
    "engine.api.tuning": ("tune",),
    "engine.api.one_game": ("hint", "play"),
    "engine.plugins.features.definitions": ("feature",),
    "engine.game.notation": ("Move",),
    "engine.game.position": ("Card", "Position", "View"),
    "engine.plugins.classes.interface": ("Player",),
    "engine.running.frames": ("summary",),
    "advice": ("tips",),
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
