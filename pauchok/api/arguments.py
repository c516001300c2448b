"""The arguments that several calls share. Each is declared here, and means what its flag does."""

import contextvars
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from pauchok.engine.game.position import Position
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.storage.provenance import published_call

Names = str | Iterable[str] | None
Variants = str | Path | Iterable[str | Path] | None
Suits = int | str | Iterable[int] | None
Players = PlayerSpec | Iterable[PlayerSpec] | Mapping[str, PlayerSpec] | None
Place = str | Path | None
Places = str | Path | Iterable[str | Path] | None

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
# The name and the arguments of the call that is running, for a folder to record.
_current_call = contextvars.ContextVar[tuple[str, Mapping[str, object]]]("call")


class Workers(TypedDict, total=False):
    jobs: int | None
    scheduler: str | None
    progress: bool


class Work(Workers, total=False):
    """Where the work is done, and where its results are kept."""

    out: Place


class WorkOnDeals(Work, total=False):
    rules: Names
    deals: int | Iterable[int | str] | Iterable[Position] | None
    first_deal: int | None
    deals_from: Places
    encoding: str | None


class Playing(WorkOnDeals, total=False):
    seed: int


class PlayingWithLuck(Playing, total=False):
    adjust_luck: bool
    fair_shuffles: bool


def spelt_out(call: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Show `help` the names behind a call's `**shared`, and refuse any other, as Python would."""
    signature = inspect.signature(call)
    *own, shared = signature.parameters.values()
    (group,) = get_args(shared.annotation)
    named = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in group.__annotations__.items()
    ]
    whole = signature.replace(parameters=[*own, *named])

    @functools.wraps(call)
    def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        token = _current_call.set((call.__name__, whole.bind(*arguments, **keywords).arguments))
        try:
            return call(*arguments, **keywords)
        finally:
            _current_call.reset(token)

    checked.__signature__ = whole  # type: ignore[attr-defined]
    return checked


def plan_of(shared: Mapping[str, Any], **own: Any) -> Plan:
    given = {**shared, **own}.items()
    return Plan.of(**{name: value for name, value in given if name not in Work.__annotations__})


def runner_of(shared: Mapping[str, Any], **own: Any) -> Runner:
    given = {**shared, **own}.items()
    work = {name: value for name, value in given if name in Work.__annotations__}
    call = _current_call.get(None)
    return Runner(**work, command=published_call(*call) if call else "")
