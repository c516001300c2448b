"""What a folder of results holds, and under which definitions."""

import itertools
import json
import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.errors import InputError
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage import format1
from pauchok.engine.storage.changes import changes, check_same
from pauchok.engine.storage.entries import Entry, typed
from pauchok.engine.storage.tables import Series, SeriesKey
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

MANIFEST = "manifest.json"
FORMAT = "pauchok results"
FORMAT_VERSION = 2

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


def check_same_game(where: str, old: Series, new: Series, advice: str) -> None:
    """A game's name stands for one definition, whatever its suits and house rules."""
    before, after = old.game.unchanged, new.game.unchanged
    if before.name == after.name and before != after:
        check_same(f"{where}, the game {after.name}", before.keys, after.keys, advice)


def check_same_player(where: str, old: Series, new: Series, advice: str) -> None:
    if old.player and new.player and old.player.name == new.player.name:
        what = f"{where}, player {new.player.name}"
        before, after = old.player.completed_by(new.player), new.player.completed_by(old.player)
        check_same(what, before.choices, after.choices, advice)


@dataclass
class Manifest:
    folder: Path
    product_version: str = __version__  # that began it
    entries: dict[SeriesKey, Entry] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        written, path = _read_json(folder), folder / MANIFEST
        damaged = InputError(
            f"{path} is damaged, or is not pauchok's. Restore it, or use another folder."
        )
        if not isinstance(written, dict) or written.get("format") != FORMAT:
            raise damaged
        check_format_version(written.get("format_version"), FORMAT_VERSION, path)
        try:
            is_first = written["format_version"] == 1
            entries = (
                format1.entries(written) if is_first else map(Entry.from_record, written["series"])
            )
            by_key = {entry.series.key: entry for entry in entries}
            return cls(folder, typed(written["product_version"], str), by_key)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise damaged from None

    def write(self) -> None:
        written = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "product_version": self.product_version,
            "series": [entry.to_record() for entry in self.entries.values()],
        }
        write_text(self.folder / MANIFEST, json.dumps(written, indent=1) + "\n")

    def copy(self) -> "Manifest":
        return replace(self, entries=dict(self.entries))

    @property
    def series(self) -> list[Series]:
        return [entry.series for entry in self.entries.values()]

    @property
    def seed(self) -> int | None:
        return next((series.seed for series in self.series if series.seed is not None), None)

    def _check(self, new: Series) -> None:
        if new.seed is not None and self.seed not in (None, new.seed):
            raise InputError(
                f"{self.folder} was played with --seed {self.seed}. Use that, or {_ELSEWHERE}."
            )
        where, advice = f"since {self.folder} was made", f"Rename it, or {_ELSEWHERE}."
        for old in self.series:
            check_same_game(where, old, new, advice)
            check_same_player(where, old, new, advice)

    def _retired_name(self, key: SeriesKey, player: PlayerRecord) -> str:
        """`planner@1`, or `planner@1.2` for a second build of that revision."""
        first = f"{player.name}@{player.build.get('revision', 1)}"
        names = itertools.chain([first], (f"{first}.{build}" for build in itertools.count(2)))
        return next(name for name in names if key._replace(player=name) not in self.entries)

    def _retire(self, key: SeriesKey, player: PlayerRecord) -> None:
        entry, name = self.entries.pop(key), self._retired_name(key, player)
        series = replace(entry.series, player=replace(player, name=name, retired_from=player.name))
        self.entries[series.key] = entry.redefined(series)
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
            elif old and series.player and old.completed_by(series.player) != old:
                self.entries[series.key] = self.entries[series.key].redefined(series)
