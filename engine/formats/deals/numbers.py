"""A list of deal numbers."""

import csv
import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.written import Labels, on_line
from pauchok.engine.game.deal_numbers import parse_deal_number

# A # also starts a deal number, and a spreadsheet's errors, such as #N/A and #REF!.
_COMMENT = re.compile(r"(#(?![0-9]|N/A|[A-Z/0]+[!?])|//).*")
_GROUPED = re.compile(r"#?[0-9]{1,3}(,[0-9]{3})+")
_HEADINGS = ("deal", "deals", "deal number", "number", "game", "id")
_NOT_A_TITLE = re.compile(r"#.*|nan|inf(inity)?|n/?a|null|none", re.IGNORECASE)


def _heading(content: str) -> tuple[str, int] | None:
    """The delimiter and the column of deal numbers, if this line heads them."""
    delimiter = next((sign for sign in "\t;|," if sign in content), ",")
    names = [cell.strip(' "').lower().replace("_", " ") for cell in content.split(delimiter)]
    return next(((delimiter, names.index(name)) for name in _HEADINGS if name in names), None)


def _is_title(content: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}|^[^\W\d]\W*$", content)) and not _NOT_A_TITLE.fullmatch(
        content
    )


def _numbers_in(content: str, heading: tuple[str, int] | None) -> list[int]:
    if _GROUPED.fullmatch(content.strip(' "')):
        raise InputError(
            f"{quote(content)} could be one deal or several. Write one a line, without commas."
        )
    tokens = re.findall(r'[^\s,;|"]+', content)
    if heading and tokens:
        delimiter, column = heading
        tokens = [*next(csv.reader([content], delimiter=delimiter))[column:], ""][:1]
    return [parse_deal_number(token.removesuffix(".0")) for token in tokens]


def read_numbers(text: str) -> list[int]:
    labels, heading, wide = Labels(), None, False
    for line, raw in enumerate(text.split("\n"), 1):
        content = _COMMENT.sub("", raw).strip(" ")
        if not labels.lines and not heading and _is_title(content.strip()):
            heading, wide = _heading(content), len(re.findall(r"[^\t;|,]+", content)) > 1
            continue
        try:
            for number in _numbers_in(content, heading if wide else None):
                labels.add(str(number), line)
        except (InputError, csv.Error) as error:
            raise on_line(line, error) from None
    return list(map(int, labels.lines))
