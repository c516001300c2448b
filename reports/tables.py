"""Rows as aligned text and as CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pauchok.engine.formats.csv_guard import guarded

if TYPE_CHECKING:
    import pandas as pd

_NUMERIC = re.compile(r"[-+−]?[0-9][0-9,.\s]*%?|")


def cell_text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


def _safe_cell(value: object) -> str:
    return guarded(value) if isinstance(value, str) else cell_text(value)


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_safe_cell, row) for row in rows)
    return text.getvalue()


def csv_text(frame: "pd.DataFrame") -> str:
    from pauchok.engine.running.frames import records

    return csv_lines([frame.columns, *(row.values() for row in records(frame))])


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in text)


def text_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns of numbers are set to the right."""
    columns = []
    for column in zip(heading, *rows, strict=True):
        width, numeric = max(map(_width, column)), all(map(_NUMERIC.fullmatch, column[1:]))
        gaps = [" " * (width - _width(cell)) for cell in column]
        columns.append(
            [gap + cell if numeric else cell + gap for cell, gap in zip(column, gaps, strict=True)]
        )
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
