"""Checking what a learning program hands to the environment."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.kernels.jit import Longs

RENDER_MODES = ["ansi"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown_name("render_mode", mode, RENDER_MODES)
    return mode


def checked_seed(seed: object) -> int | None:
    """Gymnasium's own check refuses NumPy's integers, and negative ones."""
    if seed is None:
        return None
    if not isinstance(seed, numbers.Integral):
        raise InputError(f"a seed is a whole number, not {quote(repr(seed))}.")
    return int(seed) if int(seed) >= 0 else int(seed) % 2**64


def checked_options(options: object, known: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(options, Mapping | None):
        raise InputError(f'options is a dict, such as {{"deal": 7}}, not {quote(repr(options))}.')
    for name in options or ():
        if name not in known:
            raise unknown_name("option", name, known)
    return options or {}


def _one_for_each(name: str, values: Iterable[object], tables: int) -> list[object]:
    if len(listed := list(values)) != tables:
        raise InputError(f"give one {name}, or one for each of {tables} tables, not {len(listed)}.")
    return listed


def table_seeds(seed: object, tables: int) -> list[int | None]:
    """As in Gymnasium's own vector environments, one seed is followed by the next numbers."""
    if isinstance(seed, Iterable) and not isinstance(seed, str):
        return list(map(checked_seed, _one_for_each("seed", seed, tables)))
    first = checked_seed(seed)
    return [None if first is None else first + table for table in range(tables)]


def table_deals(deal: object, tables: int) -> list[int]:
    if isinstance(deal, Iterable) and not isinstance(deal, str):
        return list(map(parse_deal_number, _one_for_each("deal", deal, tables)))
    return [parse_deal_number(deal)] * tables


def tables_to_reset(mask: object, tables: int) -> Longs:
    flags = np.ones(tables, np.bool_) if mask is None else np.asarray(mask)
    if flags.dtype != np.bool_ or flags.shape != (tables,):
        raise InputError(f"reset_mask must be an array of {tables} truth values.")
    return np.flatnonzero(flags)


def checked_actions(actions: object, shape: tuple[int, ...]) -> Longs:
    given = np.asarray(actions)
    if given.dtype.kind not in "iu" or given.shape != shape:
        wanted = f"{shape[0]} whole numbers" if shape else "a whole number"
        found = f"{given.dtype} of shape {given.shape}" if given.ndim else quote(repr(actions))
        raise InputError(f"step takes {wanted}, places in all_moves, not {found}.")
    return given.astype(np.int64).reshape(-1)
