"""An .xlsx workbook as tab-separated text, so that every reader of tables takes it."""

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any

from pauchok.engine.errors import InputError

_FIRST_ROUNDED = 10**15  # a numeric cell keeps fifteen digits
_XML_PER_TEXT = 16  # bytes of a workbook's XML allowed for each byte of text


def _cell_text(value: object) -> str:
    if isinstance(value, int | float) and abs(value) >= _FIRST_ROUNDED:
        return f"{value:.14E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else " ".join(str(value).split())


def _sheets(data: bytes, computed: bool) -> dict[str, list[Any]]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # type: ignore[union-attr, unused-ignore]
            sheets[sheet.title] = list(sheet.iter_rows(values_only=True))
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and value.startswith("=")


def _fullest_sheet(data: bytes) -> tuple[list[Any], list[str]]:
    """A formula gives its saved value, or else its own text."""
    sheets = _sheets(data, computed=False)
    title = max(sheets, key=lambda each: sum(map(any, sheets[each])), default="")
    others = [each for each in sheets if each != title]
    rows = sheets.get(title, [])
    if any(map(_is_formula, itertools.chain(*rows))):
        computed = _sheets(data, computed=True).get(title, [])
        for index, values in enumerate(computed):
            pairs = zip(rows[index], values, strict=True)
            rows[index] = [typed if value is None else value for typed, value in pairs]
    return rows, others


def _text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(_cell_text, row) for row in rows)
    return text.getvalue()


def workbook_text(data: bytes, name: str, limit: int) -> tuple[str, list[str]]:
    """The sheet with the most rows, and the names of the others that hold anything."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= limit * _XML_PER_TEXT:
            rows, others = _fullest_sheet(data)
            return _text(rows), others
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{name} is not a text file or an .xlsx workbook. Save it as plain text, CSV or .xlsx."
        ) from None
    raise InputError(f"{name} unpacks to more than the limit. Is it the right file?")
