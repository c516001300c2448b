"""A deal number as people type it, and as PySolFC and spreadsheets write it."""

import decimal
import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.shuffles import FIRST_TWISTER_DEAL, LAST_DEAL

_KEPT_AS_TEXT = re.compile(r"'(.*)|=\"(.*)\"")  # how a spreadsheet is told not to round
_NUMBER = re.compile(r"[#№ ]*(ms[ #]*)?([0-9]+(?:[ #_.,-]+[0-9]+)*)[ ,.]*", re.IGNORECASE)
_AS_A_FLOAT = re.compile(r"([0-9]+)[.,](?:00?|0000+)")
_FRACTION = re.compile(r"[0-9]+[.,][0-9]{1,2}")
_EXPONENT = re.compile(r"[0-9]([.,][0-9]+)?e\+?[0-9]{1,2}", re.IGNORECASE)
_LONGEST = 60
_SPREADSHEET_DIGITS = 15
_SUSPECT_ZEROS = 5  # one true number in 100,000 ends so


def _bare(value: object) -> str:
    text = " ".join(str(value).split())
    if match := _KEPT_AS_TEXT.fullmatch(text):
        return match[1] or match[2] or ""
    return text


def _rounded(value: object) -> InputError:
    return InputError(
        f"{quote(value)} looks rounded by a spreadsheet, which keeps {_SPREADSHEET_DIGITS} digits. "
        "Copy the number again from its source, into a column formatted as text."
    )


def parse_deal_number(value: object) -> int:
    """PySolFC's separators are ignored, but for a decimal fraction: 2.0 is 2, and 2.5 no deal."""
    text = _bare(value)
    if _EXPONENT.fullmatch(text):
        exact = decimal.Decimal(text.replace(",", "."))
        text = f"{exact:f}"
        if int(exact.as_tuple().exponent) > 0:  # its last digits are not shown
            raise _rounded(value)
    if match := _AS_A_FLOAT.fullmatch(text):
        text = match[1]
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST else None
    number = int(re.sub("[^0-9]", "", match[2])) if match else 0
    if not match or not 1 <= number <= LAST_DEAL or _FRACTION.fullmatch(text):
        raise InputError(f"a deal is a whole number from 1 to 10^20, not {quote(value)}.")
    if match[1] and number >= FIRST_TWISTER_DEAL:
        raise InputError(
            f"{quote(value)} has no number here: Microsoft's deals are ours only below "
            f"{FIRST_TWISTER_DEAL:,}. Give its cards with --board."
        )
    return number


def parse_saved_deal_number(text: str) -> int:
    """A number from a file. A spreadsheet may have turned all past its 15th digit to zeros."""
    plain = text.isascii() and text.isdigit()
    if plain and len(text) <= _SPREADSHEET_DIGITS and int(text):
        return int(text)
    number = parse_deal_number(text)
    tail = str(number)[_SPREADSHEET_DIGITS:]
    zeros = len(tail) >= _SUSPECT_ZEROS and not int(tail)
    if zeros and number < LAST_DEAL and not _KEPT_AS_TEXT.fullmatch(text.strip()):
        raise InputError(f"{_rounded(text)} If it is exact, write it as '{number}.")
    return number
