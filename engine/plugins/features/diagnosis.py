"""Saying in plain words why a feature could not be compiled, or failed in a game."""

import builtins
import dis
import inspect
import linecache
import math
import random
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.errors import InputError, quote
from pauchok.engine.plugins.features.guards import MOST_LOOP_STEPS
from pauchok.engine.plugins.features.visible import ATTRIBUTES, METHODS, VisibleMove
from pauchok.engine.plugins.user_code import describe_error, is_library, nested_code

_MOST_INSTRUCTIONS = 300_000  # that are followed when a failure is looked into
_GENERAL_HINT = (
    "Keep to numbers, loops, lists, tuples, math, NumPy and your own functions, give the table's "
    "methods whole numbers, and let each variable keep one type."
)
_ARITHMETIC_HINT = (
    "Compiled whole numbers are limited in size, are never fractions, and wrap round in NumPy's "
    "small and unsigned types. Work in floats, as in 2.0 ** n."
)


class CompileFailure(NamedTuple):
    function: Any
    line: int | None


def place_of(function: FunctionType, line: int | None = None) -> str:
    code = function.__code__
    return f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"


def _instructions(function: FunctionType) -> Iterator[tuple[int, dis.Instruction]]:
    for code in nested_code(function.__code__):
        for instruction in dis.get_instructions(code):
            if instruction.positions and instruction.positions.lineno:
                yield instruction.positions.lineno, instruction


def _is_random(value: object) -> bool:
    owner = getattr(value, "__self__", None)
    return value is random or value is np.random or isinstance(owner, random.Random)


def check_names(function: FunctionType) -> None:
    """Refuse what would compile, but spoil the results."""
    for line, instruction in _instructions(function):
        name, is_global = instruction.argval, instruction.opname == "LOAD_GLOBAL"
        where = place_of(function, line)
        if is_global and name == "print":
            raise InputError(
                f"{where}: a feature runs millions of times, so it may not print. To see inside "
                f"it, call it on a position: {function.__name__}(pauchok.Position.deal(1))."
            )
        drawn = is_global and _is_random(function.__globals__.get(name))
        if drawn or (instruction.opname == "LOAD_ATTR" and name == "random"):
            raise InputError(
                f"{where}: a feature may not be random, or no run could be repeated. Use the "
                "player's option noise."
            )


def _hints(function: FunctionType) -> Iterator[tuple[int, str]]:
    """The usual mistakes in a function, each with its line."""
    members = {"table": (*ATTRIBUTES, *METHODS), "move": VisibleMove._fields}
    known = vars(builtins) | function.__globals__
    for (_, before), (line, this) in pairwise(_instructions(function)):
        name = this.argval
        owner = before.argval if this.opname in ("LOAD_ATTR", "LOAD_METHOD") else None
        if this.opname == "LOAD_GLOBAL" and name not in known:
            yield line, f"{name} is not defined. Check its spelling."
        elif this.opname == "LOAD_GLOBAL" and isinstance(known[name], list | dict | set):
            yield (
                line,
                f"{name} is a {type(known[name]).__name__}. Make it a tuple or a NumPy array.",
            )
        elif this.opname == "LOAD_GLOBAL" and name == "open":
            yield line, "Read the file at the top of this one, into a NumPy array."
        elif this.opname == "IMPORT_NAME":
            yield line, "Move the import to the top of the file."
        elif inspect.iscode(name) and name.co_flags & inspect.CO_GENERATOR:
            yield line, "Put the generator in square brackets, or write it as a loop."
        elif owner in members and name not in members[owner]:
            yield line, f"The {owner} has no {name}. It has {', '.join(members[owner])}."


def compile_error(name: str, function: FunctionType, failure: CompileFailure | None) -> InputError:
    """With no failure in the user's own functions, it is the result that was refused."""
    if failure is None:
        return InputError(
            f"{place_of(function)}: the feature {name} does not return a number. Return one "
            "number, or True or False."
        )
    code, hints = failure.function.__code__, list(_hints(failure.function))
    on_its_line = [(line, hint) for line, hint in hints if line == failure.line]
    general = failure.line or code.co_firstlineno, _GENERAL_HINT
    line, hint = next(iter(on_its_line or hints), general)
    linecache.checkcache(code.co_filename)
    text = linecache.getline(code.co_filename, line).strip()
    return InputError(
        f"{place_of(failure.function, line)}: the feature {name} cannot be compiled"
        f"{f' at {quote(text)}' if text else ''}. {hint}"
    )


class _RanTooLong(BaseException):
    """Holds the place that the feature had reached."""


class _StepCounter:
    def __init__(self) -> None:
        self._steps = 0

    def trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if is_library(frame.f_globals.get("__name__", "")):
            return None
        frame.f_trace_opcodes = True  # a loop on one line raises no other event
        self._steps += 1
        if self._steps > _MOST_INSTRUCTIONS:
            raise _RanTooLong(f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}")
        return self.trace


def _is_finite_number(value: Any) -> bool:
    is_float = isinstance(value, float | np.floating)
    return math.isfinite(value) if is_float else isinstance(value, int | np.integer | np.bool_)


def what_went_wrong(in_python: Callable[[], Any], compiled_value: float, where: str) -> str:
    """Compiled code says only that it failed, so the feature is run again as plain Python."""
    tracer = sys.gettrace()
    sys.settrace(_StepCounter().trace)
    try:
        value = in_python()
    except _RanTooLong as stopped:
        return f"did not finish in {MOST_LOOP_STEPS:,} steps ({stopped}). Is a loop endless?"
    except Exception as error:
        return f"{describe_error(error).rstrip('.')}."
    finally:
        sys.settrace(tracer)
    if not _is_finite_number(value):
        shown = "NaN" if value != value else str(value)
        return f"returned {shown} ({where}). It must always return a finite number."
    if not agree(value, compiled_value):
        compiled = "fails" if math.isnan(compiled_value) else f"gives {compiled_value:.10g}"
        return (
            f"gives {quote(value)} in plain Python, but {compiled} when compiled ({where}). "
            f"{_ARITHMETIC_HINT}"
        )
    return (
        f"returned {quote(value)} ({where}), which is too large beside the other features. Scale "
        "it down, or give it a smaller weight."
    )


def agree(plain: Any, compiled: float) -> bool:
    """Whole numbers must be equal. Others may differ as sums of float32 do in another order."""
    if isinstance(plain, int | np.integer) and abs(int(plain)) < 2**53:
        return bool(plain == compiled)
    slack = 1e-5 if isinstance(plain, np.float32) else 1e-12
    return bool(
        abs(plain) <= sys.float_info.max
        and math.isclose(plain, compiled, rel_tol=1e-5, abs_tol=slack)
    )
