"""The file from which tuning resumes."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.players.fitting.starts import typical_size
from pauchok.engine.plugins.digests import upgraded_settings
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

FORMAT_VERSION = 3

# Formats 1 and 2 did not store the scale. These games had the larger one.
_OLD_VARIANTS = ("spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider")
_OLD_RULES = ("standard", "deal-on-empty", "kings-only", "mixed-runs")


def _old_scale(setup: dict[str, Any]) -> float:
    if setup["base"] == "python":
        return 1.0
    house_rules = all(rule.removeprefix("no-") in _OLD_RULES for rule in setup["rules"].split(","))
    if setup["variant"] in _OLD_VARIANTS and house_rules:
        return float(max(map(abs, setup["weight"].values())))
    return typical_size(setup["weight"])


class Progress(NamedTuple):
    setup: dict[str, Any]  # what must be the same for tuning to resume
    scale: float  # of the first steps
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
            setup = dict(saved["setup"])
            setup |= {"weight": dict(setup["weight"]), "deals": int(setup["deals"])}
            fitness = [list(map(float, trials)) for trials in saved["fitness"]]
            if version < FORMAT_VERSION:
                return cls(upgraded_settings(setup), _old_scale(setup), fitness)
            return cls(setup, float(saved["scale"]), fitness)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise foreign from None

    def write(self, path: Path) -> None:
        write_text(path, json.dumps({"format_version": FORMAT_VERSION} | self._asdict()) + "\n")
