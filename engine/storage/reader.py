"""Reading a folder of results. This takes no lock, so it works while a run is going."""

import functools
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.variants import Game
from pauchok.engine.storage.deal_columns import deal_numbers, named_once
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.manifest import MANIFEST, Manifest
from pauchok.engine.storage.merging import distinct_rows
from pauchok.engine.storage.parts import Part, PartList
from pauchok.engine.storage.populations import (
    FAIR,
    LISTED,
    ONE_BY_ONE,
    POPULATION,
    Masks,
    masks_of,
    population_column,
)
from pauchok.engine.storage.tables import GAMES, MAIN_TABLES, VERDICTS, Legend, RowKind

_log = logging.getLogger("pauchok")


class Stored:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        # A part is written after its entry, so in this order every part of ours has one.
        self._parts = PartList(self.folder)
        self.manifest = Manifest.read(self.folder)

    @property
    def legend(self) -> Legend:
        return Legend.of(self.manifest.series)

    @property
    def main_kind(self) -> RowKind:
        """Games, unless the folder holds only the solver's verdicts."""
        tables = {series.table for series in self.manifest.series}
        return VERDICTS if VERDICTS.name in tables and GAMES.name not in tables else GAMES

    @functools.cached_property
    def _unnamed_rows(self) -> list[tuple[Entry, pa.Table]]:
        """Rows from lists that an earlier format did not record."""
        return [
            (entry, rows.filter(masks[LISTED]))
            for entry in self.manifest.entries.values()
            for rows in self._parts.listed_rows(entry, MAIN_TABLES.get(entry.series.table))
            if LISTED in (masks := masks_of(rows, entry, self.manifest.lists))
        ]

    @property
    def populations(self) -> list[str]:
        """Fair shuffles first, and then the lists as they came."""
        fair = any(entry.ranges for entry in self.manifest.entries.values())
        names = [FAIR] * fair + [each.name for each in self.manifest.lists]
        return list(dict.fromkeys(names + [LISTED] * bool(self._unnamed_rows)))

    def population_of(self, game: Game, deals: Deals) -> str:
        return self.manifest.population_of(game, deals)

    @property
    def needs_population_column(self) -> bool:
        """Is there more to tell than that a row with a `label` is from a list?"""
        numbered = (
            self._named(rows, entry)["label"].null_count for entry, rows in self._unnamed_rows
        )
        return len(self.populations) > 1 and bool(self.manifest.lists or any(numbered))

    def _named(self, rows: pa.Table, entry: Entry) -> pa.Table:
        """A deal that any series of the game was asked for by number goes by number in all."""
        if rows["label"].null_count == len(rows):
            return rows
        by_number = np.asarray(rows["label"].is_null().to_numpy())
        for other in self.manifest.entries.values():
            if other.series.game.id == entry.series.game.id:
                by_number = by_number | other.ranges_hold(deal_numbers(rows))
        for each in self.manifest.lists:
            if (each.game, each.name) == (entry.series.game.id, ONE_BY_ONE):
                by_number = by_number | np.isin(deal_numbers(rows), each.numbers)
        return named_once(rows, by_number)

    def rows_of(self, entry: Entry, kind: RowKind) -> Iterator[tuple[pa.Table, Masks]]:
        """About a part at a time, with the rows that each population has."""

        def read(part: Part) -> pa.Table | None:
            if (rows := part.read(kind, entry)) is None:
                _log.warning("Note: %s is damaged, and is left out.", part.path)
            return rows

        for rows in distinct_rows(self._parts.of(entry), kind, read):
            yield self._named(rows, entry), masks_of(rows, entry, self.manifest.lists)

    def warn_of_strays(self) -> None:
        entries = self.manifest.entries.values()
        known = {each for entry in entries for each in (entry.id, *entry.former_ids)}
        if strays := [parts for each, parts in self._parts.by_id.items() if each not in known]:
            _log.warning(
                f"Note: {sum(map(len, strays)):,} files such as {strays[0][0].path} are not in "
                f"{MANIFEST}, and are left out. Were two runs copied into one folder?"
            )

    def pieces(self, kind: RowKind, complain: bool = True) -> Iterator[tuple[pa.Table, Masks]]:
        """Of every series, in an order that does not depend on how the run was broken up."""
        missing = 0
        for entry in self.manifest.entries.values():
            if entry.series.table == kind.name:
                found = 0
                for rows, masks in self.rows_of(entry, kind):
                    found += len(rows)
                    yield rows, masks
                missing += max(entry.asked - found, 0)
        if complain:
            self.warn_of_strays()
        if missing and complain:
            _log.warning(
                f"Note: {self.folder} lacks {missing:,} of the {kind.name} asked of it. "
                "Run the same command again to add them."
            )

    def tables(
        self, kind: RowKind, complain: bool = True, population: str | None = None
    ) -> Iterator[pa.Table]:
        """The rows of one population, or else every row once."""
        for rows, masks in self.pieces(kind, complain):
            if population is None:
                yield rows
            elif population in masks:
                yield rows.filter(masks[population])

    def tables_with_populations(self, kind: RowKind) -> Iterator[pa.Table]:
        """Every row once, with a column that names the populations in which it counts."""
        for rows, masks in self.pieces(kind):
            yield rows.append_column(POPULATION, population_column(masks))
