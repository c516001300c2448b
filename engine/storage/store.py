"""A folder of results that is open for writing: who may, and what is left to do."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import Deals, NumberedDeals, OwnDeals
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.storage.changes import changes
from pauchok.engine.storage.deal_columns import NOT_ASKED, DealFinder, deal_numbers
from pauchok.engine.storage.entries import ComparisonDesign, Entry
from pauchok.engine.storage.manifest import MANIFEST, Manifest
from pauchok.engine.storage.merging import distinct_rows, spread_sample, tidy
from pauchok.engine.storage.parts import Part, PartList, PartWriter
from pauchok.engine.storage.tables import MAIN_TABLES, RowKind, Series, SeriesKey
from pauchok.engine.writing import PARTIAL_FILES, check_writable

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK = ".lock"
_OUR_LEFTOVERS = {_LOCK, PARTIAL_FILES.replace("*", MANIFEST)}
# File managers, notebooks and git leave these in a folder that its user sees as empty.
_LITTER = {".ds_store", "thumbs.db", "desktop.ini", ".directory", ".localized"}
_LITTER |= {".ipynb_checkpoints", ".gitkeep", ".gitignore"}


class Storable(Protocol):
    """What the store must know of a task."""

    @property
    def kind(self) -> RowKind: ...

    @property
    def series(self) -> Series: ...

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        """Which stored rows this task would improve on."""


def _check_folder(folder: Path) -> None:
    """Refuse a folder that is someone else's, or that cannot be written."""
    try:
        names = {path.name.lower() for path in folder.iterdir()}
    except OSError:
        names = set()
    if MANIFEST in names:
        Manifest.read(folder)
    elif names - _OUR_LEFTOVERS - _LITTER:
        raise InputError(
            f"{folder} has other files in it and no {MANIFEST}. Choose a new or empty folder."
        )
    check_writable(folder)


def _lock_folder(folder: Path) -> "BaseFileLock":
    import filelock

    _check_folder(folder)
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"another pauchok is writing to {folder}. Wait for it, or use another folder."
        ) from None
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}. Choose another folder."
        ) from None
    return lock


def _runs(places: Longs) -> list[range]:
    """Sorted numbers as ranges."""
    breaks = np.flatnonzero(np.diff(places) > 1) + 1
    return [range(run[0], int(run[-1]) + 1) for run in np.split(places, breaks) if len(run)]


def _all_but(deals: Deals, held: list[range]) -> list[Deals]:
    """`held` are places among the deals."""
    start, gaps = 0, []
    for places in [*sorted(held, key=lambda places: places.start), range(len(deals), len(deals))]:
        if start < places.start:
            gaps.append(range(start, places.start))
        start = places.stop
    if isinstance(deals, OwnDeals):
        return [deals.pick([place for gap in gaps for place in gap])] if gaps else []
    return [deals[gap.start : gap.stop] for gap in gaps]


def _deck_of(game: Game) -> tuple[str, int, int]:
    """Games that share this give an id the same cards."""
    return game.variant.name, game.suits, game.variant.decks


