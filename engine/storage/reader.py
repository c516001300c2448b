"""Reading a folder of results. This takes no lock, so it works while a run is going."""

import logging
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.running.counts import Counter, to_frame
from pauchok.engine.running.tasks import GAMES, VERDICTS
from pauchok.engine.storage.manifest import Manifest
from pauchok.engine.storage.parts import Part, list_parts

_log = logging.getLogger("pauchok")


def _series_tables(parts: list[Part]) -> Iterator[pa.Table]:
    own = []
    for part in parts:
        table = part.read()
        if table is None:
            _log.warning("Note: %s is damaged, and is left out.", part.path)
        elif part.numbers is None:
            own.append(table)
        else:
            yield table
    if own:
        table = pa.concat_tables(own)
        keys = pa.table({"length": pc.utf8_length(table["label"]), "label": table["label"]})
        yield table.take(pc.sort_indices(keys, [("length", "ascending"), ("label", "ascending")]))


class Stored:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.manifest = Manifest.read(self.folder)

    @property
    def main_kind(self) -> str:
        """Games, unless the folder holds only the solver's verdicts."""
        return VERDICTS if {s.kind for s in self.manifest.series.values()} == {VERDICTS} else GAMES

    def tables(self, kind: str, complain: bool = True) -> Iterator[pa.Table]:
        """A part at a time, in an order that does not depend on how the run was broken up."""
        parts, missing = list_parts(self.folder), 0
        for key, series in self.manifest.series.items():
            if series.kind == kind:
                missing += series.asked
                for table in _series_tables(parts.get(key, [])):
                    missing -= len(table)
                    yield table
        if missing > 0 and complain:
            _log.warning(
                "Note: %s lacks %s of the %s asked of it. Run the same command again to add them.",
                *(self.folder, f"{missing:,}", kind),
            )

    def frame(self, kind: str) -> pd.DataFrame:
        return to_frame(kind, list(self.tables(kind)))

    def summary(self, kind: str) -> pd.DataFrame:
        counter = Counter(kind)
        for table in self.tables(kind, complain=False):
            counter.add(table)
        return counter.summary()
