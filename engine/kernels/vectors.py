"""Vector instructions for kernels.

LLVM lowers these fixed-width operations to whatever the processor has. None is fused or
reordered, so every processor gives the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pauchok.engine.kernels import plain_vectors
from pauchok.engine.kernels.jit import INTERPRETED, Bytes, Floats

BLOCK = plain_vectors.BLOCK
WIDTH = plain_vectors.WIDTH

_BLOCK_TYPE = ir.VectorType(ir.IntType(8), BLOCK)
_LANES_TYPE = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
_ZERO_IS_DEFINED = ir.IntType(1)(0)


class Lanes(Protocol):
    """WIDTH float32 values held in registers."""

    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...


class _LanesType(types.Type):  # type: ignore[misc]
    pass


def _lanes_model(manager: Any, numba_type: Any) -> Any:
    return models.PrimitiveModel(manager, numba_type, _LANES_TYPE)


_lanes = _LanesType("Lanes")
register_model(_LanesType)(_lanes_model)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any, to: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), to.as_pointer())


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = builder.mul(arguments[1], arguments[1].type(WIDTH))
    return _pointer(context, builder, signature.args[0], arguments[0], start, _LANES_TYPE)


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(picks)), picks)
    return builder.shuffle_vector(vector, vector, mask)


def _copy_block(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        written = _pointer(context, builder, target, *arguments[:2], _BLOCK_TYPE)  # type: ignore[call-arg]
        read = _pointer(context, builder, source, *arguments[2:], _BLOCK_TYPE)  # type: ignore[call-arg]
        builder.store(builder.load(read, align=1), written, align=1)

    return types.void(target, types.int64, source, types.int64), build


def _load_row(_: Any, matrix: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=4)

    return _lanes(matrix, types.int64), build


def _store_row(_: Any, matrix: Any, row: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)

    return types.void(matrix, types.int64, _lanes), build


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


def _define_operator(operation: Callable[..., Any], instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return _lanes if left == right == _lanes else None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    type_callable(operation)(lambda _: result_type)
    lower_builtin(operation, _LanesType, _LanesType)(build)


_define_operator(operator.add, "fadd")
_define_operator(operator.mul, "fmul")

copy_block: Callable[[Bytes, int, Bytes, int], None] = _instruction(_copy_block)
load_row: Callable[[Floats, int], Lanes] = _instruction(_load_row)
store_row: Callable[[Floats, int, Lanes], None] = _instruction(_store_row)
spread: Callable[[float], Lanes] = _instruction(_spread)
where_positive: Callable[[Lanes, Lanes], Lanes] = _instruction(_where_positive)
positive_lanes: Callable[[Lanes], int] = _instruction(_positive_lanes)
total: Callable[[Lanes], float] = _instruction(_total)
lowest_bit: Callable[[int], int] = _instruction(_lowest_bit)
bit_count: Callable[[int], int] = _instruction(_bit_count)
