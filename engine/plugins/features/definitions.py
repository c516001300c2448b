"""`@pauchok.feature`, and finding the features of a file or a notebook."""

import contextlib
import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import Tableau
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.features.snapshots import snapshot_of, takes_move
from pauchok.engine.plugins.features.visible import VisibleTable, move_in, probe_of
from pauchok.engine.plugins.user_code import SOURCE_LIMIT, describe_error, is_library
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.own_features import OwnFeature
from pauchok.engine.textfiles import read_text

_OPTIONS = {option for kind in KINDS.values() if kind.weighted for option in kind.defaults}
_RESERVED = {*FEATURES, *_OPTIONS, "rules"}

_defined: dict[str, FunctionType] = {}  # in this process, outside the files that players name
_lock = threading.RLock()


def _visible(argument: object, given: Iterable[object]) -> object:
    """A move is read on the table that is given with it."""
    tableau = next((each for each in given if isinstance(each, Tableau)), None)
    if isinstance(argument, Move) and tableau is not None:
        return move_in(probe_of(tableau, encode_move(argument)))
    return VisibleTable(probe_of(argument)) if isinstance(argument, Tableau) else argument


def feature(function: Callable[..., float]) -> Callable[..., float]:
    """Make a function of the visible table, or of it and a move, a feature with that name.

    It can still be called, on a `Position` or a `View` and a `Move`, and then runs as plain Python.
    """
    if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
        raise InputError(f"@pauchok.feature goes above a def, not {quote(repr(function))}.")
    name = function.__name__.lower()
    if name in _RESERVED:
        raise InputError(f"{name} is a built-in feature or option. Give yours another name.")
    try:
        inspect.signature(function).bind(
            *(["table", "move"] if takes_move(function) else ["table"])
        )
    except TypeError:
        raise InputError(
            f"a feature takes a table, and perhaps a move. Write def {name}(table) or "
            f"def {name}(table, move)."
        ) from None

    @functools.wraps(function)
    def in_plain_python(*arguments: Any, **keywords: Any) -> float:
        given = (*arguments, *keywords.values())
        shown = [_visible(each, given) for each in arguments]
        named = {key: _visible(value, given) for key, value in keywords.items()}
        return function(*shown, **named)  # type: ignore[no-any-return]

    with _lock:
        _defined[name] = function
    return in_plain_python


def defined_here() -> dict[str, FunctionType]:
    """The features that a notebook or a script has defined, by name."""
    with _lock:
        return dict(_defined)


def features_named(names: Iterable[str], known: Mapping[str, OwnFeature]) -> dict[str, OwnFeature]:
    """A player's features, and any among these names that a notebook or a script has defined."""
    defined = defined_here()
    new = [name for name in names if name in defined and name not in known]
    return {**known, **{name: snapshot_of(defined[name]) for name in new}}


@contextlib.contextmanager
def _apart(folder: Path) -> Iterator[None]:
    """Run a file so that it leaves nothing behind: an edited helper is then read anew."""
    defined, modules, path = dict(_defined), set(sys.modules), list(sys.path)
    _defined.clear()
    sys.path.insert(0, str(folder))
    # Saved bytecode would hide an edit that keeps a file's size and comes within a second.
    was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        for name in [name for name in set(sys.modules) - modules if not is_library(name)]:
            del sys.modules[name]
        sys.path[:] = path
        sys.dont_write_bytecode = was_set
        _defined.clear()
        _defined.update(defined)


def read_features(path: Path) -> dict[str, OwnFeature]:
    """Run a file, and return the features that it defines or imports."""
    source, place = read_text(path, SOURCE_LIMIT), path.resolve()
    with _lock, _apart(place.parent):
        try:
            code = compile(source, place, "exec", dont_inherit=True)
            exec(code, {"__name__": "pauchok_user_features", "__file__": str(place)})
        except (Exception, SystemExit) as error:
            raise InputError(f"{path} {describe_error(error).rstrip('.')}.") from None
        if not _defined:
            raise InputError(f"{path} has no feature. Put @pauchok.feature above a function.")
        return {name: snapshot_of(function, place) for name, function in _defined.items()}
