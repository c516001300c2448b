"""What a folder of results holds, and under which definitions."""

import itertools
import json
import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from pauchok.engine import __version__
from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals, NumberedDeals, OwnDeals
from pauchok.engine.game.variants import Game
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage.changes import changes, check_same_game, check_same_player, completed
from pauchok.engine.storage.entries import ComparisonDesign, DealList, Entry, WrittenEntry
from pauchok.engine.storage.old_formats import format_1_entries, publishable, saved_designs
from pauchok.engine.storage.populations import FAIR, LISTED, find_list, list_with
from pauchok.engine.storage.provenance import RecordedCommand
from pauchok.engine.storage.tables import GAMES, Series, SeriesKey
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

MANIFEST = "manifest.json"
FORMAT = "pauchok results"
FORMAT_VERSION = 3

_ELSEWHERE = "use another --out folder"


def _read_json(folder: Path) -> Any:
    path = folder / MANIFEST
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        empty = folder.is_dir() and not path.exists()
        reason = "holds no results" if empty else f"cannot be read ({error.strerror})"
        raise InputError(f"{folder} {reason}. Name a folder that --out made.") from None
    except (ValueError, RecursionError):
        return None


class _WrittenManifest(msgspec.Struct):
    format: str
    format_version: int
    product_version: str
    series: list[WrittenEntry]
    comparisons: tuple[ComparisonDesign, ...] = ()
    lists: tuple[DealList, ...] = ()
    commands: tuple[RecordedCommand, ...] = ()
    first_format_version: int = FORMAT_VERSION


@dataclass
class Manifest:
    folder: Path
    product_version: str = __version__  # that began it
    entries: dict[SeriesKey, Entry] = field(default_factory=dict)
    comparisons: tuple[ComparisonDesign, ...] = ()  # the newest first
    lists: tuple[DealList, ...] = ()
    commands: tuple[RecordedCommand, ...] = ()  # the oldest first
    first_format_version: int = FORMAT_VERSION  # in which it was begun

    @classmethod
    def _decoded(cls, folder: Path, data: dict[str, Any]) -> "Manifest":
        version = data["format_version"]
        written = msgspec.convert(data | {"series": []} if version == 1 else data, _WrittenManifest)
        entries = format_1_entries(data) if version == 1 else list(map(Entry.read, written.series))
        if version < 3:
            entries = list(map(publishable, entries))
        by_key = {entry.series.key: entry for entry in entries}
        designs = tuple(saved_designs(folder, by_key)) if version < 3 else written.comparisons
        first = min(version, written.first_format_version)
        return cls(
            folder, written.product_version, by_key, designs, written.lists, written.commands, first
        )

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        data, path = _read_json(folder), folder / MANIFEST
        damaged = InputError(
            f"{path} is damaged, or is not pauchok's. Restore it, or use another folder."
        )
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise damaged
        check_format_version(data.get("format_version"), FORMAT_VERSION, path)
        try:
            return cls._decoded(folder, data)
        except (msgspec.ValidationError, LookupError, TypeError, ValueError, AttributeError):
            raise damaged from None

    def write(self) -> None:
        series = [entry.written() for entry in self.entries.values()]
        written = _WrittenManifest(
            format=FORMAT,
            format_version=FORMAT_VERSION,
            product_version=self.product_version,
            series=series,
            comparisons=self.comparisons,
            lists=self.lists,
            commands=self.commands,
            first_format_version=self.first_format_version,
        )
        text = json.dumps(msgspec.to_builtins(written), indent=1)
        write_text(self.folder / MANIFEST, text + "\n")

    def copy(self) -> "Manifest":
        return replace(self, entries=dict(self.entries))

    @property
    def series(self) -> list[Series]:
        return [entry.series for entry in self.entries.values()]

    @property
    def seed(self) -> int | None:
        return next((series.seed for series in self.series if series.seed is not None), None)

    @property
    def has_every_command(self) -> bool:
        """Formats 1 and 2 recorded none."""
        return self.first_format_version >= 3

    @property
    def is_of_this_release(self) -> bool:
        versions = {command.versions.get("pauchok") for command in self.commands}
        return self.has_every_command and versions <= {__version__}

    def add_command(self, command: str) -> None:
        if (recorded := RecordedCommand.here(command)) not in self.commands:
            self.commands = (*self.commands, recorded)

    def _check(self, new: Series) -> None:
        if new.seed is not None and self.seed not in (None, new.seed):
            raise InputError(
                f"{self.folder} was played with --seed {self.seed}. Use that, or {_ELSEWHERE}."
            )
        where, advice = f"since {self.folder} was made", f"Rename it, or {_ELSEWHERE}."
        for old in self.series:
            check_same_game(where, old, new, advice)
            check_same_player(where, old.player, new.player, advice)

    def _retired_name(self, key: SeriesKey, player: PlayerRecord) -> str:
        """`planner@1`, or `planner@1.2` for a second build of that revision."""
        first = f"{player.name}@{player.build.get('revision', 1)}"
        names = itertools.chain([first], (f"{first}.{build}" for build in itertools.count(2)))
        return next(name for name in names if key._replace(player=name) not in self.entries)

    def _retire(self, key: SeriesKey, player: PlayerRecord) -> None:
        entry, name = self.entries.pop(key), self._retired_name(key, player)
        series = replace(entry.series, player=replace(player, name=name, retired_from=player.name))
        self.entries[series.key] = entry.redefined(series)
        if key.table == GAMES.name:
            self.comparisons = tuple(
                design.renaming(key.game, player.name, name) for design in self.comparisons
            )
        logging.getLogger("pauchok").warning(
            f"Note: this pauchok's {player.name} plays {series.game.title} differently. "
            f"Its stored games are kept as {name}."
        )

    def admit(self, new: list[Series]) -> None:
        """Record series, unless their rows would be mixed with those of something else."""
        for series in new:
            if series.key not in self.entries or self.entries[series.key].series != series:
                self._check(series)
            self.entries.setdefault(series.key, Entry.of(series))
        for series in new:
            old = self.entries[series.key].series.player
            if old and series.player and changes(old.build, series.player.build):
                self._retire(series.key, old)
                self.entries[series.key] = Entry.of(series)
            elif old and series.player and completed(old, series.player) != old:
                self.entries[series.key] = replace(self.entries[series.key], series=series)

    def add_list(self, game: Game, deals: OwnDeals) -> None:
        new = list_with(self.lists, game, deals)
        by_name = {(each.game, each.name): each for each in (*self.lists, new)}
        self.lists = tuple(by_name.values())

    def population_of(self, game: Game, deals: Deals) -> str:
        if isinstance(deals, NumberedDeals):
            return FAIR
        found = find_list(self.lists, game, deals.origin)
        return found.name if found else LISTED

    def deals_held(self, series: Series, population: str) -> int:
        """How many deals of a population have been asked of a series."""
        if population == FAIR:
            return sum(map(len, self.entries[series.key].ranges))
        named = (each for each in self.lists if each.game == series.game.id)
        return sum(len(each.numbers + each.labels) for each in named if each.name == population)
