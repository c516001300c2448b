"""A list of deal numbers, as people type it."""

import itertools
import re
from collections.abc import Iterator

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.games import WrittenDeals
from pauchok.engine.formats.deals.numbers import (
    bare,
    number_tokens,
    read_number,
    split_note,
    starts_with_a_deal,
    without_counts_and_dates,
)
from pauchok.engine.formats.deals.written import FORMS
from pauchok.engine.formats.sources import Line, Source, is_blank, is_title
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    heading_key,
    note_ids_as_numbers,
    ways_to_split,
)

_GROUPED = re.compile(r"#?[1-9][0-9]{0,2}([, ])[0-9]{3}(?:\1[0-9]{3})*")
_MISSING_VALUE = re.compile(r"#.*|nan|inf(inity)?|n/?a|null|none", re.IGNORECASE)
_WIDEST_GUESSED_TABLE = 5


def _holds_a_number(text: str) -> bool:
    """Or what may be one mistyped, such as l005, or a spreadsheet's word for a missing one."""
    words = re.findall(r"[^\W_]+", without_counts_and_dates(text))
    numeric = any(w[0].isdigit() or 2 * sum(map(str.isdigit, w)) > len(w) for w in words)
    return numeric or bool(_MISSING_VALUE.fullmatch(text.strip()))


def _has_counts(note: str) -> bool:
    """`hard, 1941 easy` goes on to another deal, and `won, 54 moves` does not."""
    return bool(re.search(r"[0-9] ?(?:move|min|sec|point|tr[yi]|ход|мин)", note, re.IGNORECASE))


class ListReader:
    """Reads a list line by line. What one line leaves in doubt, the others may settle."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._deals = WrittenDeals(source, "a list of numbers")
        self._numbers: list[int] = []
        self._one_a_line = False  # a heading such as `deal` says so
        self._title: Line | None = None
        self._widths: set[int] = set()
        self._doubtful: Line | None = None  # the first like `12 345`
        self._several: Line | None = None  # the first that surely holds several deals

    def _read_top(self, line: Line, text: str) -> bool:
        key = heading_key(text)
        if key in DEAL_HEADINGS:
            self._one_a_line = not key.endswith(("s", "ы"))
            self._deals.origin = f"the column `{text}`"
            note_ids_as_numbers(self._source, text)
        elif is_title(text, _holds_a_number):
            self._title = line
            self._source.skip(line)
        else:
            return False
        return True

    def _numbers_in(self, line: Line, text: str) -> Iterator[int]:
        if text.isdigit():  # the usual line, kept quick
            self._widths.add(1)
            yield read_number(text)
            return
        while text:
            text, note = split_note(text)
            grouped = _GROUPED.fullmatch(text)
            tokens = [text] if grouped and self._one_a_line else number_tokens(text)
            if grouped and len(tokens) > 1:
                self._doubtful = self._doubtful or line
            elif len(tokens) > 1:
                self._several = self._several or line
            self._widths.add(0 if note or ", " in text else len(tokens))
            yield from map(read_number, tokens)
            _, *rest = re.split(r"[,;] *", note, maxsplit=1)
            text = rest[0] if rest and starts_with_a_deal(rest[0]) and not _has_counts(note) else ""
            if not text and _holds_a_number(note):
                self._source.warn(f"line {line.number}: skipped the note {quote(note)}.")

    def _check_doubts(self) -> None:
        if self._doubtful and not self._several:
            raise self._doubtful.error(
                f"{quote(self._doubtful.text.strip())} could be one deal or several. Write one a "
                "line in digits alone, or put the heading `deal` above them."
            )
        width, *other_widths = self._widths
        numbers = self._numbers
        if other_widths or not self._several or not 1 < width <= _WIDEST_GUESSED_TABLE:
            return
        splits = ways_to_split(self._title.text.strip()) if self._title else ()
        headed = any(sign.strip(" ") and len(cells) == width for sign, cells in splits)
        ascending = all(left < right for left, right in itertools.pairwise(numbers))
        if headed or (len(numbers) > width and not ascending):
            raise self._several.error(
                "these lines could be a list of deals, or a table with other columns. Head the "
                "deals' column `deal`, or write one deal a line."
            )

    def read(self) -> WrittenDeals:
        for line in self._source.lines:
            text = line.text if line.text.isdigit() else bare(line.text)
            if is_blank(text) or (not self._numbers and self._read_top(line, text)):
                continue
            try:
                for number in self._numbers_in(line, text):
                    self._deals.add_number(number, line.number)
                    self._numbers.append(number)
            except InputError as error:
                foreign = not self._numbers and not starts_with_a_deal(text)
                raise line.error(
                    f"{error} Put `# ` before a title. {FORMS}" if foreign else error
                ) from None
        if self._numbers:
            self._check_doubts()
        return self._deals
