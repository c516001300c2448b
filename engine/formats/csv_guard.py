"""Keeps a spreadsheet from running a user's text in a CSV file as a formula."""

import re

# Where a semicolon is the list separator, a spreadsheet starts a new cell after each one.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=[\s"']*[-=+@＝＋－＠\t\r])"""
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def guarded(text: str) -> str:
    """The text with an apostrophe before whatever could start a formula."""
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    return re.sub(_CELL_START + _FORMULA, r"\1'", text)


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return re.sub(_CELL_START + "'" + _FORMULA, r"\1", cell)
