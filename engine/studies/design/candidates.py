"""The different games that a sweep spans, each as a game of its own with a file."""

import hashlib
import itertools
import json
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.game.catalogue import FORMAT_VERSION, read_variant
from pauchok.engine.game.changes import read_labels
from pauchok.engine.game.definitions import LONGEST_NAME, Variant, define, parse_suits
from pauchok.engine.game.variants import MAIN_VARIANTS, VARIANTS, Game, GameChoice, split_names
from pauchok.engine.running.sweeps import Sweep, game_choices
from pauchok.engine.search.families import traits_of
from pauchok.engine.writing import write_text

_DIGEST_LENGTH = 8
_LONGEST_STEM = LONGEST_NAME - _DIGEST_LENGTH - 1


class Combination(NamedTuple):
    """One value of each swept key. It may not make a game."""

    variant: Variant
    suits: int
    labels: tuple[str, ...]

    def fault(self) -> str | None:
        try:
            Game.of(*self)
        except InputError as error:
            return str(error)
        return None

    def conflict(self) -> "Combination":
        """An impossible one, without the changes that have no part in its fault."""
        kept, fault = self, self.fault()
        for label in self.labels:
            fewer = kept._replace(labels=tuple(each for each in kept.labels if each != label))
            if fewer.fault() == fault:
                kept = fewer
        return kept


class Candidate(NamedTuple):
    swept: Game  # as changes to the game that the sweep starts from
    game: Game  # the same, as its file defines it

    @classmethod
    def of(cls, swept: Game) -> "Candidate":
        """Its name comes from its rules, so no other search in the folder gives it to others."""
        keys = {**swept.variant.keys, "suits": [swept.suits]}
        digest = hashlib.sha256(json.dumps(keys).encode()).hexdigest()[:_DIGEST_LENGTH]
        variant = define({"name": f"{swept.variant.name[:_LONGEST_STEM]}-{digest}", **keys})
        return cls(swept, Game.of(variant, swept.suits))

    def _is_defined_by(self, path: Path) -> bool:
        try:
            return GameChoice(read_variant(path)).games() == [self.game]
        except InputError:
            return False

    def _text(self) -> str:
        """JSON writes these values as TOML does, and keeps a list on one line."""
        keys = {"format_version": FORMAT_VERSION, **self.game.variant.all_keys}
        return "".join(
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items()
        )

    def save(self, folder: Path) -> Path:
        """No file is ever written over: beside one that was edited comes `NAME-2.toml`."""
        name, copies = self.game.variant.name, itertools.count(2)
        path = folder / f"{name}.toml"
        while path.exists() and not self._is_defined_by(path):
            path = folder / f"{name}-{next(copies)}.toml"
        if not path.exists():
            write_text(path, self._text())
        return path


def _combinations(games: GameChoice, sweep: Sweep) -> Iterator[Combination]:
    """A value that is wrong by itself is a slip, and is refused."""
    for choice in game_choices(games, sweep):
        labels = tuple(split_names(choice.rules))
        for variant in choice.named_variants() or [VARIANTS[name] for name in MAIN_VARIANTS]:
            for label in labels:
                read_labels(variant, [label])
            for suits in split_names(choice.suits) or variant.usual_suits:
                yield Combination(variant, parse_suits(suits), labels)


def _essence(game: Game) -> Hashable:
    """Equal for games that play alike. The order of the columns matters only to a short deal."""
    variant = game.variant
    if variant.has_waste and variant.stock:
        dealing: Hashable = min(variant.draw, variant.stock), variant.passes
    else:
        columns = list(zip(variant.heights, variant.face_down_counts, strict=True))
        dealing = tuple(sorted(columns[: variant.stock % variant.columns]))
    return traits_of(game), variant.cards_return, dealing


@dataclass
class GameSpace:
    candidates: list[Candidate] = field(default_factory=list)
    impossible: list[Combination] = field(default_factory=list)
    repeated: int = 0  # combinations that come to the same game as an earlier one

    @classmethod
    def of(cls, games: GameChoice, sweep: Sweep) -> "GameSpace":
        space, seen = cls(), set[Hashable]()
        for combination in _combinations(games, sweep):
            if combination.fault():
                space.impossible.append(combination)
            elif _essence(game := Game.of(*combination)) in seen:
                space.repeated += 1
            else:
                seen.add(_essence(game))
                space.candidates.append(Candidate.of(game))
        if not space.candidates:
            raise InputError(
                f"no combination makes a game. In the first, {space.impossible[0].fault()}"
            )
        return space

    @property
    def combinations(self) -> int:
        return len(self.candidates) + len(self.impossible) + self.repeated
