"""Very short kernels that Python calls, for less than Numba's usual price of a call."""

import struct
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from pauchok.engine.kernels.jit import INTERPRETED


class _ListType(types.Type):  # type: ignore[misc]
    """A Python list that is handed over as it is."""


_LIST = _ListType("PythonList")
register_model(_ListType)(models.OpaqueModel)
unbox(_ListType)(lambda _, value, __: NativeValue(value))


def direct(entry: Any, *examples: Any) -> Callable[..., int]:
    """An entry for arguments of exactly the examples' types, which it no longer checks.

    It keeps the GIL, since letting go takes longer than its work. So it may use Python's lists.
    """
    if INTERPRETED:
        return entry  # type: ignore[no-any-return]
    entry.targetoptions["nogil"] = False
    signature = [_LIST if isinstance(each, list) else numba.typeof(each) for each in examples]
    return entry.compile(tuple(signature))  # type: ignore[no-any-return]


def _plain_append_item(target: list[Any], source: list[Any], index: int) -> None:
    target.append(source[index])


def _append_item(_: Any, target: Any, source: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        python.list_append(arguments[0], python.list_getitem(arguments[1], arguments[2]))
        return context.get_dummy_value()

    return types.none(_LIST, _LIST, types.intp), build


append_item: Callable[[list[Any], list[Any], int], None] = (
    _plain_append_item if INTERPRETED else intrinsic(_append_item)
)


def word_reader(start: int, count: int) -> Callable[[bytearray], tuple[Any, ...]]:
    """A kernel that reads this many 64-bit integers from this place in a bytearray."""
    if INTERPRETED:
        return lambda data: struct.unpack_from(f"{count}q", data, start)
    words = types.UniTuple(types.int64, count)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        first = builder.gep(data, [context.get_constant(types.intp, start)])
        pointer = builder.bitcast(first, context.get_value_type(words).as_pointer())
        return builder.load(pointer, align=1)

    return intrinsic(lambda _, data: (words(data), build))  # type: ignore[no-any-return]
