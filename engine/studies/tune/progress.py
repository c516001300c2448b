"""The file from which tuning resumes."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

FORMAT_VERSION = 2  # version 1 had only built-in games, and no `game` in its setup


class Progress(NamedTuple):
    setup: dict[str, Any]
    fitness: list[list[float]]  # of each generation's trials

    @classmethod
    def read(cls, path: Path) -> "Progress | None":
        if not path.exists():
            return None
        foreign = InputError(f"{path} is not a record of tuning. Remove it, or use another --out.")
        try:
            saved = json.loads(path.read_bytes())
            version = saved["format_version"]
        except (OSError, ValueError, KeyError, TypeError):
            raise foreign from None
        check_format_version(version, FORMAT_VERSION, path)
        try:
            setup = {**saved["setup"], "weight": dict(saved["setup"]["weight"])}
            return cls(setup, [list(map(float, trials)) for trials in saved["fitness"]])
        except (ValueError, KeyError, TypeError):
            raise foreign from None

    def write(self, path: Path) -> None:
        write_text(path, json.dumps({"format_version": FORMAT_VERSION} | self._asdict()) + "\n")
