"""What players are called in results."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.textfiles import is_one_line

LONGEST_NAME = 200


class Swept(NamedTuple):
    """Where a player stands in a sweep."""

    base: str  # its name before the sweep's settings joined it
    settings: Mapping[str, Any]


def with_settings(base: str, settings: Mapping[str, object]) -> str:
    return ":".join([base, *(f"{name}={value}" for name, value in settings.items())])


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not is_one_line(name.strip(), LONGEST_NAME):
        raise InputError(f"name must be one line of text, of at most {LONGEST_NAME} characters.")
    return name.strip()
