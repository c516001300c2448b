"""A deal number in a line or a cell, among the words and signs that people put around it."""

import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.sources import DATE
from pauchok.engine.game.deal_numbers import parse_saved_deal_number

# A # also starts a deal number, and a spreadsheet's errors, such as #N/A and #REF!.
_COMMENT = re.compile(r"(#(?![0-9]|ms[0-9]|N/A|[A-Z/0]+[!?])|//).*")
_BULLET = re.compile(r"^(?:[-*•]|[0-9]{1,4}[.)]) +(?=\S)")
_NAMED = re.compile(
    r"(?:[^\W\d]+ )*?(?:(?:game|deal|seed)(?:s:)?|расклад|игра|партия|номер|number|no\.?|№)"
    r"(?: number| no\.?| id)?[ :=#№]*(?=[0-9]|ms)",
    re.IGNORECASE,
)
_COUNT_OR_YEAR = re.compile(
    r"\b[0-9]{1,7} (?=(?:[^\W\d]+ ){0,2}(?:deals|games|seeds|раскладов|игр|партий)\b)"
    r"|\b(?:of|for|from|in|за)(?: [^\W\d]+)? 20[0-9]{2}\b",
    re.IGNORECASE,
)
_NOTE = re.compile(r'(?<=[0-9])(?:"?[-–—\s,;|:]+"?(?=[^\W\d]{2}|\()|(?=\())(?!ms[0-9])')
_TYPESET_SPACE = re.compile(r"(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}\b)")
_RANGE = re.compile(r"#?([1-9][0-9]{0,3})-([1-9][0-9]{0,4})|[0-9]+\.\.+[0-9]+")
_ROUNDED_WITH_A_COMMA = re.compile(r"[0-9],[0-9]+E\+[0-9]+", re.IGNORECASE)


def _could_be_a_range(token: str) -> bool:
    """PySolFC reads 12-345 as one number, but nobody means 1100 by 1-100."""
    match = _RANGE.fullmatch(token)
    if not match or not match[1]:
        return bool(match)
    in_thousands = len(match[1]) < len(match[2]) == 3 and not match[2].endswith("0")
    return int(match[1]) < int(match[2]) and not in_thousands


def read_number(token: str) -> int:
    if not token.isdigit() and (_could_be_a_range(token) or DATE.fullmatch(token)):
        raise InputError(
            f"{quote(token)} could be one deal, or else a range or a date. Write a deal in digits "
            "alone; for a range use --first-deal and --deals."
        )
    return parse_saved_deal_number(token)


def bare(text: str) -> str:
    """Without a comment, a bullet, or the quotes of a table of one column."""
    text = _TYPESET_SPACE.sub("", _COMMENT.sub("", text)).strip(" \t,;|\u00a0")
    if text.startswith('"') and text.endswith('"'):
        text = text[1:-1].replace('""', '"')
    return _BULLET.sub("", text.strip())


def split_note(text: str) -> tuple[str, str]:
    """`Game 617 - hard` is `617` and `hard`."""
    if named := _NAMED.match(text):
        text = text[named.end() :]
    text, *note = _NOTE.split(text, maxsplit=1)
    return text, "".join(note)


def number_tokens(text: str) -> list[str]:
    if _ROUNDED_WITH_A_COMMA.fullmatch(text):
        return [text]
    return re.findall(r'="[^"]*"|[^\s,;|"]+', text)


def without_counts_and_dates(text: str) -> str:
    """The numbers in `Top 10 deals of March 2026` are no deals."""
    return _COUNT_OR_YEAR.sub("", DATE.sub("", text))


def starts_with_a_deal(text: str) -> bool:
    """Does this line start as one of a list, or of a table under its header?"""
    return bool(
        re.match(r"['=\"#]*(?:ms)?[0-9]", split_note(bare(without_counts_and_dates(text)))[0])
    )
