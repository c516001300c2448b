"""Vector instructions for kernels.

LLVM lowers these fixed-width operations to whatever the processor has. None is fused or
reordered, so every processor gives the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pauchok.engine.kernels import plain_vectors
from pauchok.engine.kernels.jit import INTERPRETED, Bytes, Floats, Shorts, kernel

BLOCK = plain_vectors.BLOCK
WORD_BYTES = plain_vectors.WORD_BYTES
WIDTH = plain_vectors.WIDTH

_BLOCK_TYPE = ir.VectorType(ir.IntType(8), BLOCK)
_LANES_TYPE = ir.VectorType(ir.FloatType(), WIDTH)
_SHORT_LANES_TYPE = ir.VectorType(ir.IntType(16), WIDTH)
_INDEX = ir.IntType(32)
_ZERO_IS_DEFINED = ir.IntType(1)(0)


class Lanes(Protocol):
    """WIDTH values held in registers: float32, or int16, which can only be added and wrap."""

    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes, _short_lanes = _LanesType("Lanes"), _LanesType("ShortLanes")
_LANES_OF = {types.float32: _lanes, types.int16: _short_lanes}
_VECTOR_OF = {_lanes: _LANES_TYPE, _short_lanes: _SHORT_LANES_TYPE}


def _lanes_model(manager: Any, numba_type: Any) -> Any:
    return models.PrimitiveModel(manager, numba_type, _VECTOR_OF[numba_type])


register_model(_LanesType)(_lanes_model)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any, to: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), to.as_pointer())


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix, start = signature.args[0], builder.mul(arguments[1], arguments[1].type(WIDTH))
    vector = _VECTOR_OF[_LANES_OF[matrix.dtype]]
    return _pointer(context, builder, matrix, arguments[0], start, vector)


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(picks)), picks)
    return builder.shuffle_vector(vector, vector, mask)


def _copy_block(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        written = _pointer(context, builder, target, *arguments[:2], _BLOCK_TYPE)  # type: ignore[call-arg]
        read = _pointer(context, builder, source, *arguments[2:], _BLOCK_TYPE)  # type: ignore[call-arg]
        builder.store(builder.load(read, align=1), written, align=1)

    return types.void(target, types.int64, source, types.int64), build


def _load_word(_: Any, source: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = _pointer(context, builder, source, arguments[0], arguments[1], ir.IntType(64))
        return builder.load(word, align=1)

    return types.uint64(source, types.int64), build


def _load_row(_: Any, matrix: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=2)

    return _LANES_OF[matrix.dtype](matrix, types.int64), build


def _store_row(_: Any, matrix: Any, row: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=2)

    return types.void(matrix, types.int64, _LANES_OF[matrix.dtype]), build


def _as_floats(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], _LANES_TYPE)

    return _lanes(_short_lanes), build


def _spread(_: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_LANES_TYPE(None), arguments[0], _INDEX(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return _lanes(types.float32), build


def _where_positive(_: Any, gate: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = _LANES_TYPE(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zeros), arguments[1], zeros)

    return _lanes(_lanes, _lanes), build


def _positive_lanes(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.fcmp_ordered(">", arguments[0], _LANES_TYPE(None))
        return builder.bitcast(flags, ir.IntType(WIDTH))

    return types.int64(_lanes), build


def _total(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, half = arguments[0], WIDTH // 2
        while half:
            low, high = list(range(half)), list(range(half, 2 * half))
            vector = builder.fadd(_shuffle(builder, vector, low), _shuffle(builder, vector, high))
            half //= 2
        return builder.extract_element(vector, _INDEX(0))

    return types.float32(_lanes), build


def _lowest_bit(_: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], _ZERO_IS_DEFINED)

    return types.int64(types.int64), build


def _bit_count(_: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), build


def _instruction(definition: Callable[..., Any]) -> Any:
    """The compiled instruction, or its twin of the same name in plain Python."""
    if INTERPRETED:
        return getattr(plain_vectors, definition.__name__.removeprefix("_"))
    return intrinsic(definition)


def _define_operator(operation: Callable[..., Any], instructions: dict[Any, str]) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if left == right and left in instructions else None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instructions[signature.return_type])(*arguments)

    type_callable(operation)(lambda _: result_type)
    lower_builtin(operation, _LanesType, _LanesType)(build)


_define_operator(operator.add, {_lanes: "fadd", _short_lanes: "add"})
_define_operator(operator.mul, {_lanes: "fmul"})

copy_block: Callable[[Bytes, int, Bytes, int], None] = _instruction(_copy_block)
load_word: Callable[[Bytes, int], np.uint64] = _instruction(_load_word)
load_row: Callable[[Floats | Shorts, int], Lanes] = _instruction(_load_row)
store_row: Callable[[Floats | Shorts, int, Lanes], None] = _instruction(_store_row)
as_floats: Callable[[Lanes], Lanes] = _instruction(_as_floats)
spread: Callable[[float], Lanes] = _instruction(_spread)
where_positive: Callable[[Lanes, Lanes], Lanes] = _instruction(_where_positive)
positive_lanes: Callable[[Lanes], int] = _instruction(_positive_lanes)
total: Callable[[Lanes], float] = _instruction(_total)
lowest_bit: Callable[[int], int] = _instruction(_lowest_bit)
bit_count: Callable[[int], int] = _instruction(_bit_count)


@kernel
def packed_field(packed: int, index: int, bits: int) -> int:
    """One of the small counts that lie side by side in an integer, each `bits` wide."""
    return packed >> index * bits & (1 << bits) - 1
