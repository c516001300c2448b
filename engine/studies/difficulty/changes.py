"""Each game with one key of its definition changed."""

import functools
from collections.abc import Iterator
from enum import Enum
from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import Game, Variant


class Change(Enum):
    """A key and its new value. The new `columns` depend on the game, so a step stands for them."""

    BUILD_ANY_SUIT = ("build", "any-suit")
    BUILD_SAME_SUIT = ("build", "same-suit")
    BUILD_SAME_COLOUR = ("build", "same-colour")
    BUILD_ALTERNATE = ("build", "alternate-colours")
    GROUPS_SAME_SUIT = ("groups", "same-suit")
    GROUPS_SAME_COLOUR = ("groups", "same-colour")
    GROUPS_ALTERNATE = ("groups", "alternate-colours")
    GROUPS_ANY_SUIT = ("groups", "any-suit")
    GROUPS_ANY_CARDS = ("groups", "any-cards")
    KINGS_ONLY = ("empty_column", "kings")
    ANY_CARD_FILLS = ("empty_column", "any")
    DEAL_ON_EMPTY = ("deal_on_empty", True)
    NO_DEAL_ON_EMPTY = ("deal_on_empty", False)
    LEAVE_ONE_BY_ONE = ("leave", "one-by-one")
    LEAVE_AS_RUNS = ("leave", "whole-runs")
    FACE_UP = ("face_down", "none")
    FACE_DOWN = ("face_down", "all-but-top")
    COLUMN_MORE = ("columns", 1)
    COLUMN_FEWER = ("columns", -1)
    ONE_DECK = ("decks", 1)
    TWO_DECKS = ("decks", 2)
    DRAW_ONE = ("draw", 1)
    DRAW_THREE = ("draw", 3)
    ONE_PASS = ("passes", 1)
    THREE_PASSES = ("passes", 3)
    UNLIMITED_PASSES = ("passes", "unlimited")
    CARDS_RETURN = ("cards_return", True)
    NO_CARDS_RETURN = ("cards_return", False)

    @property
    def key(self) -> str:
        return str(self.value[0])


# The changes that `--rule` has a name for.
HOUSE_RULES = {
    Change.DEAL_ON_EMPTY: "deal-on-empty",
    Change.NO_DEAL_ON_EMPTY: "no-deal-on-empty",
    Change.KINGS_ONLY: "kings-only",
    Change.ANY_CARD_FILLS: "no-kings-only",
    Change.GROUPS_ANY_SUIT: "mixed-runs",
    Change.GROUPS_SAME_SUIT: "no-mixed-runs",
}


def _other_columns(variant: Variant, step: int) -> dict[str, Any]:
    """The last column goes, or a copy of it is added. The stock makes up the difference."""

    def stepped(counts: tuple[int, ...]) -> list[int]:
        return [*counts, counts[-1]] if step > 0 else list(counts[:-1])

    keys = {"columns": stepped(variant.heights)}
    if isinstance(variant.keys["face_down"], list):
        keys["face_down"] = stepped(variant.face_down_counts)
    return keys


def _plays_alike(game: Game, change: Change) -> bool:
    """Is the change empty under the game's other rules, or the same as a plainer one?"""
    variant = game.variant
    if change.key == "deal_on_empty":
        return variant.stock == 0
    if change.key == "build":
        return game.suits == 1 or (game.suits == 2 and change is Change.BUILD_SAME_COLOUR)
    if change.key != "groups" or change is Change.GROUPS_ANY_CARDS:
        return False
    if game.suits == 1:
        return variant.groups != "any-cards" or change is not Change.GROUPS_SAME_SUIT
    return game.suits == 2 and change is Change.GROUPS_SAME_COLOUR


def _changed(game: Game) -> Iterator[tuple[Change, Game]]:
    for change in Change:
        if change is Change.CARDS_RETURN and not game.variant.has_waste:
            continue  # nobody plays the Spider games so
        key, value = change.value
        keys = _other_columns(game.variant, value) if key == "columns" else {key: value}
        try:
            other = game.with_keys(keys)
        except InputError:
            continue  # such as more columns than the deck can fill
        if other != game and not _plays_alike(game, change):
            yield change, other


@functools.cache
def changed_games(game: Game) -> dict[Change, Game]:
    return dict(_changed(game))


def switched_games(game: Game) -> dict[Change, Game]:
    """Those of the changes that are house rules."""
    return {each: other for each, other in changed_games(game).items() if each in HOUSE_RULES}
