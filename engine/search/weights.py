"""The shipped weights. Each set is fitted on one game, and plays the family of games nearest it."""

import functools
import hashlib
import json
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.game.rules import ANY_CARDS
from pauchok.engine.game.variants import FIRST_VARIANTS, HOUSE_RULES, VARIANTS, Game

DATA = Path(__file__).parent.parent / "data"
FORMAT_VERSION = 1

_MAIN_FAMILIES = {
    "spiderette-1": Game.of("spiderette", 1),
    "spiderette-2": Game.of("spiderette", 2),
    "spiderette-4": Game.of("spiderette", 4),
    "spidike": Game.of("spidike", 4),
}
# The solver wins too few Spider deals in a short search to be fitted on them.
BORROWED = {("solver", "spider-2"): "spiderette-4", ("solver", "spider-4"): "spiderette-4"}


class Traits(NamedTuple):
    """What weights depend on, the weightiest first. Games with equal traits are played alike."""

    one_by_one: bool
    any_cards: bool
    build: str
    empty_column_blocks_stock: bool
    decks: int
    suits: int
    groups: str
    kings_only: bool
    face_down: bool
    deal_on_empty: bool
    layout: tuple[tuple[int, int], ...]


def _plainest(match: str, suits: int, alike_in_one_suit: str) -> str:
    """With fewer suits, different matches come to the same."""
    if suits == 1 and match != ANY_CARDS:
        return alike_in_one_suit
    return "same-suit" if suits == 2 and match == "same-colour" else match


def traits_of(game: Game) -> Traits:
    rules, variant = game.rules, game.variant
    return Traits(
        one_by_one=rules.one_by_one,
        any_cards=rules.any_cards,
        build=_plainest(rules.build, game.suits, "any-suit"),
        empty_column_blocks_stock=game.empty_column_blocks_stock,
        decks=variant.decks,
        suits=game.suits,
        groups=_plainest(rules.groups, game.suits, "same-suit"),
        kings_only=rules.kings_only,
        face_down=variant.face_down,
        deal_on_empty=rules.deal_on_empty and variant.stock > 0,
        layout=tuple(sorted(zip(variant.heights, variant.face_down_counts, strict=True))),
    )


def fingerprint(game: Game) -> str:
    """Stands for a game's traits in the file of a player that was fitted to it."""
    return hashlib.sha256(json.dumps(traits_of(game)).encode()).hexdigest()[:12]


def _families() -> dict[str, Game]:
    named = _MAIN_FAMILIES | {f"spider-{n}": Game.of("spider", n, "deal-on-empty") for n in (2, 4)}
    named |= {name: Game.of(name, 4) for name in VARIANTS if name not in FIRST_VARIANTS}
    for name, game in _MAIN_FAMILIES.items():
        named |= {f"{name}-{other.rules_label}": other for other in map(game.switched, HOUSE_RULES)}
    first_names: dict[Traits, str] = {}
    for name, game in named.items():
        first_names.setdefault(traits_of(game), name)
    return {name: named[name] for name in first_names.values()}


# The game that each family's weights are fitted on.
FAMILIES = _families()


def _distance(ours: Traits, theirs: Traits) -> tuple[int, ...]:
    gaps = [int(one != other) for one, other in zip(ours, theirs, strict=True)]
    gaps[Traits._fields.index("suits")] = abs(ours.suits - theirs.suits)
    return tuple(gaps)


def nearest_family(game: Game, families: Iterable[str]) -> str:
    traits = traits_of(game)
    return min(families, key=lambda name: _distance(traits, traits_of(FAMILIES[name])))


@functools.cache
def family_of(game: Game) -> str:
    """The family whose game is most like this one."""
    return nearest_family(game, FAMILIES)


def weights_path(owner: str, family: str) -> Path:
    """`owner` is `greedy`, `planner` or `solver`."""
    return DATA / f"{owner}-{BORROWED.get((owner, family), family)}.toml"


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


def weights_text(weights: Mapping[str, float], settings: Mapping[str, str] | None = None) -> str:
    """A weights file. `settings` holds further lines' values, already written as TOML."""
    head = {"format_version": FORMAT_VERSION, **(settings or {})}
    lines = [f"{key} = {value}" for key, value in head.items()]
    lines += ["", "[weights]", *(f"{name} = {float(value)}" for name, value in weights.items())]
    return "\n".join(lines) + "\n"
