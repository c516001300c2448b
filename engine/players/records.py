"""A player as results know it: its name, and the record that stored series are compared by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from pauchok.engine.errors import InputError
from pauchok.engine.textfiles import is_one_line

CASUAL = "casual"


class OfAKind(Protocol):
    @property
    def kind(self) -> str: ...


def is_model(player: OfAKind) -> bool:
    """Is this player, or record of one, a model of people? Its figures must then say so."""
    return player.kind == CASUAL


@dataclass(frozen=True)
class PlayerRecord:
    """All that decides a player's moves in one game. Its values are those that JSON can hold.

    A user's edit changes `settings`, and an upgrade changes `build`.
    """

    name: str
    kind: str
    mode: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    build: Mapping[str, Any] = field(default_factory=dict)
    retired_from: str | None = None  # its name before an upgrade gave that to a new build

    @property
    def options(self) -> Mapping[str, Any]:
        """Those that differ from their defaults."""
        return self.settings.get("options", {})  # type: ignore[no-any-return]

    @property
    def choices(self) -> dict[str, Any]:
        """What two players of one name must share, in whichever game."""
        return {"kind": self.kind, **self.settings}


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
