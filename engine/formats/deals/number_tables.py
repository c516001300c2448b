"""Tables of deal numbers: one with a header, or the log that PySolFC saves."""

import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.games import WrittenDeals
from pauchok.engine.formats.deals.numbers import (
    bare,
    number_tokens,
    read_number,
    split_note,
    starts_with_a_deal,
)
from pauchok.engine.formats.game_columns import GameColumns, game_in_title
from pauchok.engine.formats.sources import OPENING_LINES, Line, Source, on_line, reading_line
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    Header,
    find_header,
    heading_key,
    note_ids_as_numbers,
    rows_under,
)
from pauchok.engine.game.catalogue import is_called
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.variants import GameChoice

_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "mean", "итого", "всего", "среднее")
_GROUPED = re.compile(r"#?[0-9]+([ ,][0-9]{3,5})+")
_LOG_ROW = re.compile(
    r"\s*([^\W\d].*?)\s+(\S+)\s+[0-9]{4}-[0-9]{2}-[0-9]{2} +[0-9]{2}:[0-9]{2}\s+\S.*"
)
_LONGEST_LOG_ROW = 200


def number_header(source: Source) -> Header | None:
    header = find_header(source, DEAL_HEADINGS, starts_with_a_deal)
    return header if header and sum(map(bool, header.names)) > 1 else None


def _number_in(cell: str) -> int:
    text = cell if cell.isdigit() else split_note(bare(cell))[0]
    if len(number_tokens(text)) > 1 and not _GROUPED.fullmatch(text):
        raise InputError(f"{quote(text)} could be one deal or several. Write one a row.")
    return read_number(text or cell)


def read_table(source: Source, header: Header) -> WrittenDeals:
    source.skip_titles(header.line, starts_with_a_deal)
    rows = list(rows_under(source, header))
    while rows and heading_key(rows[-1].cell(0)) in _TOTALS:
        source.skip(source.line(rows.pop().line), "a row of totals")
    games = GameColumns.under(header, rows[:1])
    header = header.without(games.fields)
    if not header.columns(DEAL_HEADINGS):
        raise on_line(header.line, "no column holds deal numbers. Head theirs `deal`.")
    column, *others = header.columns(DEAL_HEADINGS)
    label = header.column("label") if others else None  # our own tables keep long numbers there
    deals = WrittenDeals(source, f"the column `{header.names[column]}`")
    for row in rows:
        overflows = any(map(str.strip, row.cells[len(header.names) :]))
        with reading_line(row.line):
            if overflows and (column or row.cell(1).isdigit()):
                raise InputError(
                    f"this row is wider than the header on line {header.line}. Put quotes around "
                    "a cell that holds the separator."
                )
            number = _number_in(row.cell(column) or row.cell(label))
            deals.add_number(number, row.line, games.game_of(row))
    note_ids_as_numbers(source, header.names[column])
    source.note_unused(header.others((column, label)))
    return deals


def _log_row(line: Line) -> re.Match[str] | None:
    return _LOG_ROW.fullmatch(line.text) if len(line.text) <= _LONGEST_LOG_ROW else None


def first_log_row(source: Source) -> int | None:
    return next((line.number for line in source.content(OPENING_LINES) if _log_row(line)), None)


def read_pysol_log(source: Source, start: int, choice: GameChoice) -> WrittenDeals:
    """A log of several games gives the rows of those chosen. A deal played again counts once."""
    source.skip_titles(start, lambda text: re.search(r"\s[0-9]+\s", text))
    rows = []
    for line in source.content():
        if match := _log_row(line):
            rows.append((line, match[1], match[2]))
        elif line.number > start:
            raise line.error(f"{quote(line.text)} is not a row of PySolFC's log. Take it out.")
    deals = WrittenDeals(source, "PySolFC's log")
    several = len({title for _, title, _ in rows}) > 1
    chosen = [game.variant for game in choice.games()]
    # Beside `Spider (2 suits)`, plain `Spider` is of four.
    usual_suits = 4 if any("suit" in title for _, title, _ in rows) else None
    seen = set()
    for line, title, text in rows:
        with reading_line(line.number):
            game = game_in_title(title)
            game = game._replace(suits=game.suits or usual_suits)
            if several and not any(is_called(variant, game.variant) for variant in chosen):
                source.skip(line, "another game")
            elif (game, number := parse_deal_number(text)) in seen:
                source.skip(line, "a deal played again")
            else:
                seen.add((game, number))
                deals.add_number(number, line.number, game)
    if not deals:
        raise InputError(f"this log of several games has no {chosen[0].title}. Give --variant.")
    return deals
