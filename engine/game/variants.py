"""A game is a variant at a suit count, perhaps with some keys changed."""

import functools
import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.game.cards import MATCHES
from pauchok.engine.game.catalogue import (
    MAIN_VARIANTS,
    VARIANTS,
    VariantName,
    find_variant,
    is_called,
    is_game_file,
)
from pauchok.engine.game.changes import (
    HOUSE_RULES,
    STANDARD,
    changed,
    labels_of,
    read_labels,
    real_changes,
)
from pauchok.engine.game.definitions import (
    SUIT_COUNTS,
    Keys,
    Variant,
    define,
    parse_suits,
)
from pauchok.engine.game.rules import ANY_CARDS, Rules

__all__ = [
    "HOUSE_RULES",
    "MAIN_VARIANTS",
    "STANDARD",
    "SUIT_COUNTS",
    "VARIANTS",
    "Game",
    "GameChoice",
    "GameId",
    "Variant",
    "find_variant",
    "parse_suits",
    "split_names",
    "split_variants",
]


class GameId(NamedTuple):
    """The columns that name a game in every table of results."""

    variant: str
    suits: int
    rules: str


@dataclass(frozen=True)
class Game:
    """Two games are equal if they have one id and are dealt and played alike."""

    variant: Variant  # as it is played, with the changes made
    suits: int
    labels: tuple[str, ...]  # one for each change
    changes: Keys = field(compare=False, repr=False)
    unchanged: Variant = field(compare=False, repr=False)

    @classmethod
    def _changing(cls, unchanged: Variant, suits: object, changes: Keys) -> "Game":
        changes = real_changes(unchanged, changes)
        variant, count = changed(unchanged, changes), parse_suits(suits)
        variant.check_suits(count)
        return cls(variant, count, labels_of(unchanged, changes), changes, unchanged)

    @classmethod
    def of(cls, variant: VariantName, suits: object, rules: str | Iterable[str] = ()) -> "Game":
        """Check a user's names. `rules` may be a stored label such as `no-kings-only`."""
        found = find_variant(variant)
        return cls._changing(found, suits, read_labels(found, split_names(rules)))

    def with_keys(self, keys: Keys) -> "Game":
        """This game with keys changed, as in `with_keys({"build": "same-suit"})`."""
        return self._changing(self.unchanged, self.suits, {**self.changes, **keys})

    def with_suits(self, suits: object) -> "Game":
        return self._changing(self.unchanged, suits, self.changes)

    def switched(self, rule: str) -> "Game":
        """This game with one house rule the other way."""
        label = f"no-{rule}" if rule in self.house_rules else rule
        return self.with_keys(read_labels(self.unchanged, [label]))

    @property
    def standard(self) -> "Game":
        """This game under its own rules."""
        return self._changing(self.unchanged, self.suits, {})

    @property
    def house_rules(self) -> frozenset[str]:
        """Those that are on, whether by the variant's own keys or by a change."""
        return frozenset(self.variant.house_rules)

    @property
    def empty_column_blocks_stock(self) -> bool:
        """Does a deal need full columns, while only a king can fill one?"""
        return self.rules.kings_only and not self.rules.deal_on_empty and self.variant.stock > 0

    @functools.cached_property
    def rules(self) -> Rules:
        variant = self.variant
        any_cards = variant.groups == ANY_CARDS
        return Rules(
            columns=variant.columns,
            cards=variant.cards,
            suits=self.suits,
            one_by_one=variant.one_by_one,
            deal_on_empty=variant.deal_on_empty,
            kings_only="kings-only" in self.house_rules,
            mixed_runs="mixed-runs" in self.house_rules,
            any_cards=any_cards,
            build_match=MATCHES[variant.build],
            group_match=MATCHES[variant.build if any_cards else variant.groups],
            deal_when_stuck=variant.deal_when == "stuck",
            draw=variant.draw if variant.has_waste else 0,
            passes=variant.passes,
            cards_return=variant.cards_return,
        )

    @property
    def rules_label(self) -> str:
        return ",".join(self.labels) or STANDARD

    @property
    def id(self) -> GameId:
        return GameId(self.variant.name, self.suits, self.rules_label)

    @property
    def identity(self) -> dict[str, Any]:
        return self.id._asdict()

    def to_record(self) -> dict[str, Any]:
        """The whole definition, as JSON holds it. `from_record` gives an equal game back."""
        record = {"variant": self.unchanged.all_keys, "suits": self.suits}
        file = {"file": self.unchanged.file} if self.unchanged.file else {}
        return record | {"changes": dict(self.changes)} | file

    @classmethod
    def from_record(cls, record: object) -> "Game":
        parts = record if isinstance(record, Mapping) else {}
        keys, changes = parts.get("variant"), parts.get("changes")
        if not isinstance(keys, Mapping) or not isinstance(changes, Mapping):
            raise InputError("a game's record needs the tables variant and changes.")
        variant = define(keys, file=str(parts.get("file", "")))
        if VARIANTS.get(variant.name) == variant:
            variant = VARIANTS[variant.name]
        return cls._changing(variant, parts.get("suits"), changes)

    @property
    def title(self) -> str:
        title = f"{self.variant.title}, {self.suits} suit{'s' * (self.suits > 1)}"
        return f"{title} ({self.rules_label})" if self.labels else title

    @property
    def flags(self) -> str:
        """The command-line flags that choose this game."""
        variant = shlex.quote(self.variant.file or self.variant.name)
        flags = f"--variant {variant} --suits {self.suits}"
        return f"{flags} --rule {self.rules_label}" if self.labels else flags


