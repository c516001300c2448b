"""What a folder of results holds, and under which definitions."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.variants import Game
from pauchok.engine.running.tasks import SCHEMAS, Play, Task, series_id
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

MANIFEST = "manifest.json"
FORMAT = "pauchok results"
FORMAT_VERSION = 1


@dataclass
class Series:
    """One player's games, or the solver's verdicts, in one game."""

    kind: str
    columns: dict[str, Any]  # those that are the same in every row
    ranges: list[list[int]] = field(default_factory=list)  # first and last deals asked for
    own_deals: int = 0

    @property
    def asked(self) -> int:
        return sum(last - first + 1 for first, last in self.ranges) + self.own_deals

    def ask_for(self, numbers: range) -> None:
        merged: list[list[int]] = []
        for first, last in sorted([*self.ranges, [numbers[0], numbers[-1]]]):
            if merged and first <= merged[-1][1] + 1:
                merged[-1][1] = max(merged[-1][1], last)
            else:
                merged.append([first, last])
        self.ranges = merged


def rules_definition(game: Game) -> dict[str, Any]:
    layout = {"face_down": game.variant.face_down, "dealing_order": game.variant.dealing_order}
    return game.rules._asdict() | layout


def changes(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Where two definitions differ, in words."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from changes(old.get(key), new.get(key), f"{path} {key}".strip())
    elif old != new and path.startswith("source"):
        yield f"{path} was edited"
    elif old != new:
        before, after = (
            "unset" if value is None else quote(value).strip("'") for value in (old, new)
        )
        yield f"{path} was {before} and is now {after}"


def check_same(what: str, old: Any, new: Any, advice: str) -> None:
    if found := list(changes(old, json.loads(json.dumps(new)))):
        more = f", and {len(found) - 2} more" if len(found) > 2 else ""
        raise InputError(f"{what} changed: {'; '.join(found[:2])}{more}. {advice}")


@dataclass
class Manifest:
    product_version: str = __version__
    seed: int | None = None
    rules: dict[str, Any] = field(default_factory=dict)  # by the game's title
    players: dict[str, Any] = field(default_factory=dict)  # by name
    series: dict[str, Series] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            written = json.loads(path.read_bytes())
        except OSError as error:
            reason = (
                "holds no results"
                if folder.is_dir() and not path.exists()
                else f"cannot be read ({error.strerror})"
            )
            raise InputError(f"{folder} {reason}. Name a folder that --out made.") from None
        except (ValueError, RecursionError):
            written = None
        foreign = InputError(
            f"{path} is damaged, or is not pauchok's. Restore it, or use another folder."
        )
        if not isinstance(written, dict) or written.pop("format", None) != FORMAT:
            raise foreign
        check_format_version(written.pop("format_version", None), FORMAT_VERSION, path)
        try:
            series = {key: Series(**entry) for key, entry in written.pop("series").items()}
            if all(entry.kind in SCHEMAS and key.isalnum() for key, entry in series.items()):
                return cls(**written, series=series)
        except (KeyError, TypeError, AttributeError):
            pass
        raise foreign

    def write(self, folder: Path) -> None:
        written = {"format": FORMAT, "format_version": FORMAT_VERSION} | asdict(self)
        write_text(folder / MANIFEST, json.dumps(written, indent=1) + "\n")

    def admit(self, task: Task, folder: Path) -> Series:
        """Record a task, unless its results would be mixed with those of something else."""
        rules, elsewhere = rules_definition(task.game), "Use another --out folder."
        old = self.rules.setdefault(task.game.title, rules)
        check_same(
            f"since {folder} was made, the rules of {task.game.title}", old, rules, elsewhere
        )
        if isinstance(task, Play):
            if self.seed not in (None, task.seed):
                raise InputError(
                    f"{folder} was played with --seed {self.seed}. Use that, or another --out "
                    "folder."
                )
            self.seed, name, definition = task.seed, task.player.name, task.player.definition()
            old = self.players.setdefault(name, json.loads(json.dumps(definition)))
            check_same(
                f"since {folder} was made, player {name}",
                old,
                definition,
                "Rename it, or use another --out folder.",
            )
        return self.series.setdefault(series_id(task), Series(task.kind, task.series))
