"""A compiled player as a TOML file."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.options import check_weights, sort_settings
from pauchok.engine.players.records import CASUAL, checked_name, with_settings
from pauchok.engine.players.registry import KINDS
from pauchok.engine.players.tips.shipped import LIST_OPTIONS
from pauchok.engine.plugins.features.definitions import features_named, read_features
from pauchok.engine.search.facts import WORDS
from pauchok.engine.search.own_features import OwnFeature
from pauchok.engine.search.tip_lists import check_tips, parse_tips, tips_text, words_in
from pauchok.engine.search.weights import FORMAT_VERSION, weights_text

_KEYS = ("name", "base", "features", "fitted_to", "format_version")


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


def _options(kind: str, tables: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    """What a file sets besides these keys."""
    allowed = [name for name in KINDS[kind].defaults if name not in LIST_OPTIONS]
    for key in tables:
        if key not in keys and key not in allowed:
            raise unknown_name("key", key, [*keys, *allowed])
    return sort_settings(kind, {key: value for key, value in tables.items() if key in allowed})[0]


def _list_of_tips(kind: str, tables: Mapping[str, Any], path: Path) -> CompiledPlayer:
    options = _options(kind, tables, (*_KEYS, "tips"))
    tips = parse_tips(tables.get("tips"))
    features = _features_in(tables.get("features", []), path.parent)
    if clashes := features.keys() & WORDS.keys() & set(words_in(tips)):
        raise InputError(f"{min(clashes)} is a built-in fact or measure. Rename your feature.")
    features = {name: feature for name, feature in features.items() if name not in WORDS}
    features = features_named([word for word in words_in(tips) if word not in WORDS], features)
    check_tips(tips, features)
    return CompiledPlayer("", kind, options, inherit=False, features=features, tips=tips)


def _weighted_player(kind: str, tables: Mapping[str, Any], path: Path) -> CompiledPlayer:
    options = _options(kind, tables, (*_KEYS, "inherit", "weights"))
    options_alone = kind == CASUAL and "weights" not in tables
    weights, inherit = tables.get("weights", {}), tables.get("inherit", options_alone)
    if not isinstance(weights, dict) or not isinstance(inherit, bool):
        raise InputError("weights must be a [weights] table, and inherit true or false.")
    if not inherit and "weights" not in tables:
        raise InputError("it has no weights. Add a [weights] table, or inherit = true.")
    features = features_named(weights, _features_in(tables.get("features", []), path.parent))
    checked = check_weights(weights, features)
    return CompiledPlayer("", kind, options, checked, inherit, features=features)


def player_from(tables: Mapping[str, Any], path: Path) -> CompiledPlayer:
    kind = str(tables.get("base", "tips" if "tips" in tables else "planner")).strip().lower()
    bases = [base for base, known in KINDS.items() if known.weighted or known.follows_tips]
    if kind not in bases:
        raise unknown_name("base", kind, bases)
    player = (_list_of_tips if KINDS[kind].follows_tips else _weighted_player)(kind, tables, path)
    labelled = {"undos": player.option("undos")} if player.option("undos") else {}
    name = with_settings(checked_name(tables.get("name", path.stem)), labelled)
    return dataclasses.replace(player, name=name, fitted_to=str(tables.get("fitted_to", "")))


def path_from(folder: Path, file: Path) -> str:
    """How a TOML file in this folder names another file."""
    return Path(os.path.relpath(file, folder.resolve())).as_posix()


def player_text(player: CompiledPlayer, folder: Path) -> str:
    """For a file in this folder."""
    settings = {"name": player.name, "base": player.kind, **player.options}
    if files := [feature.file for feature in player.features.values() if feature.file]:
        settings["features"] = [path_from(folder, file) for file in dict.fromkeys(files)]
    if player.fitted_to:
        settings["fitted_to"] = player.fitted_to
    if player.tips:
        return tomli_w.dumps({"format_version": FORMAT_VERSION, **settings}) + tips_text(
            player.tips
        )
    return weights_text(player.weights, settings)
