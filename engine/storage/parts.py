"""The Parquet files of a folder. Each is whole or absent.

A file's name gives its series, the span of its deals and a digest of its bytes. Nothing else counts
what is stored, so no count can drift from the rows.
"""

import functools
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import InputError
from pauchok.engine.storage.deal_columns import deal_numbers, with_columns, with_deal_numbers
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.manifest import FORMAT_VERSION
from pauchok.engine.storage.old_formats import format_1_rows
from pauchok.engine.storage.tables import DEAL_FIELDS, RowKind
from pauchok.engine.writing import replacing, short_digest

_NAME = re.compile(
    r"(?P<id>[0-9a-f]{12})-(?:(?P<first>[0-9]+)-(?P<last>[0-9]+)|own(?:-[0-9a-f]+)?)"
    r"(?:\.(?P<digest>[0-9a-f]{16}))?\.parquet"
)
_FIRST_SECONDS, _LONGEST_SECONDS = 1.0, 30.0


class Part(NamedTuple):
    path: Path
    series_id: str
    span: range | None  # from its first deal to its last; None for deals from a file
    digest: str | None  # None in format 1

    def _bytes(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(
                f"cannot read {self.path}: {error.strerror}. Check its permissions."
            ) from None

    def read(self, kind: RowKind, entry: Entry) -> pa.Table | None:
        """Its rows, as those of the entry's series. None if the file is damaged or gone."""
        import pyarrow.parquet as pq

        data = self._bytes()
        if self.digest not in (None, short_digest(data)):
            return None
        try:
            file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
            rows = file.read(use_threads=False).replace_schema_metadata()
            if self.digest is None:
                return self._upgraded(rows, kind, entry)
        except (pa.ArrowException, OSError, ValueError, KeyError):
            return None
        rows = rows.cast(kind.schema)
        renamed = self.series_id != entry.id
        return with_columns(rows, entry.series.repeated(len(rows))) if renamed else rows

    def _upgraded(self, rows: pa.Table, kind: RowKind, entry: Entry) -> pa.Table | None:
        if self.span is not None and deal_numbers(rows).tolist() != list(self.span):
            return None
        return format_1_rows(rows, kind, entry.series)


def _part_at(path: Path) -> Part | None:
    if not (name := _NAME.fullmatch(path.name)):
        return None
    span = range(int(name["first"]), int(name["last"]) + 1) if name["first"] else None
    return None if span == range(0) else Part(path, name["id"], span, name["digest"])


class PartList:
    """A folder's parts, as they were when it was made."""

    def __init__(self, folder: Path) -> None:
        self.by_id: dict[str, list[Part]] = {}
        for part in filter(None, map(_part_at, sorted(folder.glob("*/*.parquet")))):
            self.by_id.setdefault(part.series_id, []).append(part)

    def of(self, entry: Entry) -> list[Part]:
        """Those of deals from files, then the others in the order of their deals."""
        parts = [
            part for each in (entry.id, *entry.former_ids) for part in self.by_id.get(each, [])
        ]
        own = [part for part in parts if part.path.parent.name == entry.series.table]
        return sorted(own, key=lambda part: part.span.start if part.span else 0)

    def listed_rows(self, entry: Entry, kind: RowKind | None) -> Iterator[pa.Table]:
        """The deal columns of a series' rows from files. A kind that is not known has none."""
        for part in self.of(entry):
            if kind and part.span is None and (rows := part.read(kind, entry)):
                yield rows.select(DEAL_FIELDS)


@functools.cache
def _metadata() -> dict[bytes, bytes]:
    """Tells pandas that `deal` is whole numbers with blanks, which it would make floats."""
    frame = pd.DataFrame({"deal": pd.array([], pd.Int64Dtype())})
    for_pandas = pa.Schema.from_pandas(frame, preserve_index=False).metadata
    return {**for_pandas, b"pauchok_format_version": str(FORMAT_VERSION).encode()}


def write_part(folder: Path, entry: Entry, rows: pa.Table) -> Path:
    """The rows are either all from a file, or all from ranges and in order."""
    import pyarrow.parquet as pq

    buffer = pa.BufferOutputStream()
    pq.write_table(
        rows.replace_schema_metadata(_metadata()),
        buffer,
        use_dictionary=[name for name in rows.column_names if name not in DEAL_FIELDS],
        column_encoding={"deal": "DELTA_BINARY_PACKED"},
    )
    data = buffer.getvalue().to_pybytes()
    span = f"{rows['deal'][0]}-{rows['deal'][-1]}" if rows["label"].null_count else "own"
    path = folder / entry.series.table / f"{entry.id}-{span}.{short_digest(data)}.parquet"
    with replacing(path) as file:
        file.write(data)
    return path


class PartWriter:
    """Gathers the rows of one request. Parts grow as a run goes on, so a long one makes few."""

    def __init__(self, folder: Path, kind: RowKind, entry: Entry) -> None:
        self._folder = folder
        self._kind = kind
        self._entry = entry
        self._tables: list[pa.Table] = []
        self._since = time.monotonic()
        self._seconds = _FIRST_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """The rows gathered are saved however the block ends."""
        self._flush()

    def add(self, rows: pa.Table) -> None:
        if not self._tables:
            self._since = time.monotonic()
        self._tables.append(rows)
        overdue = time.monotonic() - self._since > self._seconds
        if overdue or sum(map(len, self._tables)) >= self._kind.rows_a_part:
            self._flush()
            self._seconds = min(1.3 * self._seconds, _LONGEST_SECONDS)

    def _flush(self) -> None:
        tables, self._tables = self._tables, []
        if tables:
            rows = with_deal_numbers(pa.concat_tables(tables), self._entry.series.game)
            write_part(self._folder, self._entry, rows)
