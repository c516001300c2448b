"""The shipped weights of `greedy`, `planner` and the solver: a file for each family of games."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path

import tomli_w

from pauchok.engine.game.variants import Game
from pauchok.engine.search.families import FAMILIES, family_of, nearest_family, traits_of

DATA = Path(__file__).parent.parent / "data"
FORMAT_VERSION = 1

# The solver wins too few Spider deals in a short search to be fitted on them.
BORROWED = {("solver", "spider-2"): "spiderette-4", ("solver", "spider-4"): "spiderette-4"}


def weights_path(owner: str, family: str, data: Path = DATA) -> Path:
    """`owner` is `greedy`, `planner` or `solver`."""
    return data / owner / f"{BORROWED.get((owner, family), family)}.toml"


def has_fitted_weights(owner: str, game: Game) -> bool:
    """Were the shipped weights that play this game fitted on it, under these very rules?"""
    family = family_of(game)
    own = (owner, family) not in BORROWED and weights_path(owner, family).exists()
    return own and traits_of(game) == traits_of(FAMILIES[family])


def read_weights(path: Path) -> dict[str, float]:
    return dict(tomllib.loads(path.read_text("utf-8"))["weights"])


@functools.cache
def shipped_weights(owner: str, family: str) -> dict[str, float]:
    """A family's own weights, or else those of the nearest family that has some."""
    fitted = [name for name in FAMILIES if weights_path(owner, name).exists()]
    return read_weights(weights_path(owner, nearest_family(FAMILIES[family], fitted)))


def weights_text(weights: Mapping[str, float], settings: Mapping[str, object] | None = None) -> str:
    table = {name: float(value) for name, value in weights.items()}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **(settings or {}), "weights": table})
