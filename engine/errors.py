"""The errors a user can act on, and help with wording them."""

import decimal
import difflib
import os
import re
from collections.abc import Iterable
from pathlib import Path

QUOTE_LIMIT = 40


class PauchokError(Exception):
    """A failure whose one-line message names the cause and the way out."""


class InputError(PauchokError, ValueError):
    """A name, number, option or file that cannot be used."""


class IllegalMoveError(InputError):
    """A readable move that the rules forbid."""


class PlayerError(PauchokError):
    """A user's player raised, hung, died or chose an illegal move."""


def quote(value: object) -> str:
    """Show a user's text on one short line."""
    text = str(value)
    return repr(text if len(text) <= QUOTE_LIMIT else text[:QUOTE_LIMIT] + "…")


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> InputError:
    known = {choice.lower(): choice for choice in choices}
    nearest = [
        known[key] for key in difflib.get_close_matches(str(name).lower()[:QUOTE_LIMIT], known, 1)
    ]
    advice = (
        f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(known.values())}."
    )
    return InputError(f"unknown {kind} {quote(name)}. {advice}")


def in_source(source: str, error: Exception) -> InputError:
    """The same error, with the name of the file it is in."""
    return InputError(f"{source}{',' if str(error).startswith('line ') else ':'} {error}")


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """Read a count as people write it: 2000, 2,000, 2_000 or 2e3."""
    text = " ".join(str(value).split())
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise InputError(
            f"the dot in {name} {text} could mark thousands or a fraction. Write it without one."
        )
    if re.fullmatch(r"[0-9]{1,3}([, ][0-9]{3})+", text):
        text = re.sub("[, ]", "", text)
    try:
        number = decimal.Decimal(text)
        if lowest <= number <= highest and number == int(number):
            return int(number)
    except decimal.InvalidOperation:
        pass
    raise InputError(
        f"{name} must be a whole number from {lowest:,} to {highest:,}, not {quote(value)}."
    )


def checked_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be a path, not {quote(repr(value))}.")
    return Path(value)
