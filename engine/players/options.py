"""A compiled player's options and weights, checked."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from pauchok.engine.errors import InputError, quote, unknown_name, whole_number
from pauchok.engine.players.casual.skills import LARGEST_LIKING, LIKING_OPTIONS
from pauchok.engine.players.planner import Dealing
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.players.registry import KINDS
from pauchok.engine.players.tips.shipped import ADVICE, COUNTS
from pauchok.engine.search.features import FEATURES

LARGEST_BUDGET = 200_000
MOST_UNDOS = 20
LARGEST_NOISE = 100
_WORDS = {
    "deal": ("time to deal", [dealing.name.lower() for dealing in Dealing]),
    "back": ("place to go back to", ["start", "deal"]),
    "advice": ("advice", list(ADVICE)),
}
_WHOLE_RANGES = {
    "budget": (1, LARGEST_BUDGET),
    "undos": (0, MOST_UNDOS),
    "stream": (0, 10**6),
    "count": (1, max(COUNTS)),
    "patience": (1, MOVE_LIMIT),
}
_REAL_RANGES = {
    "noise": (0, LARGEST_NOISE),
    "skill": (0, 1),
    **dict.fromkeys(LIKING_OPTIONS, (-LARGEST_LIKING, LARGEST_LIKING)),
}


def _real_number(name: str, value: object) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number such as 0.5, not {quote(value)}.")
    return number


def check_option(name: str, value: object) -> Any:
    if name in _WORDS:
        what, choices = _WORDS[name]
        if str(value).lower() not in choices:
            raise unknown_name(what, value, choices)
        return str(value).lower()
    if name in _WHOLE_RANGES:
        return whole_number(name, value, *_WHOLE_RANGES[name])
    number, (lowest, highest) = _real_number(name, value), _REAL_RANGES[name]
    if not lowest <= number <= highest:
        raise InputError(f"{name} must be from {lowest} to {highest}, not {quote(value)}.")
    return number


def check_weights(weights: Mapping[str, object], own: Collection[str] = ()) -> dict[str, float]:
    """`own` names the user's features."""
    for name in weights:
        if name not in FEATURES and name not in own:
            raise unknown_name("weight", name, [*FEATURES, *own])
    return {name: _real_number(f"the weight {name}", value) for name, value in weights.items()}


def sort_settings(
    kind: str, settings: Mapping[str, object], own: Collection[str] = ()
) -> tuple[dict[str, Any], dict[str, float]]:
    """Split `name=value` settings into options and weights."""
    known = KINDS[kind]
    choices = [*known.defaults, *([*FEATURES, *own] if known.weighted else ())]
    choices += ["network"] * known.has_network
    for name in settings:
        if name == "undos" and name not in known.defaults:
            raise InputError(f"{kind} cannot undo. Use planner or expert.")
        if name not in choices:
            raise unknown_name(f"option of {kind}", name, choices)
    options = {n: check_option(n, value) for n, value in settings.items() if n in known.defaults}
    weights = {n: value for n, value in settings.items() if known.weighted and n not in options}
    return options, check_weights(weights, own)
