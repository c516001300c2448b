"""Tables: finding the header, and the one CSV reader."""

import csv
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pauchok.engine.formats.csv_guard import unguarded
from pauchok.engine.formats.sources import (
    OPENING_LINES,
    Line,
    Source,
    is_blank,
    is_comment,
    on_line,
)

ALIGNED = "  "  # stands for two spaces or more
_DELIMITERS = ("\t", ";", "|", ",", ALIGNED, " ")

# The headings of a column of deal numbers, as `heading_key` gives them, the surest first.
NUMBER_HEADINGS = (
    *("deal", "deals", "dealnumber", "dealnumbers", "dealno", "dealnum", "gamenumber"),
    *("gamenumbers", "gameno", "gamenum", "номеррасклада", "номеригры", "noрасклада", "расклад"),
    *("расклады", "seed", "seeds", "randomseed", "dealseed", "gameseed", "сид"),
)
ID_HEADINGS = (
    *("dealid", "number", "numbers", "номер", "game", "games", "gameid", "игра", "партия"),
    *("id", "label"),
)
DEAL_HEADINGS = (*NUMBER_HEADINGS, *ID_HEADINGS)
_OTHER_HEADINGS = (
    *("cards", "moves", "player", "result", "won", "status", "time", "score", "level"),
    *("variant", "suits", "rules"),
)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_LONGEST_HEADER = 4000


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, index: int | None) -> str:
        return self.cells[index].strip() if index is not None and index < len(self.cells) else ""


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]

    @property
    def keys(self) -> list[str]:
        return list(map(heading_key, self.names))

    def columns(self, headings: Iterable[str]) -> list[int]:
        """The columns that have these headings, in the headings' order."""
        keys = self.keys
        present = [heading for heading in headings if heading in keys]
        if present and keys.count(present[0]) > 1:
            raise on_line(self.line, f"two columns are headed `{present[0]}`. Rename one.")
        return [keys.index(heading) for heading in present]

    def without(self, names: Collection[str]) -> "Header":
        """With these columns left unnamed."""
        return self._replace(names=["" if name in names else name for name in self.names])

    def others(self, used: Collection[int | None]) -> list[str]:
        return [name for index, name in enumerate(self.names) if index not in used]

    def column(self, *headings: str) -> int | None:
        return next(iter(self.columns(headings)), None)


def heading_key(name: str) -> str:
    """`Game number`, `game_number` and `gameNumber` are one heading."""
    return re.sub(r"[\W_]", "", name.casefold().replace("№", "no"))


def note_ids_as_numbers(source: Source, heading: str) -> None:
    """A site's own ids look just like deal numbers, and would give other cards."""
    if heading_key(heading) in ID_HEADINGS:
        source.warn(
            f"the column `{heading}` is taken for deal numbers, as PySolFC deals them. If these "
            "are ids of your own, add each deal's `cards`."
        )


def plain_cell(text: str) -> str:
    """A cell's text, without what keeps a spreadsheet from taking it for a formula or a number."""
    if match := _KEPT_AS_TEXT.fullmatch(text):
        return match[1]
    return unguarded(text)


def read_rows(
    lines: Sequence[Line], delimiter: str, ignored: Callable[[Line], bool] = lambda _: False
) -> Iterator[Row]:
    """The rows of consecutive lines, but for blank ones and those that are `ignored`."""
    texts: Iterable[str] = (
        "\n" if is_blank(line.text) or ignored(line) else line.text.strip(" ") + "\n"
        for line in lines
    )
    if delimiter == ALIGNED:
        texts = (re.sub(" {2,}", "\t", text) for text in texts)
    sign = "\t" if delimiter == ALIGNED else delimiter
    reader = csv.reader(texts, delimiter=sign, skipinitialspace=True, strict=True)
    start = 0
    try:
        for cells in reader:
            if cells:
                yield Row(lines[start].number, cells)
            start = reader.line_num
    except csv.Error:
        raise lines[start].error("this row cannot be read as CSV. Check its quotes.") from None


def split_cells(text: str, delimiter: str) -> list[str]:
    """One line's cells, or none if its quotes do not suit this delimiter."""
    try:
        return next(read_rows([Line(0, text)], delimiter), Row(0, [])).cells
    except ValueError:
        return []


def ways_to_split(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each delimiter that cuts this line apart, the likeliest first, with the cells."""
    for delimiter in _DELIMITERS:
        if delimiter in text and len(cells := split_cells(text, delimiter)) > 1:
            yield delimiter, [cell.strip() for cell in cells]


def _as_header(line: Line, below: str, headings: Collection[str]) -> Header | None:
    """Words between spaces, or after a #, are a header only if the next line has as many cells."""
    for delimiter, names in ways_to_split(line.text[:_LONGEST_HEADER]):
        header = Header(line.number, delimiter, names)
        keys = set(header.keys)
        if keys.isdisjoint(headings):
            continue
        fits = len(split_cells(below, delimiter)) == len(names)
        if delimiter == " " and keys <= {*headings, *DEAL_HEADINGS, *_OTHER_HEADINGS}:
            is_header = heading_key(line.text) not in headings and (fits or "cards" in keys)
        else:
            is_header = delimiter != " " and (fits or not is_comment(line.text))
        if is_header:
            return header
    return None


def find_header(
    source: Source, headings: Collection[str], is_data: Callable[[str], object]
) -> Header | None:
    """The widest line above the data that has several cells and one of these headings."""
    filled = [line for line in source.lines[:OPENING_LINES] if not is_blank(line.text)]
    found = None
    for line, below in itertools.pairwise([*filled, Line(0, "")]):
        if is_data(line.text):
            break
        header = _as_header(line, below.text, headings)
        if header and (not found or len(header.names) > len(found.names)):
            found = header
    return found


def rows_under(source: Source, header: Header) -> Iterator[Row]:
    """A comment with a cell for each column might be a row, so it is named as skipped."""

    def ignored(line: Line) -> bool:
        if not line.text.lstrip().startswith(("# ", "//", "##")):
            return False
        if len(split_cells(line.text, header.delimiter)) == len(header.names):
            source.skip(line, "a comment")
        return True

    return read_rows(source.lines[header.line :], header.delimiter, ignored)
