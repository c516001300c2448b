"""Families of games. Each has one set of weights, fitted on one game and used in those near it."""

import functools
import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from pauchok.engine.game.definitions import define
from pauchok.engine.game.rules import ANY_CARDS, UNLIMITED
from pauchok.engine.game.variants import HOUSE_RULES, Game

MAIN_FAMILIES = {
    "spiderette-1": Game.of("spiderette", 1),
    "spiderette-2": Game.of("spiderette", 2),
    "spiderette-4": Game.of("spiderette", 4),
    "spidike": Game.of("spidike", 4),
}
_OTHER_VARIANTS = (
    *("baby-spiderette", "black-widow", "easthaven", "freds-spider", "mrs-mop"),
    *("open-spider", "scorpion", "tarantula", "wasp", "yukon"),
    *("klondike", "klondike-by-threes", "vegas-klondike", "casino-klondike"),
    *("whitehead", "westcliff"),
)


class Traits(NamedTuple):
    """What weights depend on, the weightiest first. Games with equal traits are played alike."""

    has_waste: bool
    unlimited_passes: bool
    one_by_one: bool
    any_cards: bool
    build: str
    draw: int
    passes: int
    empty_column_blocks_stock: bool
    decks: int
    suits: int
    groups: str
    kings_only: bool
    face_down: bool
    deal_on_empty: bool
    layout: tuple[tuple[int, int], ...]
    deal_when_stuck: bool
    cards_return: bool

    def recorded(self) -> tuple[object, ...]:
        """As stored names hold them. Those of the waste are left out where none of them is set."""
        kept = _WASTE_TRAITS if any(getattr(self, name) for name in _WASTE_TRAITS) else ()
        names = (*(name for name in self._fields if name not in _WASTE_TRAITS), *kept)
        return tuple(getattr(self, name) for name in names)


_WASTE_TRAITS = ("has_waste", "unlimited_passes", "draw", "passes", "cards_return")
_COUNTED_TRAITS = ("suits", "draw", "passes")


def _plainest(match: str, suits: int, alike_in_one_suit: str) -> str:
    """With fewer suits, different matches come to the same."""
    if suits == 1 and match != ANY_CARDS:
        return alike_in_one_suit
    return "same-suit" if suits == 2 and match == "same-colour" else match


def traits_of(game: Game) -> Traits:
    rules, variant = game.rules, game.variant
    has_waste = variant.has_waste and variant.stock > 0
    return Traits(
        has_waste=has_waste,
        unlimited_passes=has_waste and rules.passes == UNLIMITED,
        one_by_one=rules.one_by_one,
        any_cards=rules.any_cards,
        build=_plainest(rules.build, game.suits, "any-suit"),
        draw=rules.draw if has_waste else 0,
        passes=rules.passes if has_waste else 0,
        empty_column_blocks_stock=game.empty_column_blocks_stock,
        decks=variant.decks,
        suits=game.suits,
        groups=_plainest(rules.groups, game.suits, "same-suit"),
        kings_only=rules.kings_only,
        face_down=variant.face_down,
        deal_on_empty=rules.deal_on_empty and variant.stock > 0,
        layout=tuple(sorted(zip(variant.heights, variant.face_down_counts, strict=True))),
        deal_when_stuck=rules.deal_when_stuck and variant.stock > 0,
        cards_return=rules.cards_return,
    )


def plainest_game(traits: Traits) -> Game:
    """One game that stands for all with these traits, whatever their names and order of columns."""
    heights, hidden = zip(*traits.layout, strict=True)
    keys = {
        "name": "plainest",
        "decks": traits.decks,
        "columns": heights,
        "face_down": hidden,
        "build": traits.build,
        "groups": traits.groups,
        "empty_column": "kings" if traits.kings_only else "any",
        "leave": "one-by-one" if traits.one_by_one else "whole-runs",
        "deal_on_empty": traits.deal_on_empty,
        "deal_when": "stuck" if traits.deal_when_stuck else "any-time",
        "cards_return": traits.cards_return,
    }
    if traits.has_waste:
        keys |= {"stock": "waste", "draw": traits.draw, "passes": traits.passes or "unlimited"}
    return Game.of(define(keys), traits.suits)


def is_main_game(game: Game) -> bool:
    """In these the built-in players are yardsticks, and keep their games."""
    return traits_of(game) in map(traits_of, MAIN_FAMILIES.values())


def fingerprint(game: Game) -> str:
    """Stands for a game's traits in the file of a player that was fitted to it."""
    traits = traits_of(game)
    written = traits.recorded()
    if not (traits.deal_when_stuck or traits.has_waste or traits.cards_return):
        written = written[:-1]  # as before there was a key `deal_when`
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()[:12]


def _families() -> dict[str, Game]:
    named = MAIN_FAMILIES | {f"spider-{n}": Game.of("spider", n, "deal-on-empty") for n in (2, 4)}
    named |= {name: Game.of(name, 4) for name in _OTHER_VARIANTS}
    for name, game in MAIN_FAMILIES.items():
        named |= {f"{name}-{other.rules_label}": other for other in map(game.switched, HOUSE_RULES)}
    first_names: dict[Traits, str] = {}
    for name, game in named.items():
        first_names.setdefault(traits_of(game), name)
    return {name: named[name] for name in first_names.values()}


# The game that each family's weights are fitted on.
FAMILIES = _families()


def _distance(ours: Traits, theirs: Traits) -> tuple[int, ...]:
    pairs = ((name, getattr(ours, name), getattr(theirs, name)) for name in Traits._fields)
    return tuple(
        abs(one - other) if name in _COUNTED_TRAITS else one != other for name, one, other in pairs
    )


def families_by_nearness(game: Game, families: Iterable[str]) -> list[str]:
    traits = traits_of(game)
    return sorted(families, key=lambda name: _distance(traits, traits_of(FAMILIES[name])))


def nearest_family(game: Game, families: Iterable[str]) -> str:
    return families_by_nearness(game, families)[0]


@functools.cache
def family_of(game: Game) -> str:
    """The family whose game is most like this one."""
    return nearest_family(game, FAMILIES)
