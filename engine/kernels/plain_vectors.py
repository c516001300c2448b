"""What each vector instruction does, in plain Python. These run under NUMBA_DISABLE_JIT=1."""

import numpy as np

from pauchok.engine.kernels.jit import Bytes, Floats, Shorts

BLOCK = 16
WORD_BYTES = 8
WIDTH = 64

_WORD = 2**64 - 1


def copy_block(target: Bytes, to: int, source: Bytes, start: int) -> None:
    target[to : to + BLOCK] = source[start : start + BLOCK]


def load_word(source: Bytes, start: int) -> np.uint64:
    return np.uint64(int.from_bytes(source[start : start + WORD_BYTES].tobytes(), "little"))


def load_row(matrix: Floats | Shorts, row: int) -> Floats | Shorts:
    return np.array(matrix[row])


def store_row(matrix: Floats | Shorts, row: int, values: Floats | Shorts) -> None:
    matrix[row] = values


def as_floats(values: Shorts) -> Floats:
    return values.astype(np.float32)


def spread(value: float) -> Floats:
    return np.full(WIDTH, value, np.float32)


def where_positive(gate: Floats, values: Floats) -> Floats:
    return np.where(gate > 0, values, np.float32(0))


def positive_lanes(values: Floats) -> int:
    return sum(1 << lane for lane in np.flatnonzero(values > 0).tolist())


def total(values: Floats) -> float:
    """Halves are added until one value is left, which fixes the order of rounding."""
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return values[0]  # type: ignore[no-any-return]


def lowest_bit(bits: int) -> int:
    return (int(bits) & -int(bits)).bit_length() - 1


def bit_count(bits: int) -> int:
    return (int(bits) & _WORD).bit_count()
