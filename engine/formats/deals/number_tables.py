"""A table with a column of deal numbers."""

import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.numbers import (
    bare,
    number_tokens,
    read_number,
    split_note,
    starts_with_a_deal,
)
from pauchok.engine.formats.deals.written import WrittenNumbers
from pauchok.engine.formats.sources import Source, on_line
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    Header,
    find_header,
    heading_key,
    rows_under,
)

_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "mean", "итого", "всего", "среднее")
_GROUPED = re.compile(r"#?[0-9]+([ ,][0-9]{3,5})+")


def number_header(source: Source) -> Header | None:
    header = find_header(source, DEAL_HEADINGS, starts_with_a_deal)
    return header if header and sum(map(bool, header.names)) > 1 else None


def _number_in(cell: str) -> int:
    text = cell if cell.isdigit() else split_note(bare(cell))[0]
    if len(number_tokens(text)) > 1 and not _GROUPED.fullmatch(text):
        raise InputError(f"{quote(text)} could be one deal or several. Write one a row.")
    return read_number(text or cell)


def read_table(source: Source, header: Header) -> WrittenNumbers:
    source.skip_titles(header.line, starts_with_a_deal)
    column, *others = header.columns(DEAL_HEADINGS)
    label = header.column("label") if others else None  # our own tables keep long numbers there
    numbers = WrittenNumbers(f"the column `{header.names[column]}`")
    for row in rows_under(source, header):
        if heading_key(row.cell(0)) in _TOTALS:
            source.skip(source.line(row.line), "a row of totals")
            continue
        overflows = any(map(str.strip, row.cells[len(header.names) :]))
        try:
            if overflows and (column or row.cell(1).isdigit()):
                raise InputError(
                    f"this row is wider than the header on line {header.line}. Put quotes around "
                    "a cell that holds the separator."
                )
            numbers.add(_number_in(row.cell(column) or row.cell(label)), row.line)
        except InputError as error:
            raise on_line(row.line, error) from None
    return numbers
