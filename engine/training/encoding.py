"""Samples in the form that the network learns from: each position as its list of inputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, entry
from pauchok.engine.players.expert.encoder import Encoder, new_encoder
from pauchok.engine.players.expert.inputs import INPUT_ROWS, MAX_INPUTS
from pauchok.engine.players.expert.table_inputs import (
    list_all_inputs,
    stage_of,
)
from pauchok.engine.training.samples import LABEL, Samples

# A sample's inputs are `count` rows from `start`.
_LABEL = np.dtype(LABEL.descr + [(name, "i8") for name in ("deals", "hidden", "count", "start")])


def _ranges(starts: Longs, lengths: Longs) -> Longs:
    """The numbers of several ranges, one after another."""
    shifts = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    return np.asarray(shifts + np.arange(lengths.sum()))


class EncodedSamples(NamedTuple):
    rows: Shorts
    labels: NDArray[Any]

    def groups(self, firsts: Longs) -> tuple[csr_array, NDArray[Any]]:
        """The inputs and labels of the groups of rivals that start at these samples."""
        labels = self.labels[_ranges(firsts, self.labels["rivals"][firsts])]
        rows = self.rows[_ranges(labels["start"], labels["count"])]
        offsets = np.append(0, labels["count"].cumsum())
        shape = len(labels), INPUT_ROWS
        return csr_array((np.ones(len(rows), np.int8), rows, offsets), shape), labels


@entry
def _list_inputs(
    encoder: Encoder, rules: Rules, positions: Bytes, table: Table, into: EncodedSamples
) -> int:
    start = 0
    for index in range(len(positions)):
        unpack(positions[index], 0, table)
        count, label = list_all_inputs(encoder, rules, table), into.labels[index]
        for place in range(count):
            into.rows[start + place] = encoder.rows[place]
        label["start"], label["count"] = start, count
        label["deals"], label["hidden"] = stage_of(encoder, rules, table)
        start += count
    return start


def encode(samples: Samples, rules: Rules) -> EncodedSamples:
    labels = np.zeros(len(samples.labels), _LABEL)
    labels[list(LABEL.names or ())] = samples.labels
    roomy = EncodedSamples(np.empty(len(labels) * MAX_INPUTS, np.int16), labels)
    used = _list_inputs(new_encoder(rules), rules, samples.positions, new_table(), roomy)
    return EncodedSamples(roomy.rows[:used].copy(), labels)


def joined(parts: Sequence[EncodedSamples]) -> EncodedSamples:
    labels = np.concatenate([part.labels for part in parts])
    labels["start"] = np.cumsum(labels["count"]) - labels["count"]
    return EncodedSamples(np.concatenate([part.rows for part in parts]), labels)
