"""Openings one under another, as `deal` prints a range of them."""

import itertools
import re

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards.columns import read_columns
from pauchok.engine.formats.boards.text import sort_lines
from pauchok.engine.formats.boards.written import Pile
from pauchok.engine.formats.deals.openings import WrittenOpenings
from pauchok.engine.formats.layouts import Layout
from pauchok.engine.formats.sources import Source

_HEADING = re.compile(r"# .{1,200}?, ([124]) suits?(?: \(.*?\))?, deal (.+)")


def is_printed(source: Source) -> bool:
    """A heading above a column. Above a list or a table, it is only a comment."""
    first, second, *_ = [*source.text[:4000].lstrip().split("\n"), ""]
    column = re.fullmatch(r"(?:<?[A2-9TJQK][CSHD]>? ?){1,40}", second.strip())
    return bool(_HEADING.fullmatch(first) and column)


def _names(pile: Pile) -> list[str]:
    return [str(written.card or "??") for written in pile]


def read_printed(source: Source) -> WrittenOpenings:
    openings = WrittenOpenings(source, "boards")
    headings = {line: match for line in source.lines if (match := _HEADING.fullmatch(line.text))}
    ends = [line.number - 1 for line in itertools.islice(headings, 1, None)]
    for (line, heading), end in itertools.zip_longest(headings.items(), ends):
        found = sort_lines(source, source.lines[line.number : end])
        columns = read_columns([each for each in found.table if each.text])
        layout = Layout(
            list(map(_names, columns)),
            tuple(sum(card.face_down for card in column) for column in columns),
            _names(found.board.stock),
            _names(found.board.foundations),
            suits=heading[1],
            label=heading[2],
        )
        try:
            openings.add(layout, line.number)
        except InputError as error:
            raise line.error(error) from None
    return openings
