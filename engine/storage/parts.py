"""The Parquet files of a folder. Each is whole or absent, and its name says which deals it has.

Nothing else counts what is stored, so no count can drift from the rows.
"""

import hashlib
import re
import time
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pauchok.engine.errors import InputError
from pauchok.engine.running.tasks import GAMES, SCHEMAS, VERDICTS
from pauchok.engine.storage.manifest import FORMAT_VERSION
from pauchok.engine.writing import replacing

_NAME = re.compile(r"([0-9a-f]{12})-(?:([0-9]+)-([0-9]+)|own-[0-9a-f]+)\.parquet")
_MOST_ROWS = {GAMES: 250_000, VERDICTS: 10_000}
_FIRST_SECONDS, _LONGEST_SECONDS = 1.0, 30.0


class Part(NamedTuple):
    path: Path
    numbers: range | None  # None for a user's own deals

    def read(self) -> pa.Table | None:
        """None if the file is damaged or gone."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(
                f"cannot read {self.path}: {error.strerror}. Check its permissions."
            ) from None
        try:
            file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
            table = file.read(use_threads=False).cast(SCHEMAS[self.path.parent.name])
        except (pa.ArrowException, OSError, ValueError):
            return None
        if self.numbers is None:
            return table
        whole = len(table) == len(self.numbers) and table["deal"][0].as_py() == self.numbers[0]
        return table if whole else None

    def write(self, table: pa.Table) -> None:
        repeated = [name for name in table.column_names if name not in ("deal", "label", "cards")]
        with replacing(self.path) as file:
            pq.write_table(
                table.replace_schema_metadata({"pauchok_format_version": str(FORMAT_VERSION)}),
                file,
                use_dictionary=repeated,
                column_encoding={"deal": "DELTA_BINARY_PACKED"},
                write_page_checksum=True,
            )


def list_parts(folder: Path) -> dict[str, list[Part]]:
    """By series: ranges in the order of their deals, then users' own deals."""
    parts: dict[str, list[Part]] = {}
    for path in sorted(path for kind in SCHEMAS for path in (folder / kind).glob("*.parquet")):
        if match := _NAME.fullmatch(path.name):
            numbers = range(int(match[2]), int(match[3]) + 1) if match[2] else None
            parts.setdefault(match[1], []).append(Part(path, numbers))
    for own in parts.values():
        own.sort(key=lambda part: (part.numbers is None, part.numbers.start if part.numbers else 0))
    return parts


def _part_for(folder: Path, series: str, table: pa.Table) -> Part:
    first, last = table["deal"][0].as_py(), table["deal"][-1].as_py()
    if first is not None:
        return Part(folder / f"{series}-{first}-{last}.parquet", range(first, last + 1))
    digest = hashlib.sha256("\n".join(table["label"].to_pylist()).encode()).hexdigest()[:16]
    return Part(folder / f"{series}-own-{digest}.parquet", None)


class PartWriter:
    """Gathers the rows of one request. Parts grow as a run goes on, so a long one makes few."""

    def __init__(self, folder: Path, kind: str, series: str) -> None:
        self._folder, self._series, self._most_rows = folder / kind, series, _MOST_ROWS[kind]
        self._tables: list[pa.Table] = []
        self._since, self._seconds = time.monotonic(), _FIRST_SECONDS

    def add(self, table: pa.Table) -> None:
        self._tables.append(table)
        overdue = time.monotonic() - self._since > self._seconds
        if overdue or sum(map(len, self._tables)) >= self._most_rows:
            self.flush()
            self._seconds = min(1.3 * self._seconds, _LONGEST_SECONDS)

    def flush(self) -> None:
        tables, self._tables, self._since = self._tables, [], time.monotonic()
        if tables:
            table = pa.concat_tables(tables)
            _part_for(self._folder, self._series, table).write(table)
