"""A compiled player as a TOML file."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.names import checked_name, with_settings
from pauchok.engine.players.options import check_weights, sort_settings
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.features.definitions import features_named, read_features
from pauchok.engine.search.own_features import OwnFeature
from pauchok.engine.search.weights import weights_text

_KEYS = ("name", "base", "inherit", "features", "weights", "fitted_to", "format_version")


def _features_in(files: object, folder: Path) -> dict[str, OwnFeature]:
    files = [files] if isinstance(files, str) else files
    if not isinstance(files, list) or not all(str(file).lower().endswith(".py") for file in files):
        raise InputError('features must list Python files, as in features = ["ideas.py"].')
    features: dict[str, OwnFeature] = {}
    for file in files:
        for name, found in read_features(folder / Path(file).expanduser()).items():
            if features.setdefault(name, found) != found:
                raise InputError(f"two different features are called {name}. Rename one.")
    return features


def player_from(tables: Mapping[str, Any], path: Path) -> CompiledPlayer:
    kind = str(tables.get("base", "planner")).strip().lower()
    bases = [base for base, known in KINDS.items() if known.weighted]
    if kind not in bases:
        raise unknown_name("base", kind, bases)
    for key in tables:
        if key not in _KEYS and key not in KINDS[kind].defaults:
            raise unknown_name("key", key, [*_KEYS, *KINDS[kind].defaults])
    weights, inherit = tables.get("weights", {}), tables.get("inherit", False)
    if not isinstance(weights, dict) or not isinstance(inherit, bool):
        raise InputError("weights must be a [weights] table, and inherit true or false.")
    if not inherit and "weights" not in tables:
        raise InputError("it has no weights. Add a [weights] table, or inherit = true.")
    options, _ = sort_settings(kind, {k: v for k, v in tables.items() if k not in _KEYS})
    labelled = {"undos": options["undos"]} if options.get("undos") else {}
    features = features_named(weights, _features_in(tables.get("features", []), path.parent))
    return CompiledPlayer(
        with_settings(checked_name(tables.get("name", path.stem)), labelled),
        kind,
        options,
        check_weights(weights, features),
        inherit,
        fitted_to=str(tables.get("fitted_to", "")),
        features=features,
    )


def path_from(folder: Path, file: Path) -> str:
    """How a TOML file in this folder names another file."""
    return Path(os.path.relpath(file, folder.resolve())).as_posix()


def toml_values(settings: Mapping[str, object]) -> dict[str, str]:
    return {key: json.dumps(value, ensure_ascii=False) for key, value in settings.items()}


def player_text(player: CompiledPlayer, folder: Path) -> str:
    """For a file in this folder."""
    settings = {"name": player.name, "base": player.kind, **player.options}
    if files := [feature.file for feature in player.features.values() if feature.file]:
        settings["features"] = [path_from(folder, file) for file in dict.fromkeys(files)]
    if player.fitted_to:
        settings["fitted_to"] = player.fitted_to
    return weights_text(player.weights, settings)
