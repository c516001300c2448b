"""One row for each deal, from parts that may overlap.

They overlap when one run is copied over another, and while better rows take the place of old ones.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.storage.deal_columns import deal_numbers
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.parts import Part, write_part
from pauchok.engine.storage.tables import RowKind

Reader = Callable[[Part], pa.Table | None]


def _best_of_each(rows: pa.Table, key: str, kind: RowKind) -> pa.Table:
    """In order of the key, with shorter labels first."""
    keys = rows.select([key, *kind.best_by])
    order = [(key, "ascending"), *((name, "descending") for name in kind.best_by)]
    if key == "label":
        keys = keys.append_column("length", pc.utf8_length(rows[key]))
        order.insert(0, ("length", "ascending"))
    rows = rows.take(pc.sort_indices(keys, order))
    values = rows[key].to_numpy()
    return rows.filter(np.append(True, values[1:] != values[:-1]))


def _merged(tables: list[pa.Table], kind: RowKind) -> pa.Table:
    rows = pa.concat_tables(tables)
    in_order = (np.diff(deal_numbers(rows)) > 0).all()
    return rows if in_order else _best_of_each(rows, "deal", kind)


def distinct_rows(parts: list[Part], kind: RowKind, read: Reader) -> Iterator[pa.Table]:
    """Numbered deals in order, about a part at a time, and then the other deals."""
    listed = list(filter(None, (read(part) for part in parts if part.span is None)))
    waiting = list(filter(None, (rows.filter(rows["deal"].is_valid()) for rows in listed)))
    for part in parts:
        if part.span is None:
            continue
        if waiting:  # no later part can hold a deal below this one's first
            rows = _merged(waiting, kind)
            ready = int(np.searchsorted(deal_numbers(rows), part.span.start))
            yield from filter(None, [rows[:ready]])
            waiting = list(filter(None, [rows[ready:]]))
        waiting += filter(None, [read(part)])
    if waiting:
        yield _merged(waiting, kind)
    if others := list(filter(None, (rows.filter(rows["deal"].is_null()) for rows in listed))):
        yield _best_of_each(pa.concat_tables(others), "label", kind)


def spread_sample(tables: Iterable[pa.Table], kind: RowKind, size: int) -> pa.Table:
    """At most so many rows, from all over a series whose parts come one at a time."""

    def spread(rows: pa.Table) -> pa.Table:
        return rows.take(np.linspace(0, len(rows) - 1, min(size, len(rows)), dtype=np.int64))

    return spread(pa.concat_tables([kind.schema.empty_table(), *map(spread, tables)]))


def _holds_doubles(parts: list[Part], kind: RowKind, read: Reader) -> bool:
    may_overlap = any(
        earlier.span is None or later.span is None or later.span.start < earlier.span.stop
        for earlier, later in itertools.pairwise(parts)
    )
    if not may_overlap:
        return False
    stored = sum(map(len, filter(None, map(read, parts))))
    return stored > sum(map(len, distinct_rows(parts, kind, read)))


def tidy(folder: Path, kind: RowKind, entry: Entry, parts: list[Part]) -> None:
    """Leave each deal once on disk, under the entry's id, for programs that read the files."""
    sound = set()  # a damaged part stays, to be reported when its deals are asked for

    def read(part: Part) -> pa.Table | None:
        if (rows := part.read(kind, entry)) is not None:
            sound.add(part.path)
        return rows

    if all(part.series_id == entry.id for part in parts) and not _holds_doubles(parts, kind, read):
        return
    written = {
        write_part(folder, entry, rows.filter(origin))
        for rows in distinct_rows(parts, kind, read)
        for origin in (rows["label"].is_null(), rows["label"].is_valid())
        if pc.any(origin).as_py()
    }
    for path in sound - written:
        path.unlink()
