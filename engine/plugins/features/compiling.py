"""Compiling a feature by itself, so that a fault in it gives NaN and never a crash or a hang."""

import functools
import math
import pickle
import re
import threading
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import compiler, untyped_passes

from pauchok.engine.kernels.jit import INTERPRETED, Bytes, kernel
from pauchok.engine.plugins.features.diagnosis import (
    Failure,
    check_names,
    compile_error,
)
from pauchok.engine.plugins.features.guards import AddGuards
from pauchok.engine.plugins.features.snapshots import Snapshot, copied
from pauchok.engine.plugins.features.visible import TABLE_TYPE, VisibleTable

_lock = threading.Lock()
_failures: list[Failure] = []  # while one feature is compiled, innermost first


def _line_of(error: Exception) -> int | None:
    """An error in reading bytecode has its place only at the end of its text."""
    at_the_end = re.search(r"\((\d+)\)$", str(error))
    return int(at_the_end[1]) if at_the_end else getattr(getattr(error, "loc", None), "line", None)


class _FeatureCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(AddGuards, untyped_passes.InlineClosureLikes)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: FunctionType) -> Any:
        try:
            return super().compile_extra(function)
        except Exception as error:
            _failures.append(Failure(function, _line_of(error)))
            raise


def _jitted(function: FunctionType) -> Any:
    check_names(function)
    return numba.njit(
        function,
        pipeline_class=_FeatureCompiler,
        boundscheck=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )


@kernel
def _number(value: Any) -> float:
    if value is None:
        return math.nan
    return value * 1.0  # type: ignore[no-any-return]


def _guarded(function: Callable[[Any], Any]) -> Callable[[Any], float]:
    def guarded(table: Any) -> float:
        try:
            return _number(function(table))
        except Exception:
            return math.nan

    return guarded


@functools.cache  # which also keeps the code that an address points to
def _compiled(snapshot: Snapshot) -> tuple[int, object]:
    function = pickle.loads(snapshot.pickled)
    if INTERPRETED:

        def plain(probe: Bytes) -> float:
            return _guarded(function)(VisibleTable(probe))

        return id(plain), plain
    guarded = _guarded(copied(function, _jitted))
    guarded.__module__ = function.__module__  # it is not the engine that is being compiled
    _failures.clear()
    try:
        with warnings.catch_warnings(action="ignore"):
            callback = numba.cfunc(types.float64(TABLE_TYPE))(guarded)
    except Exception:
        raise compile_error(snapshot.name, function, next(iter(_failures), None)) from None
    return callback.address, callback


def address_of(snapshot: Snapshot) -> int:
    """Of a C function from a probe to the feature's value. It is compiled once in a process."""
    with _lock:
        return _compiled(snapshot)[0]
