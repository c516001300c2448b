"""Batches of training deals."""

import itertools
from collections.abc import Iterator

import numpy as np

from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.kernels.jit import Longs

_DEALS_PER_SEED = 10**9
LARGEST_SEED = 10**9 - 1


def training_batch(seed: int, size: int, number: int) -> Longs:
    """Deal numbers that meet no other batch's of this size, nor another seed's."""
    first = FIRST_TRAINING_DEAL + seed * _DEALS_PER_SEED + number * size
    return np.arange(first, first + size)


def training_batches(seed: int, size: int) -> Iterator[Longs]:
    return (training_batch(seed, size, number) for number in itertools.count())


def last_training_deals(seed: int, count: int) -> Longs:
    """The end of a seed's deals, which no training reaches."""
    return training_batch(seed + 1, count, -1)
