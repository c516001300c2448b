"""Shares, such as win rates, as people write them."""

import math

from pauchok.engine.errors import InputError, quote


def share_in(value: object) -> float:
    """Read 35%, 0.35 or 0,35. Anything else is NaN, which fails every check of a range."""
    text = str(value).strip()
    try:
        return float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def checked_share(name: str, value: object) -> float:
    if not 0 <= (share := share_in(value)) <= 1:
        raise InputError(
            f"{name} must be from 0% to 100%, written as 35% or 0.35, not {quote(value)}."
        )
    return share
