"""A plan as a TOML file."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, in_source, unknown_name
from pauchok.engine.game.catalogue import VariantName, is_game_file
from pauchok.engine.game.variants import split_variants
from pauchok.engine.running.plans import Plan, listed_paths
from pauchok.engine.running.sweeps import Sweep
from pauchok.engine.textfiles import check_format_version, read_toml

FORMAT_VERSION = 1
MOST_SWEPT = 1000
LONGEST_TITLE = 500

# What both a file and a flag can set: the arguments of `Plan.of`.
SETTINGS = (
    *("variants", "suits", "rules", "players"),
    *("deals", "first_deal", "deals_from", "encoding", "seed", "undos", "move_timeout"),
    *("adjust_luck", "fair_shuffles"),
)
_SINGULARS = {"variant": "variants", "player": "players", "rule": "rules"}


def _plural_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    plural = {_SINGULARS.get(key, key): value for key, value in table.items()}
    if len(plural) < len(table):
        raise InputError("a key is given both in the singular and in the plural. Keep one.")
    return plural


def _variants_in(folder: Path, names: object) -> list[VariantName]:
    return [
        folder / Path(str(name)).expanduser() if is_game_file(name) else name
        for name in split_variants(names)
    ]


def _checked_sweep(sweep: object, folder: Path) -> Sweep:
    if not isinstance(sweep, dict) or not all(isinstance(v, list) and v for v in sweep.values()):
        raise InputError("[sweep] needs a list for each key, as in budget = [100, 1000].")
    if math.prod(map(len, sweep.values())) > MOST_SWEPT:
        raise InputError(f"a sweep has at most {MOST_SWEPT:,} combinations. Shorten its lists.")
    swept = _plural_keys(sweep)
    if "base" in swept:  # a game file's word for it
        swept["variants"] = [*swept.get("variants", ()), *swept.pop("base")]
    for key in swept.keys() & {"columns", "face_down"}:
        if any(isinstance(value, int) for value in swept[key]):
            raise InputError(
                f"in [sweep], each value of {key} is a list of its own, as in "
                f"{key} = [[2, 2, 2], [1, 2, 3]]."
            )
    if "variants" in swept:
        swept["variants"] = _variants_in(folder, swept["variants"])
    return swept


def _checked_settings(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    for key, value in table.items():
        if key not in SETTINGS:
            raise unknown_name("key", key, [*SETTINGS, "sweep", "title"])
        if isinstance(value, dict) or value == []:
            raise InputError(f"{key} needs a value, or a list of values.")
    if isinstance(table.get("deals"), list):
        raise InputError(
            "deals must be a whole number. List deal numbers in a file, for deals_from."
        )
    settings = {**table, "folder": folder}
    if "variants" in table:
        settings["variants"] = _variants_in(folder, table["variants"])
    if "deals_from" in table:
        settings["deals_from"] = [
            folder / path.expanduser() for path in listed_paths(table["deals_from"])
        ]
    return settings


def _overridden(settings: dict[str, Any], flags: Mapping[str, object]) -> dict[str, Any]:
    """A flag also sets aside what the file says about the same thing in other words."""
    ousted = {"folder"} if "players" in flags else set()
    ousted |= {"deals", "first_deal", "encoding"} if "deals_from" in flags else set()
    return {key: value for key, value in settings.items() if key not in ousted} | dict(flags)


def read_plan(path: str | Path, flags: Mapping[str, object]) -> Plan:
    """Paths in the file start from its own folder. `flags` are SETTINGS that override it."""
    # Beside --deals-from, --encoding is that file's alone.
    encoding = None if "deals_from" in flags else flags.get("encoding")
    table = read_toml(path, None if encoding is None else str(encoding))
    check_format_version(table.pop("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    title = " ".join(str(table.pop("title", "")).split())[:LONGEST_TITLE]
    try:
        if not table:
            raise InputError("it sets nothing. Add players, variants or deals.")
        sweep = _checked_sweep(table.pop("sweep", {}), Path(path).parent)
        settings = _checked_settings(_plural_keys(table), Path(path).parent)
    except InputError as error:
        raise in_source(str(path), error) from None
    overridden = flags.keys() & {"variants", "suits"}
    sweep = {key: values for key, values in sweep.items() if key not in overridden}
    return replace(Plan.of(**_overridden(settings, flags)), sweep=sweep, title=title)
