"""A user's file while it is read: its lines, and the notes on what became of them."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from pauchok.engine.errors import InputError, in_source, quote
from pauchok.engine.formats.cards import holds_a_card
from pauchok.engine.formats.workbooks import ZIP_START, workbook_text
from pauchok.engine.textfiles import (
    CODE_PAGES_OF_NAMES,
    TYPED_FILE_LIMIT,
    decode,
    display_name,
    plain_text,
    read_bytes,
)

OPENING_LINES = 200  # a file shows its form within so many
DATE = re.compile(
    r"""
    \b[12][09][0-9]{2} ([-/.]) [01][0-9] \1 [0-3][0-9] (?![-0-9])      # 2026-03-04
    | \b[0-3]?[0-9] ([-/.]) [0-3]?[0-9] \2 [12][09][0-9]{2} (?![-0-9])  # 4.3.2026
    | (?<![0-9]) [0-2]?[0-9] (?::[0-5][0-9]){1,2} \b                    # 10:00
    """,
    re.VERBOSE,
)

_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])|^\W*[^\W\d_]\W*$")
_MARKUP = re.compile(r'<[?!/]|<[a-z]{3}|[{}]|":')
_RULE = re.compile(r"[\s|:+]*(?:[-=_─—]{3}|-=-)[-=_─—\s|:+]*")
_EMPTY_CELLS = ' \t,;|"\u00a0'
_LONGEST_TITLE = 1000
_MOST_QUOTED = 3

_log = logging.getLogger("pauchok")


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: object) -> InputError:
        return on_line(self.number, cause)


def on_line(number: int, cause: object) -> InputError:
    return InputError(f"line {number}: {cause}")


@contextlib.contextmanager
def reading_line(number: int) -> Iterator[None]:
    """An error in the block is given this line's number."""
    try:
        yield
    except InputError as error:
        raise on_line(number, error) from None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def without_comment(text: str) -> str:
    return re.split(r"#|//", text, maxsplit=1)[0]


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "//", "```"))


def is_blank(text: str) -> bool:
    """A row of empty cells and a ruled line hold nothing either."""
    return not text.strip(_EMPTY_CELLS).strip() or bool(_RULE.fullmatch(text))


def is_title(text: str, holds_data: Callable[[str], object] = lambda _: False) -> bool:
    """Words that hold no card, and nothing that the reader at hand could take for its data."""
    if len(text) > _LONGEST_TITLE or _MARKUP.search(text) or not _WORD.search(text):
        return False
    return not holds_a_card(text) and not holds_data(DATE.sub(" ", text))


def number_spans(numbers: Iterable[int]) -> str:
    spans: list[list[int]] = []
    for number in numbers:
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in spans)


@dataclass
class Source:
    """As a context, it adds its name to an error, and gives its notes only if there is none."""

    name: str
    text: str
    summary: str = ""
    _warnings: list[str] = field(default_factory=list)
    _skipped: dict[str, list[Line]] = field(default_factory=dict)

    @classmethod
    def open(
        cls,
        path: str | Path,
        encoding: str | None,
        limit: int = TYPED_FILE_LIMIT,
        code_pages: tuple[str, ...] = CODE_PAGES_OF_NAMES,
    ) -> Self:
        """A workbook becomes tab-separated text, with a line for each row."""
        name = display_name(path)
        data = read_bytes(path, limit)
        if not data.startswith(ZIP_START):
            return cls(name, decode(data, name, encoding, code_pages))
        text, other_sheets = workbook_text(data, name, limit)
        source = cls(name, plain_text(text))
        for sheet in other_sheets:
            source.warn(f"skipped the sheet {quote(sheet)}. Only the longest visible one is read.")
        return source

    @cached_property
    def lines(self) -> list[Line]:
        texts = self.text.removesuffix("\n").split("\n")
        return [Line(number, text) for number, text in enumerate(texts, 1)]

    def line(self, number: int) -> Line:
        return self.lines[number - 1]

    def content(self, last: int | None = None) -> Iterator[Line]:
        """The lines, up to that number, that are neither blank nor comments."""
        lines = self.lines[:last]
        return (line for line in lines if not is_blank(line.text) and not is_comment(line.text))

    def refusal(self, cause: str) -> InputError:
        """For a file in no known form: an error at its first line."""
        first = next(self.content(), None)
        return first.error(cause) if first else InputError(cause)

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def note_unused(self, headings: Iterable[str]) -> None:
        """Name the columns, or the keys of JSON objects, that were not read."""
        if names := [quote(name) for name in dict.fromkeys(headings) if name.strip()]:
            columns = "column" if len(names) == 1 else "columns"
            self.warn(f"did not use the {columns} {', '.join(names)}.")

    def skip(self, line: Line, reason: str = "a title") -> None:
        self._skipped.setdefault(reason, []).append(line)

    def skip_titles(self, before: int, holds_data: Callable[[str], object]) -> None:
        """Account for the lines above the one where the data start."""
        for line in self.content(before - 1):
            if not is_title(line.text, holds_data) and not is_blank(DATE.sub("", line.text)):
                raise line.error(
                    f"{quote(line.text.strip())} is not like the lines below it, and cannot be a "
                    "title. Fix it, or put `# ` before it."
                )
            self.skip(line)

    def _notes(self) -> Iterator[str]:
        for reason, lines in self._skipped.items():
            if len(lines) > _MOST_QUOTED:
                numbers = number_spans(line.number for line in lines)
                yield f"skipped lines {numbers}, each as {reason}."
                continue
            for line in lines:
                text = quote(" ".join(line.text.split()))
                yield f"skipped line {line.number}, {text}, as {reason}."
        yield from self._warnings

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):
            raise type(error)(str(in_source(self.name, error))) from None
        if error is None:
            for note in self._notes():
                _log.warning(f"Note: {self.name}: {note}")
            if self.summary:
                _log.info(self.summary)
