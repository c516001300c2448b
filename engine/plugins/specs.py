"""Loading a player from its name, file or class, and adjusting its options."""

import dataclasses
import importlib.metadata
import inspect
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import model_in
from pauchok.engine.players.options import sort_settings
from pauchok.engine.players.records import checked_name, with_settings
from pauchok.engine.players.registry import KINDS
from pauchok.engine.players.tips.shipped import LIST_OPTIONS
from pauchok.engine.plugins.classes.loading import ENTRY_POINT_GROUP, METHODS, Code, can_choose
from pauchok.engine.plugins.classes.player import MOVE_TIMEOUT, PythonPlayer
from pauchok.engine.plugins.features.definitions import features_named, read_features
from pauchok.engine.plugins.spec_syntax import (
    parse_options,
    split_base,
    split_list,
    split_name,
    without_paths,
)
from pauchok.engine.plugins.toml_players import player_from
from pauchok.engine.plugins.user_code import SOURCE_LIMIT, pickled_with_code
from pauchok.engine.search.own_features import OwnFeature
from pauchok.engine.search.weights import FORMAT_VERSION
from pauchok.engine.textfiles import check_format_version, read_text, read_toml

AnyPlayer = CompiledPlayer | PythonPlayer


@runtime_checkable
class Chooser(Protocol):
    """A user's player class, or an instance of one."""

    def choose(self, view: Any, moves: Any, rng: Any) -> Any: ...


@runtime_checkable
class BatchChooser(Protocol):
    def choose_batch(self, *arrays: Any, **extras: Any) -> Any: ...


class Named(NamedTuple):
    """A player under a name of the user's choosing."""

    name: str
    spec: "PlayerSpec"

    def __str__(self) -> str:
        return self.name


PlayerSpec = str | Path | type | Chooser | BatchChooser | Named | AnyPlayer

_PYTHON_TOML_KEYS = ("name", "base", "format_version")


def installed_players() -> dict[str, str]:
    points = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point.value for point in points}


def _named_with(name: str, settings: Mapping[str, object]) -> str:
    return name + without_paths(with_settings("", settings))


def _checked_network(path: Path) -> NetworkFile:
    network = NetworkFile.at(path)
    model_in(network)  # a bad one is refused before any game
    return network


def _adjusted_compiled(
    player: CompiledPlayer, written: Mapping[str, str], folder: Path
) -> CompiledPlayer:
    settings = {name.lower(): value for name, value in written.items()}
    if player.tips and (chosen := settings.keys() & LIST_OPTIONS):
        raise InputError(
            f"{min(chosen)} chooses a shipped list, and {player.name} is one of yours."
        )
    features = features_named(settings if KINDS[player.kind].weighted else (), player.features)
    options, weights = sort_settings(player.kind, settings, features)
    changed = dataclasses.replace(
        player,
        features=features,
        name=_named_with(player.name, settings),
        options={**player.options, **options},
        weights={**player.weights, **weights},
        spec=with_settings(player.spec, settings),
    )
    if KINDS[player.kind].has_network and "network" in settings:
        network = _checked_network(folder / Path(settings["network"]).expanduser())
        changed = dataclasses.replace(changed, network=network)
    changed.compile_features()
    return changed


def _typed(value: str) -> Any:
    """An option for a Python class: a number or a truth value if it reads as one."""
    try:
        return json.loads(value.lower(), parse_constant=lambda _: value)
    except ValueError:
        return value


def _adjusted_python(player: PythonPlayer, written: Mapping[str, str]) -> PythonPlayer:
    return dataclasses.replace(
        player,
        name=_named_with(player.name, written),
        options={**player.options, **{key: _typed(value) for key, value in written.items()}},
        spec=with_settings(player.spec, written),
    ).tried_out()


def adjusted(player: AnyPlayer, settings: Mapping[str, object], folder: Path = Path()) -> AnyPlayer:
    """The player with further options, which join its name."""
    written = {name: str(value) for name, value in settings.items()}
    if isinstance(player, CompiledPlayer):
        return _adjusted_compiled(player, written, folder)
    if "undos" in settings:
        raise InputError(
            f"{player.name} is written in Python and cannot undo. Use planner or expert."
        )
    return _adjusted_python(player, written)


def _from_object(player: type | Chooser | BatchChooser, timeout: float) -> PythonPlayer:
    cls = player if isinstance(player, type) else type(player)
    name = cls.__name__
    if not can_choose(player):
        raise InputError(f"{name} needs a method {METHODS}.")
    try:
        pickled = pickled_with_code(player)
    except Exception as error:
        raise InputError(
            f"{name} cannot be sent to the process that runs it ({error}). Open files and the like "
            "inside choose."
        ) from None
    try:
        source = inspect.getsource(cls)
    except (OSError, TypeError):
        source = ""  # typed at a prompt; the digest of its code still tells it apart
    code = Code(name, sources={name: source}, pickled=pickled)
    return PythonPlayer(name, code, {}, timeout).tried_out()


def _is_python(spec: str) -> bool:
    base, _ = split_base(spec)
    if isinstance(base, Path):
        return base.suffix.lower() == ".py"
    return base not in KINDS and base in map(str.lower, installed_players())


