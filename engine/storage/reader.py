"""Reading a folder of results. This takes no lock, so it works while a run is going."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pauchok.engine.storage.deal_columns import deal_numbers, named_once
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.legend import Legend
from pauchok.engine.storage.manifest import MANIFEST, Manifest
from pauchok.engine.storage.merging import distinct_rows
from pauchok.engine.storage.parts import Part, PartList
from pauchok.engine.storage.tables import GAMES, VERDICTS, RowKind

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

    def _named(self, rows: pa.Table, entry: Entry) -> pa.Table:
        """A deal that any series of the game was asked for by number goes by number in all."""
        if rows["label"].null_count == len(rows):
            return rows
        by_number = np.asarray(rows["label"].is_null().to_numpy())
        for other in self.manifest.entries.values():
            if other.series.game.id == entry.series.game.id:
                by_number = by_number | other.ranges_hold(deal_numbers(rows))
        return named_once(rows, by_number)

    def rows_of(self, entry: Entry, kind: RowKind) -> Iterator[pa.Table]:
        def read(part: Part) -> pa.Table | None:
            if (rows := part.read(kind, entry)) is None:
                _log.warning("Note: %s is damaged, and is left out.", part.path)
            return rows

        for rows in distinct_rows(self._parts.of(entry), kind, read):
            yield self._named(rows, entry)

    def _warn_of_strays(self) -> None:
        entries = self.manifest.entries.values()
        known = {each for entry in entries for each in (entry.id, *entry.former_ids)}
        if strays := [parts for each, parts in self._parts.by_id.items() if each not in known]:
            _log.warning(
                f"Note: {sum(map(len, strays)):,} files such as {strays[0][0].path} are not in "
                f"{MANIFEST}, and are left out. Were two runs copied into one folder?"
            )

    def tables(self, kind: RowKind, complain: bool = True) -> Iterator[pa.Table]:
        """A part at a time, in an order that does not depend on how the run was broken up."""
        missing = 0
        for entry in self.manifest.entries.values():
            if entry.series.table == kind.name:
                found = 0
                for rows in self.rows_of(entry, kind):
                    found += len(rows)
                    yield rows
                missing += max(entry.asked - found, 0)
        if complain:
            self._warn_of_strays()
        if missing and complain:
            _log.warning(
                f"Note: {self.folder} lacks {missing:,} of the {kind.name} asked of it. "
                "Run the same command again to add them."
            )