def split_names(values: object) -> list[str]:
    """Flatten one value or several, each perhaps comma-separated."""
    if values is None:
        return []
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [part.strip() for part in str(values).split(",") if part.strip()]
    return [name for value in values for name in split_names(value)]


def split_variants(values: object) -> list[VariantName]:
    """As `split_names`, but a variant, and a file whose path has a comma, stay whole."""
    if isinstance(values, Variant | Path):
        return [values]
    if isinstance(values, str) and is_game_file(values) and os.path.isfile(values):  # noqa: PTH113
        return [values]
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [*split_names(values)]
    return [name for value in values for name in split_variants(value)]


def _is_named(variant: Variant, name: VariantName) -> bool:
    """By name alone, a stored game is found without its file."""
    if isinstance(name, Variant) or is_game_file(name):
        return find_variant(name) == variant
    return is_called(variant, name)


class GameChoice(NamedTuple):
    """Names as a user gave them: one, several or none of each."""

    variants: object = None
    suits: object = None
    rules: object = None

    def named_variants(self) -> list[Variant]:
        return list(map(find_variant, split_variants(self.variants)))

    def _games_of(self, variant: Variant) -> list[Game]:
        labels = split_names(self.rules)
        usual = changed(variant, read_labels(variant, labels)).usual_suits
        return [Game.of(variant, count, labels) for count in split_names(self.suits) or usual]

    def games(self) -> list[Game]:
        """Every variant at every suit count, with the usual ones where none are named."""
        variants = self.named_variants() or [VARIANTS[name] for name in MAIN_VARIANTS]
        games = list(dict.fromkeys(game for each in variants for game in self._games_of(each)))
        by_id: dict[GameId, Game] = {}
        for game in games:
            if by_id.setdefault(game.id, game) != game:
                raise InputError(f"two different games are called {game.id.variant}. Rename one.")
        return games

    def allows(self, game: Game) -> bool:
        """As a filter, where what is not named may be anything."""
        names, counts = split_variants(self.variants), split_names(self.suits)
        if names and not any(_is_named(game.unchanged, name) for name in names):
            return False
        if counts and game.suits not in map(parse_suits, counts):
            return False
        if not self.rules:
            return True
        changes = read_labels(game.unchanged, split_names(self.rules))
        return changed(game.unchanged, changes) == game.variant

    def for_one_game(self) -> "GameChoice":
        """With the defaults of a command about one game: Spiderette, and two suits if usual."""
        variants = list(dict.fromkeys(self.named_variants())) or [VARIANTS["spiderette"]]
        usual = variants[0].usual_suits
        if self.suits or len(variants) > 1:
            return self._replace(variants=variants)
        return self._replace(variants=variants, suits=2 if 2 in usual else usual[-1])

    def one_game(self) -> Game:
        first, *others = self.for_one_game().games()
        if others:
            raise InputError("this is about one game. Give one --variant and one --suits.")
        return first
