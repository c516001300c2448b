"""JSON as one value, a list of values or JSON Lines, with the line on which each value starts."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.formats.cards import NUMBERED_CARDS
from pauchok.engine.formats.sources import OPENING_LINES, Source, on_line

_START = re.compile(
    r"""[ \t]*(?:
        \{ \s* (?: ["'}] | \w+\s*: | \Z )  # a key comes next, unlike in {3F25-…}, a GUID
      | \[ \s* (?: \{\s*["'}] | " | \[\s*["0-9] | \]\s*\Z | [0-9]+\s*(?:,|\]\s*\Z) )
    )""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r"(?:[\s,]|(?:#|//).*)*")
_DECODER = json.JSONDecoder()


class Value(NamedTuple):
    line: int
    value: Any
    fault: str = ""  # why it could not be read

    def checked(self) -> Any:
        if self.fault:
            raise on_line(self.line, self.fault)
        return self.value


def json_start(source: Source) -> int | None:
    """The number of the line on which JSON starts, if it does."""
    offset = 0
    for line in source.lines[:OPENING_LINES]:
        if _START.match(source.text, offset):
            return line.number
        offset += len(line.text) + 1
    return None


def _decode(text: str, offset: int, line: int) -> tuple[Value, int]:
    """The value at this offset, and where to go on: after it, or after a line that is spoilt."""
    try:
        value, end = _DECODER.raw_decode(text, offset)
        return Value(line, value), end
    except json.JSONDecodeError as error:
        where = f" on line {error.lineno}" if error.lineno > line + 1 else ""
        fault = f"this is not valid JSON ({error.msg}{where}). Fix it."
    except ValueError:
        fault = "a number here has thousands of digits. Shorten it."
    except RecursionError:
        fault = "this JSON is nested too deeply. Is it the right file?"
    return Value(line, None, fault), text.find("\n", offset) + 1 or len(text)


def json_values(source: Source, first_line: int) -> Iterator[Value]:
    """An outermost list is given item by item."""
    text = source.text
    offset = sum(len(line.text) + 1 for line in source.lines[: first_line - 1])
    line = first_line
    counted_to = offset
    open_list = None
    while (offset := _BETWEEN.match(text, offset).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted_to, offset)
        counted_to = offset
        if text[offset] == ("]" if open_list else "["):
            open_list = None if open_list else line
            offset += 1
        else:
            value, offset = _decode(text, offset, line)
            yield value
    if open_list:
        yield Value(open_list, None, "the list that starts here never ends. Is the file cut short?")


def keyed(value: Any) -> dict[str, Any]:
    """An object with its keys in lower case. Any other value has no keys."""
    return {key.lower(): each for key, each in value.items()} if isinstance(value, dict) else {}


def texts(value: Any, what: str) -> list[str]:
    if isinstance(value, list) and set(map(type, value)) == {int}:
        raise InputError(NUMBERED_CARDS)
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise InputError(f'{what} must be a list of cards, such as ["9H", "TS"].')
    return value
