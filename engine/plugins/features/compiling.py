"""Compiling a feature by itself, so that a fault in it gives NaN and never a crash or a hang."""

import contextlib
import ctypes
import math
import re
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba import types
from numba.core import compiler, untyped_passes

from pauchok.engine.errors import InputError
from pauchok.engine.kernels.jit import INTERPRETED, Bytes, kernel
from pauchok.engine.plugins.features.copies import copied
from pauchok.engine.plugins.features.diagnosis import CompileFailure, check_names, compile_error
from pauchok.engine.plugins.features.guards import AddGuards, AddGuardsWithWholePowers
from pauchok.engine.plugins.features.visible import TABLE_TYPE, VisibleTable, move_in

_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)


class CompiledFeature(NamedTuple):
    address: int
    value_at: Callable[[Bytes], float]  # it keeps the code that the address points to


def _line_of(error: Exception) -> int | None:
    """An error in reading bytecode has its place only at the end of its text."""
    at_the_end = re.search(r"\((\d+)\)$", str(error))
    return int(at_the_end[1]) if at_the_end else getattr(getattr(error, "loc", None), "line", None)


def _pipeline(guards: type, failures: list[CompileFailure]) -> type:
    """Numba's own, with the guards. It notes the functions that fail, innermost first."""

    class FeatureCompiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(guards, untyped_passes.InlineClosureLikes)
            passes.finalize()
            return [passes]

        def compile_extra(self, function: FunctionType) -> Any:
            try:
                return super().compile_extra(function)
            except Exception as error:
                failures.append(CompileFailure(function, _line_of(error)))
                raise

    return FeatureCompiler


@kernel
def _number(value: Any) -> float:
    if value is None:
        return math.nan
    return value * 1.0  # type: ignore[no-any-return]


def _nan_on_failure(function: Any, takes_move: bool) -> Callable[[Any], float]:
    def of_table(table: Any) -> float:
        try:
            return _number(function(table))
        except Exception:
            return math.nan

    def of_move(table: Any) -> float:
        try:
            return _number(function(table, move_in(table._probe)))
        except Exception:
            return math.nan

    guarded = of_move if takes_move else of_table
    guarded.__module__ = function.__module__  # it is not the engine that is being compiled
    return guarded


def _compiled_with(
    guards: type, name: str, function: FunctionType, takes_move: bool
) -> CompiledFeature:
    failures: list[CompileFailure] = []

    def jitted(each: FunctionType) -> Any:
        check_names(each)
        return numba.njit(
            each,
            pipeline_class=_pipeline(guards, failures),
            boundscheck=True,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )

    guarded = _nan_on_failure(copied(function, jitted), takes_move)
    try:
        with warnings.catch_warnings(action="ignore"):
            callback = numba.cfunc(types.float64(TABLE_TYPE))(guarded)
    except Exception:
        raise compile_error(name, function, next(iter(failures), None)) from None
    return CompiledFeature(
        callback.address, lambda probe: _C_FUNCTION(callback.address)(probe.ctypes.data)
    )


def interpreted(function: FunctionType, takes_move: bool) -> Callable[[Bytes], float]:
    guarded = _nan_on_failure(function, takes_move)
    return lambda probe: guarded(VisibleTable(probe))


def compile_feature(name: str, function: FunctionType, takes_move: bool) -> CompiledFeature:
    if INTERPRETED:
        plain = interpreted(function, takes_move)
        return CompiledFeature(id(plain), plain)
    with contextlib.suppress(InputError):
        return _compiled_with(AddGuards, name, function, takes_move)
    return _compiled_with(AddGuardsWithWholePowers, name, function, takes_move)
