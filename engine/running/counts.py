"""Summaries that need no memory for the rows."""

import collections
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.running.frames import (
    CEILING_COLUMNS,
    GAME,
    SERIES,
    SUMMARY_COLUMNS,
    ceiling_row,
    joined,
    summary_row,
)
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, RowKind


class Tally:
    """Counts the outcomes in tables that each hold rows of one series."""

    def __init__(self, kind: RowKind) -> None:
        self._kind = kind
        self._keys, self._outcome = (SERIES, "won") if kind == GAMES else (GAME, "verdict")
        self._counts: dict[tuple[Any, ...], collections.Counter[Any]] = {}

    def expect(self, series: dict[str, Any]) -> collections.Counter[Any]:
        """A series' counts. Series are listed in the order they were first named."""
        return self._counts.setdefault(
            tuple(series[key] for key in self._keys), collections.Counter()
        )

    def add(self, table: pa.Table) -> None:
        if len(table):
            counts = self.expect(table.select(self._keys)[:1].to_pylist()[0])
            for entry in pc.value_counts(table[self._outcome]).to_pylist():
                counts[entry["values"]] += entry["counts"]

    def summary(self) -> pd.DataFrame:
        named = [(dict(zip(self._keys, key, strict=True)), c) for key, c in self._counts.items()]
        if self._kind != GAMES:
            return pd.DataFrame([ceiling_row(*each) for each in named], columns=CEILING_COLUMNS)
        rows = [summary_row(series, counts.total(), counts[True]) for series, counts in named]
        return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)


def stored_summary(stored: Stored, kind: RowKind) -> pd.DataFrame:
    """With the column `population`, if the folder holds several."""
    tallies: dict[str, Tally] = collections.defaultdict(lambda: Tally(kind))
    for rows, masks in stored.pieces(kind, complain=False):
        for population, mask in masks.items():
            tallies[population].add(rows.filter(mask))
    if tallies and len(stored.populations) > 1:
        return joined({population: tally.summary() for population, tally in tallies.items()})
    return next(iter(tallies.values()), Tally(kind)).summary()
