"""What a manifest lists: series, lists of deals, and the designs of comparisons."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.deals import Origin
from pauchok.engine.game.variants import Game, GameId
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage.tables import Series

ID_LENGTH = 12

DealNumber = Annotated[int, msgspec.Meta(ge=1, le=2**63 - 1)]
Span = tuple[DealNumber, DealNumber]  # the first deal and the last


def digest_id(definition: Any) -> str:
    return hashlib.sha256(json.dumps(definition).encode()).hexdigest()[:ID_LENGTH]


def ranges_of(spans: list[Span]) -> tuple[range, ...]:
    return tuple(range(first, last + 1) for first, last in spans)


class WrittenEntry(msgspec.Struct):
    """An `Entry` as the manifest's file holds it."""

    id: str
    table: Annotated[str, msgspec.Meta(pattern=r"\A\w+\Z")]  # it names a folder
    game: dict[str, Any]
    player: PlayerRecord | None
    seed: int | None
    ranges: list[Span]
    asked: int
    former_ids: tuple[str, ...]
    lists: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entry:
    """One series, and the deals that were asked of it."""

    id: str  # names its files; a player's name may be any text, so that will not do
    series: Series
    ranges: tuple[range, ...] = ()  # of the deal numbers asked for
    asked: int = 0  # deals in all, with those from lists
    former_ids: tuple[str, ...] = ()  # which its files may still have
    lists: tuple[str, ...] = ()  # the names of the `DealList`s asked for

    @classmethod
    def of(cls, series: Series) -> "Entry":
        """The id follows from the definition, so copies of one run share it and no others do."""
        game = series.game.identity | dict(series.game.variant.keys)  # without its file and title
        player = msgspec.to_builtins(series.player)
        definition = {"table": series.table, "game": game, "player": player, "seed": series.seed}
        return cls(digest_id(definition), series)

    @classmethod
    def read(cls, written: WrittenEntry) -> "Entry":
        series = Series(written.table, Game.from_record(written.game), written.player, written.seed)
        ranges = ranges_of(written.ranges)
        return cls(written.id, series, ranges, written.asked, written.former_ids, written.lists)

    def written(self) -> WrittenEntry:
        game = self.series.game.to_record()
        game.pop("file", None)  # a folder is published, and a path tells of its user's machine
        return WrittenEntry(
            id=self.id,
            table=self.series.table,
            game=game,
            player=self.series.player,
            seed=self.series.seed,
            ranges=[(numbers[0], numbers[-1]) for numbers in self.ranges],
            asked=self.asked,
            former_ids=self.former_ids,
            lists=self.lists,
        )

    def redefined(self, series: Series) -> "Entry":
        """The same rows as another series."""
        former_ids = (*self.former_ids, self.id)
        return replace(self, id=Entry.of(series).id, series=series, former_ids=former_ids)

    def with_range(self, numbers: range) -> "Entry":
        merged: list[range] = []
        for each in sorted([*self.ranges, numbers], key=lambda each: each.start):
            if merged and each.start <= merged[-1].stop:
                merged[-1] = range(merged[-1].start, max(merged[-1].stop, each.stop))
            else:
                merged.append(each)
        return replace(self, ranges=tuple(merged))

    def ranges_hold(self, numbers: Longs) -> NDArray[np.bool_]:
        held = np.zeros(len(numbers), bool)
        for each in self.ranges:
            held |= (each[0] <= numbers) & (numbers <= each[-1])
        return held


class DealList(msgspec.Struct, frozen=True):
    """The deals of one game that were asked for from one file, log or Python list."""

    game: GameId
    name: str  # its population's
    origin: Origin
    numbers: tuple[DealNumber, ...] = ()
    labels: tuple[str, ...] = ()  # of the deals that have no number


class Lineup(msgspec.Struct, frozen=True):
    """The players and the deals of a comparison in one game."""

    game: GameId
    players: tuple[str, ...]
    population: str
    span: Span | None  # of the deals that were tested, if they are a range
    labels: tuple[str, ...]  # or else their ids
    held: int  # the deals that the folder had for these players when it ended; 0 if it did not end


class ComparisonDesign(msgspec.Struct, frozen=True):
    """How a comparison is tested. All its pairs are one family of tests."""

    lineups: tuple[Lineup, ...] = ()
    sequential: bool = False  # the number of deals depended on the results
    margin: float | None = None  # at which a sequential test stops
    adjust_luck: bool = False
    ablated: dict[str, str] = {}  # the feature taken away, by the name of the player without it
    against: tuple[str, ...] = ()  # the baseline's name, and any that an upgrade gave it in a game

    def rivals(self, players: Sequence[str]) -> list[tuple[str, str]]:
        """The pairs that are tested among one game's players."""
        if self.against:
            baselines = [name for name in players if name in self.against]
            return [(name, base) for base in baselines[:1] for name in players if name != base]
        if self.ablated:
            return [(players[0], name) for name in players[1:]]
        return list(itertools.combinations(players, 2))

    def renaming(self, game: GameId, old: str, new: str) -> "ComparisonDesign":
        """It follows a player's games in one game to another name."""

        def renamed(lineup: Lineup) -> Lineup:
            players = tuple(new if name == old else name for name in lineup.players)
            return msgspec.structs.replace(lineup, players=players)

        lineups = tuple(renamed(each) if each.game == game else each for each in self.lineups)
        ablated = self.ablated | ({new: self.ablated[old]} if old in self.ablated else {})
        against = (*self.against, new) if old in self.against else self.against
        return msgspec.structs.replace(self, lineups=lineups, ablated=ablated, against=against)
