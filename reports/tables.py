"""Rows as aligned text and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pauchok.engine.formats.csv_guard import guarded

if TYPE_CHECKING:
    import pandas as pd

_NUMERIC = re.compile(r"[-+−<]?[0-9][0-9,.\s]*%?|")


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


def text_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns of numbers are set to the right."""
    from tabulate import tabulate

    sides = [
        "right" if all(map(_NUMERIC.fullmatch, cells)) else "left"
        for _, *cells in zip(heading, *rows, strict=True)
    ]
    # Given as `headers`, the heading would widen every column by two.
    return tabulate([heading, *rows], tablefmt="plain", disable_numparse=True, colalign=sides)
