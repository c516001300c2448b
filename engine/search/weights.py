"""Weights fitted to each family of games, shipped as data."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path

from pauchok.engine.game.variants import Game

DATA = Path(__file__).parent.parent / "data"
FORMAT_VERSION = 1

# The game that each family's weights are fitted on.
FAMILIES = {
    "spiderette-1": Game.of("spiderette", 1),
    "spiderette-2": Game.of("spiderette", 2),
    "spiderette-4": Game.of("spiderette", 4),
    "spidike": Game.of("spidike", 4),
    "spider-2": Game.of("spider", 2, "deal-on-empty"),
    "spider-4": Game.of("spider", 4, "deal-on-empty"),
}


# The solver wins too few Spider deals in a short search to be fitted on them.
BORROWED = {("solver", "spider-2"): "spiderette-4", ("solver", "spider-4"): "spiderette-4"}


def family_of(game: Game) -> str:
    if game.variant.one_by_one:
        return "spidike"
    if game.variant.decks == 2:
        return f"spider-{max(game.suits, 2)}"
    return f"spiderette-{game.suits}"


@functools.cache
def shipped_weights(owner: str, family: str) -> dict[str, float]:
    """`owner` is `greedy`, `planner` or `solver`."""
    family = BORROWED.get((owner, family), family)
    return dict(tomllib.loads((DATA / f"{owner}-{family}.toml").read_text("utf-8"))["weights"])


def weights_text(weights: Mapping[str, float], settings: Mapping[str, str] | None = None) -> str:
    """A weights file. `settings` holds further lines' values, already written as TOML."""
    head = {"format_version": FORMAT_VERSION, **(settings or {})}
    lines = [f"{key} = {value}" for key, value in head.items()]
    lines += ["", "[weights]", *(f"{name} = {float(value)}" for name, value in weights.items())]
    return "\n".join(lines) + "\n"
