"""One row for each deal, from parts that may overlap.

They overlap when one run is copied over another, and while better rows take the place of old ones.
"""

import itertools
from collections.abc import Callable, Iterator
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


def _may_overlap(parts: list[Part]) -> bool:
    return any(
        earlier.span is None or later.span is None or later.span.start < earlier.span.stop
        for earlier, later in itertools.pairwise(parts)
    )


def _rows_to_keep(parts: list[Part], kind: RowKind, read: Reader) -> dict[Part, list[int] | None]:
    """For each sound part, its rows that no other beats; None stands for all."""
    numbers, sizes = {part: number for number, part in enumerate(parts)}, dict[Part, int]()

    def read_marked(part: Part) -> pa.Table | None:
        if (rows := read(part)) is None:
            return None
        sizes[part] = len(rows)
        rows = rows.select(["deal", "label", *kind.best_by])
        rows = rows.append_column("part", pa.repeat(numbers[part], len(rows)))
        return rows.append_column("row", pa.array(np.arange(len(rows))))

    kept: list[list[int]] = [[] for _ in parts]
    for rows in distinct_rows(parts, kind, read_marked):
        for group in rows.group_by("part").aggregate([("row", "list")]).to_pylist():
            kept[group["part"]] += group["row_list"]
    return {
        part: None if len(kept[numbers[part]]) == size else sorted(kept[numbers[part]])
        for part, size in sizes.items()
    }


def tidy(folder: Path, kind: RowKind, entry: Entry, parts: list[Part]) -> None:
    """Leave each deal once on disk, under the entry's id, for programs that read the files."""

    def read(part: Part) -> pa.Table | None:
        return part.read(kind, entry)

    kept = _rows_to_keep(parts, kind, read) if _may_overlap(parts) else dict.fromkeys(parts)
    written, replaced = set(), []
    for part, indices in kept.items():
        is_current = indices is None and part.series_id == entry.id
        if is_current or (rows := read(part)) is None:
            continue
        if indices != []:
            written.add(write_part(folder, entry, rows if indices is None else rows.take(indices)))
        replaced.append(part.path)
    for path in set(replaced) - written:
        path.unlink()