def _from_toml(path: Path, timeout: float) -> AnyPlayer:
    tables = read_toml(path)
    check_format_version(tables.get("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    try:
        if not _is_python(str(tables.get("base", "planner"))):
            return player_from(tables, path)
        if others := [key for key in tables if key not in _PYTHON_TOML_KEYS]:
            raise InputError(
                f"a Python player has no key {others[0]}. Write its options in base, as in "
                'base = "mine.py:Mine:depth=3".'
            )
        player = _from_text(tables["base"], timeout, path.parent)
        return dataclasses.replace(player, name=checked_name(tables.get("name", path.stem)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _class_in_file(path: Path, class_name: str) -> tuple[str, Code]:
    source, place = read_text(path, SOURCE_LIMIT), path.resolve()
    if not class_name.isidentifier():
        raise InputError(f"name the class in {path}, as in {path}:Mine.")
    return f"{path.name}:{class_name}", Code(class_name, str(place), {place.name: source})


def _installed_class(name: str) -> tuple[str, Code]:
    installed = {point.lower(): point for point in installed_players()}
    if name not in installed:
        raise unknown_name("player", name, [*KINDS, *installed])
    return installed[name], Code(installed[name], entry_point=installed[name])


def _from_text(spec: str, timeout: float, folder: Path) -> AnyPlayer:
    base, parts = split_base(spec)
    if isinstance(base, Path) and base.suffix.lower() == ".toml":
        return adjusted(_from_toml(folder / base, timeout), parse_options(parts))
    if isinstance(base, Path) and base.suffix.lower() == ".npz":
        network = _checked_network(folder / base)
        expert = CompiledPlayer(checked_name(base.stem), "expert", network=network)
        return adjusted(expert, parse_options(parts), folder)
    if isinstance(base, Path):
        name, code = _class_in_file(folder / base, parts.pop(0).strip())
    elif base in KINDS:
        return adjusted(CompiledPlayer(base, base), parse_options(parts), folder)
    else:
        name, code = _installed_class(base)
    return _adjusted_python(PythonPlayer(name, code, {}, timeout), parse_options(parts))


def parse_player(
    spec: PlayerSpec, timeout: float = MOVE_TIMEOUT, folder: Path = Path()
) -> AnyPlayer:
    """A built-in name, a TOML or network file, `file.py:Class`, an entry point or an object.

    Text may have options after it, and `NAME=` before it.
    """
    if isinstance(spec, CompiledPlayer | PythonPlayer):
        return spec
    if isinstance(spec, Named):
        player = parse_player(spec.spec, timeout, folder)
        name = checked_name(spec.name)
        return dataclasses.replace(player, name=name, spec=f"{name}={player.spec}")
    if isinstance(spec, str) and (named := split_name(spec, folder)):
        return parse_player(Named(*named), timeout, folder)
    if isinstance(spec, str | Path):
        player = _from_text(str(spec), timeout, folder)
    else:
        player = _from_object(spec, timeout)
    return dataclasses.replace(player, spec=str(spec).strip())


def _one_spec(spec: object) -> PlayerSpec:
    if not isinstance(spec, PlayerSpec):
        raise InputError(
            "a player is a name, a file, or a class or an instance with a method choose or "
            f"choose_batch, not {quote(repr(spec))}."
        )
    return spec


def split_players(specs: object, folder: Path = Path()) -> list[PlayerSpec]:
    """One player or several. Text is split at its commas, unless it names one file."""
    if isinstance(specs, str):
        return [*split_list(specs, folder)]
    if isinstance(specs, PlayerSpec):
        return [specs]
    if isinstance(specs, Mapping) and not specs:
        raise InputError("the dict of players is empty. Give it a name and a player.")
    if isinstance(specs, Mapping):
        return [Named(name, _one_spec(spec)) for name, spec in specs.items()]
    if isinstance(specs, Iterable):
        return [one for spec in specs for one in split_players(spec, folder)]
    return [] if specs is None else [_one_spec(specs)]


def own_features(specs: Iterable[str]) -> list[OwnFeature]:
    """Those of these Python files and TOML players."""
    found: list[OwnFeature] = []
    for spec in specs:
        if spec.lower().endswith(".py"):
            found += read_features(Path(spec)).values()
        elif isinstance(player := parse_player(spec), CompiledPlayer):
            found += player.features.values()
    return found


def distinct(players: Iterable[AnyPlayer]) -> list[AnyPlayer]:
    by_name: dict[str, AnyPlayer] = {}
    for player in players:
        first = by_name.setdefault(player.name, player)
        if (first.kind, first.settings) != (player.kind, player.settings):
            raise InputError(
                f"two different players are called {player.name}. Rename one: write NAME=PLAYER, "
                "or in Python give a dict of names to players."
            )
    return list(by_name.values())


def parse_players(
    specs: Sequence[PlayerSpec],
    undos: int = 0,
    timeout: float = MOVE_TIMEOUT,
    folder: Path = Path(),
) -> list[AnyPlayer]:
    players = [parse_player(spec, timeout, folder) for spec in specs or ["planner"]]
    return distinct(adjusted(p, {"undos": undos}) if undos else p for p in players)
