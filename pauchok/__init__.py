"""A laboratory for the one-deck Spider patiences Spiderette and Spidike.

These names are the whole public interface. Each is loaded when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pauchok.engine import __version__

if TYPE_CHECKING:
    from pauchok.api.advice import tips
    from pauchok.api.designing import design
    from pauchok.api.imitating import imitate
    from pauchok.api.one_game import hint, play
    from pauchok.api.papers import comparison_table, power, rates_table, verify
    from pauchok.api.recording import record
    from pauchok.api.reporting import report
    from pauchok.api.reviews import review
    from pauchok.api.runs import compare, load, run, solve
    from pauchok.api.sites import grade
    from pauchok.api.tuning import tune
    from pauchok.engine.errors import IllegalMoveError, InputError, PauchokError, PlayerError
    from pauchok.engine.game.notation import Move
    from pauchok.engine.game.position import Card, Position, View
    from pauchok.engine.plugins.classes.loading import Player
    from pauchok.engine.plugins.features.definitions import feature
    from pauchok.engine.running.frames import summary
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
    "comparison_table",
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
    "power",
    "rates_table",
    "record",
    "report",
    "review",
    "run",
    "shuffler",
    "solve",
    "summary",
    "tips",
    "tune",
    "verify",
]

_HOMES = {
    "engine.errors": ("IllegalMoveError", "InputError", "PauchokError", "PlayerError"),
    "api.runs": ("compare", "load", "run", "solve"),
    "api.papers": ("comparison_table", "power", "rates_table", "verify"),
    "api.designing": ("design",),
    "api.sites": ("grade",),
    "api.reviews": ("review",),
    "api.imitating": ("imitate",),
    "api.tuning": ("tune",),
    "api.one_game": ("hint", "play"),
    "engine.plugins.features.definitions": ("feature",),
    "engine.game.notation": ("Move",),
    "engine.game.position": ("Card", "Position", "View"),
    "engine.plugins.classes.loading": ("Player",),
    "engine.running.frames": ("summary",),
    "api.advice": ("tips",),
    "api.recording": ("record",),
    "api.reporting": ("report",),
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
