"""An .xlsx workbook as tab-separated text, so that every reader of tables takes it."""

import csv
import io
import warnings
import zipfile
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError

ZIP_START = b"PK\x03\x04"

_FIRST_ROUNDED = 10**15  # a numeric cell keeps fifteen digits
_XML_PER_TEXT = 16  # bytes of a workbook's XML allowed for each byte of text


def _cell_text(value: object) -> str:
    if isinstance(value, int | float) and abs(value) >= _FIRST_ROUNDED:
        return f"{value:.14E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value in (None, '=""') else " ".join(str(value).split())


class _Sheet(NamedTuple):
    visible: bool
    rows: list[list[Any]]

    @property
    def length(self) -> int:
        return sum(map(any, self.rows))


def _value(cell: Any) -> Any:
    """A formula that gave an empty text has the type `str`. One never computed has none."""
    return "" if cell.value is None and cell.data_type == "str" else cell.value


def _sheets(data: bytes, computed: bool) -> dict[str, _Sheet]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # type: ignore[union-attr, unused-ignore]
            rows = [list(map(_value, row)) for row in sheet.iter_rows()]
            sheets[sheet.title] = _Sheet(sheet.sheet_state == "visible", rows)
    return sheets


def _filled_sheets(data: bytes) -> dict[str, _Sheet]:
    """A formula gives its saved value, or else its own text."""
    sheets = _sheets(data, computed=False)
    cells = (cell for sheet in sheets.values() for row in sheet.rows for cell in row)
    if any(isinstance(cell, str) and cell.startswith("=") for cell in cells):
        for title, computed in _sheets(data, computed=True).items():
            for row, values in zip(sheets[title].rows, computed.rows, strict=True):
                pairs = zip(row, values, strict=True)
                row[:] = [typed if value is None else value for typed, value in pairs]
    return {title: sheet for title, sheet in sheets.items() if sheet.length}


def _longest_sheet(data: bytes) -> tuple[str, list[str]]:
    sheets, text = _filled_sheets(data), io.StringIO()
    if sheets:
        title = max(sheets, key=lambda each: (sheets[each].visible, sheets[each].length))
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerows(map(_cell_text, row) for row in sheets.pop(title).rows)
    return text.getvalue(), list(sheets)


def workbook_text(data: bytes, name: str, limit: int) -> tuple[str, list[str]]:
    """The visible sheet with the most rows, and the names of the others that hold anything."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= limit * _XML_PER_TEXT:
            return _longest_sheet(data)
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{name} is not a text file or an .xlsx workbook. Save it as plain text, CSV or .xlsx."
        ) from None
    raise InputError(f"{name} unpacks to more than the limit. Is it the right file?")
