"""Finding a user's player, inside the process that will run it."""

import copy
import dataclasses
import importlib.metadata
import inspect
import numbers
import pickle
import random
import sys
import types
from abc import ABC
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import View
from pauchok.engine.plugins.digests import code_digest, text_digests
from pauchok.engine.plugins.user_code import imported_files, is_library, source_text

ENTRY_POINT_GROUP = "pauchok.players"
GAMES_IN_FLIGHT = 512  # for `choose_batch`
METHODS = "choose(self, view, moves, rng) or choose_batch(self, observations, masks)"
_MODULE_NAME = "pauchok_user_player"
_NOT_HELPERS = ("__main__", "__mp_main__", "sitecustomize", _MODULE_NAME)

Choice = Move | str | None
ScoredChoice = tuple[Choice, Mapping[Move, float]]


@dataclass(frozen=True)
class Code:
    """A class or an instance, and all it takes to load it on another machine.

    One of `path`, `entry_point` and `pickled` is filled in, and `identified` fills in the rest.
    """

    class_name: str
    path: str = ""
    sources: Mapping[str, str] = field(default_factory=dict)  # the file, and those it imports
    entry_point: str = ""
    pickled: bytes = b""
    late_sources: Mapping[str, str] = field(default_factory=dict)  # imported only during play
    uses: Mapping[str, str] | None = None  # digests of its other code
    numeric_options: Mapping[str, float] = field(default_factory=dict)  # with their defaults
    batched: bool = False  # it has `choose_batch`


def can_choose(player: object) -> bool:
    """Has this class or instance either of the two methods, besides `Player`'s placeholder?"""
    choose = getattr(player, "choose", Player.choose)
    return hasattr(player, "choose_batch") or getattr(choose, "__func__", choose) != Player.choose


def _is_unchanged(folder: Path, sources: Mapping[str, str]) -> bool:
    return all(
        (folder / name).is_file() and source_text(folder / name) == text
        for name, text in sources.items()
    )


def _import_from(folder: Path | str) -> None:
    if str(folder) not in sys.path[:2]:
        sys.path.insert(0, str(folder))


def _run_file(code: Code, scratch: str) -> types.ModuleType:
    path = Path(code.path)
    # A helper that was edited since, or lies on another machine, is run from its text.
    helpers = {**code.sources, **code.late_sources}
    del helpers[path.name]
    _import_from(path.parent)
    if not _is_unchanged(path.parent, helpers):
        for name, text in helpers.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, "utf-8")
        _import_from(scratch)
    module = sys.modules[_MODULE_NAME] = types.ModuleType(_MODULE_NAME)
    module.__file__ = code.path
    exec(compile(code.sources[path.name], path, "exec", dont_inherit=True), vars(module))
    return module


def load_player(code: Code, scratch: str) -> Any:
    """The user's class, or the instance that was given in its place."""
    if code.pickled:
        return pickle.loads(code.pickled)
    if code.entry_point:
        (point,) = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP, name=code.entry_point)
        return point.load()
    names = vars(_run_file(code, scratch))
    players = [n for n, v in names.items() if inspect.isclass(v) and can_choose(v)]
    players = [name for name in players if not inspect.isabstract(names[name])]
    if not players:
        raise InputError(f"it has no class with a method {METHODS}. Add one.")
    if code.class_name not in players:
        raise unknown_name("class", code.class_name, players)
    return names[code.class_name]


def for_one_game(player: Any, options: Mapping[str, Any]) -> Any:
    """A new instance of a class, or a copy of an instance, so that no game affects another."""
    if not can_choose(player) or inspect.isclass(player):
        return player(**options)
    twin = copy.deepcopy(player)
    for name, value in options.items():
        getattr(twin, name)  # an option must be an attribute that it has
        setattr(twin, name, value)
    return twin


def _numeric_options(player: Any) -> dict[str, float]:
    if inspect.isclass(player):
        values = {name: each.default for name, each in inspect.signature(player).parameters.items()}
    else:
        values = getattr(player, "__dict__", {})
    return {
        name: int(value) if isinstance(value, numbers.Integral) else float(value)
        for name, value in values.items()
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and name[0] != "_"
    }


def _own_modules() -> dict[str, Path]:
    """The user's files that have been imported, by their modules' names."""
    own = [name for name in list(sys.modules) if not is_library(name)]
    files = {name: getattr(sys.modules[name], "__file__", None) for name in own}
    return {name: Path(file) for name, file in files.items() if file and name not in _NOT_HELPERS}


def _identified_file(code: Code) -> Code:
    file = Path(code.path)
    folder = file.parent
    sources, elsewhere = {}, {}
    for name, path in _own_modules().items():
        stem = folder.joinpath(*name.split("."))
        if path in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py"):
            sources[path.relative_to(folder).as_posix()] = source_text(path)
        elif path.is_file():
            elsewhere[name] = source_text(path)
    sources |= code.sources
    named = imported_files(file, sources[file.name])
    texts = {path.relative_to(folder).as_posix(): text for path, text in named.items()}
    late = {name: text for name, text in texts.items() if name not in sources}
    uses = text_digests(late | elsewhere)
    return dataclasses.replace(code, sources=sources, late_sources=late, uses=uses)


def identified(code: Code, player: Any) -> Code:
    """The code with all that defines the player, which `load_player` has just given."""
    options, batched = _numeric_options(player), hasattr(player, "choose_batch")
    code = dataclasses.replace(code, numeric_options=options, batched=batched)
    if code.path:
        return _identified_file(code)
    if code.entry_point:
        (point,) = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP, name=code.entry_point)
        source = inspect.getsource(sys.modules[player.__module__])
        code = dataclasses.replace(code, sources={point.module: source})
    return dataclasses.replace(code, uses={code.class_name: code_digest(player)})


class Player(ABC):  # noqa: B024
    """Subclass this. Each game gets a new instance, built with the player's options.

    Define `choose`, or else `choose_batch(self, observations, masks)`, which returns an action for
    each of many games and shares one instance among them.
    """

    def choose(self, view: View, moves: list[Move], rng: random.Random) -> Choice | ScoredChoice:
        """Return one of the legal `moves`, or None to give up."""
        raise NotImplementedError
