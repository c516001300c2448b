"""A player as data, for stored results to keep and compare."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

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

    def completed_by(self, other: "PlayerRecord") -> "PlayerRecord":
        """Format 1 did not record what a Python player uses, so that is taken to be unchanged."""
        if "uses" in self.settings or "uses" not in other.settings:
            return self
        return replace(self, settings={**self.settings, "uses": other.settings["uses"]})
