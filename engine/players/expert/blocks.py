"""A network's first layer is made of blocks of rows. A few small numbers pick a block's row."""

import math
from collections.abc import Iterable
from typing import Any

from pauchok.engine.kernels.jit import at, kernel

Shape = tuple[int, ...]  # the size of each axis
Block = tuple[int, ...]  # its first row, and then its shape

_AXES = 6


def rows_in(shapes: Iterable[Shape]) -> int:
    return sum(map(math.prod, shapes))


def block_after(earlier: Iterable[Shape], shape: Shape) -> Block:
    return (rows_in(earlier), *shape, *[1] * (_AXES - len(shape)))


@kernel
def _along(row: int, size: int, value: int) -> int:
    return row * size + min(value, size - 1)


@kernel
def put(
    rows: Any,
    count: int,
    block: Any,
    a: int,
    b: int,
    c: int = 0,
    d: int = 0,
    e: int = 0,
    f: int = 0,
) -> int:
    """List a block's row, and return the new count. Values past an axis count as its last."""
    row = _along(_along(_along(0, block[1], a), block[2], b), block[3], c)
    rows[at(count)] = block[0] + _along(_along(_along(row, block[4], d), block[5], e), block[6], f)
    return count + 1