class Store:
    def __init__(self, folder: Path, command: str = "") -> None:
        self.folder = folder
        self._command = command
        self._lock = _lock_folder(folder)
        self._kinds = dict(MAIN_TABLES)
        self._parts = PartList(folder)
        self._improved: set[SeriesKey] = set()  # series with rows that better ones are to replace
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        """Finish what a crash, a copy or an earlier format has left."""
        is_new = not (self.folder / MANIFEST).exists()
        self.manifest = Manifest(self.folder) if is_new else Manifest.read(self.folder)
        self.manifest.write()
        for partial in self.folder.glob(f"*/{PARTIAL_FILES}"):
            partial.unlink()
        self._tidy(self.manifest.entries)

    def close(self) -> None:
        self._lock.release()

    def _adopt(self, manifest: Manifest) -> None:
        if manifest != self.manifest:
            manifest.write()
            self.manifest = manifest

    def _tidy(self, keys: Collection[SeriesKey]) -> None:
        if not keys:
            return
        parts = PartList(self.folder)
        for key in keys:
            if kind := self._kinds.get(key.table):
                entry = self.manifest.entries[key]
                tidy(self.folder, kind, entry, parts.of(entry))
        self._parts = PartList(self.folder)
        self._forget_unused_ids()

    def _forget_unused_ids(self) -> None:
        """A player that is changed back gets its old id again, and must not share it."""
        manifest = self.manifest.copy()
        for key, entry in manifest.entries.items():
            in_use = tuple(each for each in entry.former_ids if each in self._parts.by_id)
            manifest.entries[key] = replace(entry, former_ids=in_use)
        self._adopt(manifest)

    def _listed_rows(self, entry: Entry) -> Iterator[pa.Table]:
        return self._parts.listed_rows(entry, self._kinds.get(entry.series.table))

    def _check_cards(self, game: Game, deals: OwnDeals) -> None:
        """An id names one deal in the whole folder, or comparisons would pair different deals."""
        asked = pa.table(deals.columns())
        for entry in self.manifest.entries.values():
            if _deck_of(entry.series.game) != _deck_of(game):
                continue
            for rows in self._listed_rows(entry):
                cards = asked["cards"].take(pc.index_in(rows["label"], asked["label"]))
                if edited := rows.filter(pc.not_equal(rows["cards"], cards)):
                    raise InputError(
                        f"deal {quote(edited['label'][0])} has other cards than when {self.folder} "
                        "stored it. Give it a new id, or use another --out folder."
                    )

    def _asking(self, entry: Entry, deals: Deals, population: str) -> Entry:
        """The entry with these deals among those asked of it."""
        listed = list(self._listed_rows(entry))
        if isinstance(deals, NumberedDeals):
            entry = entry.with_range(deals.numbers)
        else:
            entry = replace(entry, lists=tuple(dict.fromkeys([*entry.lists, population])))
            listed.append(DealFinder(deals, entry.series.game).listed)
        outside_ranges = {
            label
            for rows in listed
            for label in rows["label"].filter(~entry.ranges_hold(deal_numbers(rows))).to_pylist()
        }
        asked = sum(map(len, entry.ranges)) + len(outside_ranges)
        return replace(entry, asked=max(entry.asked, asked))

    def _forget_empty(self, manifest: Manifest, asked: list[Series]) -> None:
        """A player that failed in its first game has no rows, so it may come back mended."""
        players = {series.player.name: series.player for series in asked if series.player}
        for key, entry in list(manifest.entries.items()):
            old, new = entry.series.player, players.get(key.player or "")
            if old and new and changes(old.choices, new.choices) and not self._parts.of(entry):
                del manifest.entries[key]

    def admit(
        self, requests: Sequence[tuple[Storable, Deals]], check_players: Callable[[], None]
    ) -> None:
        """Check all requests against what is stored, then record them.

        `check_players` is called once the definitions agree, and before anything is written.
        """
        self._kinds |= {task.kind.name: task.kind for task, _ in requests}
        self._parts = PartList(self.folder)
        manifest = self.manifest.copy()
        for game, deals in dict.fromkeys((task.series.game, deals) for task, deals in requests):
            if isinstance(deals, OwnDeals):
                self._check_cards(game, deals)
                manifest.add_list(game, deals)
        self._forget_empty(manifest, [task.series for task, _ in requests])
        manifest.admit([task.series for task, _ in requests])
        check_players()
        if self._command:
            manifest.add_command(self._command)
        for task, deals in requests:
            key, population = task.series.key, manifest.population_of(task.series.game, deals)
            manifest.entries[key] = self._asking(manifest.entries[key], deals, population)
        added = manifest.entries.keys() - self.manifest.entries.keys()
        self._adopt(manifest)
        self._tidy(added)

    def record(self, design: ComparisonDesign) -> None:
        """It takes the place of any earlier comparison of the same players."""

        def entrants(each: ComparisonDesign) -> set[object]:
            return {(one.game, frozenset(one.players), one.population) for one in each.lineups}

        earlier = [each for each in self.manifest.comparisons if entrants(each) != entrants(design)]
        self.manifest.comparisons = (design, *earlier)
        self.manifest.write()

    def sample(self, entry: Entry, size: int) -> pa.Table:
        kind = self._kinds[entry.series.table]
        parts = (part.read(kind, entry) for part in PartList(self.folder).of(entry))
        return spread_sample(filter(None, parts), kind, size)

    def _stored_rows(self, task: Storable, finder: DealFinder) -> Iterator[pa.Table]:
        entry = self.manifest.entries[task.series.key]

        def read(part: Part) -> pa.Table | None:
            if (rows := part.read(task.kind, entry)) is None and part.path.exists():
                logging.getLogger("pauchok").warning(
                    "Note: %s is damaged; its deals will be done again.", part.path
                )
                part.path.unlink()
            return rows

        parts = [p for p in self._parts.of(entry) if p.span is None or finder.may_be_among(p.span)]
        return distinct_rows(parts, task.kind, read)

    def recall(self, task: Storable, deals: Deals, take: Callable[[pa.Table], None]) -> list[Deals]:
        """Hand over the stored rows of an admitted request, and return what is still to do."""
        finder, held = DealFinder(deals, task.series.game), list[range]()
        for rows in self._stored_rows(task, finder):
            places = finder.places(rows)
            asked, outdated = places != NOT_ASKED, task.outdated(rows)
            if (asked & outdated).any():
                self._improved.add(task.series.key)
            final = asked & ~outdated
            if final.any():
                take(finder.as_asked(rows.filter(final), places[final]))
                held += _runs(np.sort(places[final]))
        return _all_but(deals, held)

    def writer(self, task: Storable) -> PartWriter:
        return PartWriter(self.folder, task.kind, self.manifest.entries[task.series.key])

    def drop_replaced(self) -> None:
        """Once the rows that `recall` found outdated have been made again."""
        self._tidy(self._improved)
        self._improved.clear()
