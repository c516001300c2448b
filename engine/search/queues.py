"""Priority queues of search nodes, served in turn.

Each queue is a row of buckets with a two-level bitmap of the filled ones, so adding and taking
cost the same at any size.
"""

from typing import NamedTuple

import numpy as np

from pauchok.engine.kernels.jit import Ints, Longs, at, kernel
from pauchok.engine.kernels.vectors import lowest_bit

MAX_QUEUES = 60
NO_NODE = -1

_BITS = 64
_BUCKETS = _BITS * _BITS
_GRAIN = 4  # priorities that differ only in this many low bits share a bucket
_FILLED_QUEUES, _TURN = range(2)


class Queues(NamedTuple):
    state: Longs
    filled_words: Longs
    filled_buckets: Longs
    first: Ints
    following: Ints


def new_queues(capacity: int) -> Queues:
    return Queues(
        np.zeros(2, np.int64),
        np.zeros(MAX_QUEUES, np.int64),
        np.zeros(MAX_QUEUES * _BITS, np.int64),
        np.empty(MAX_QUEUES * _BUCKETS, np.int32),
        np.empty(capacity, np.int32),
    )


@kernel
def clear_queues(queues: Queues) -> None:
    queues.state[_FILLED_QUEUES] = queues.state[_TURN] = 0


@kernel
def _mark(bitmap: Longs, index: int, bit: int, in_use: bool) -> bool:
    """Set a bit and say whether it was set. A word not in use holds leftovers."""
    word = bitmap[at(index)] if in_use else 0
    bitmap[at(index)] = word | np.int64(1) << bit
    return bool(word >> bit & 1)


@kernel
def _unmark(bitmap: Longs, index: int, bit: int) -> bool:
    """Clear a bit and say whether it was the word's last."""
    bitmap[at(index)] &= ~(np.int64(1) << bit)
    return bool(bitmap[at(index)] == 0)


@kernel
def enqueue(queues: Queues, queue: int, priority: int, node: int) -> None:
    """Higher priorities come out first, and among equals the newest. Zero is mid-range."""
    bucket = min(max(_BUCKETS // 2 - (priority >> _GRAIN), 0), _BUCKETS - 1)
    word, bit = bucket >> 6, bucket & (_BITS - 1)
    in_use = _mark(queues.state, _FILLED_QUEUES, queue, True)
    in_use = _mark(queues.filled_words, queue, word, in_use)
    in_use = _mark(queues.filled_buckets, queue * _BITS + word, bit, in_use)
    place = at(queue * _BUCKETS + bucket)
    queues.following[at(node)] = queues.first[place] if in_use else NO_NODE
    queues.first[place] = node


@kernel
def has_waiting(queues: Queues) -> bool:
    return bool(queues.state[_FILLED_QUEUES] != 0)


@kernel
def dequeue(queues: Queues) -> int:
    """The best node of the queue whose turn it is. Some node must be waiting."""
    filled = queues.state[_FILLED_QUEUES]
    later = filled >> queues.state[_TURN] << queues.state[_TURN]
    queue = lowest_bit(later if later else filled)
    queues.state[_TURN] = queue + 1
    word = lowest_bit(queues.filled_words[at(queue)])
    bit = lowest_bit(queues.filled_buckets[at(queue * _BITS + word)])
    place = at(queue * _BUCKETS + word * _BITS + bit)
    node = int(np.int64(queues.first[place]))
    queues.first[place] = queues.following[at(node)]
    if (
        queues.first[place] == NO_NODE
        and _unmark(queues.filled_buckets, queue * _BITS + word, bit)
        and _unmark(queues.filled_words, queue, word)
    ):
        _unmark(queues.state, _FILLED_QUEUES, queue)
    return node


@kernel
def dequeue_first(queues: Queues) -> int:
    """The best node of the first queue that has any, whoever's turn it is."""
    queues.state[_TURN] = 0
    return dequeue(queues)
