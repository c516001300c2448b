"""Samples in the form that the network learns from: each position as its list of inputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.kernels.jit import Bytes, Shorts, entry
from pauchok.engine.players.expert.inputs import MAX_INPUTS
from pauchok.engine.players.expert.network_files import ValueModel
from pauchok.engine.players.expert.table_inputs import (
    Encoder,
    list_all_inputs,
    new_encoder,
    stage_of,
)
from pauchok.engine.search.scores import Scores, build_scores, score_table
from pauchok.engine.training.samples import LABEL, Samples

# `base` is the linear score, in logits. A sample's inputs are `count` rows from `start`.
_LABEL = np.dtype(
    [
        *LABEL.descr,
        ("deals", "i1"),
        ("hidden", "i1"),
        ("base", "f4"),
        ("count", "i4"),
        ("start", "i8"),
    ]
)


class EncodedSamples(NamedTuple):
    rows: Shorts
    labels: NDArray[Any]


@entry
def _list_inputs(
    encoder: Encoder,
    scores: Scores,
    rules: Rules,
    positions: Bytes,
    table: Table,
    into: EncodedSamples,
) -> int:
    start = 0
    for index in range(len(positions)):
        unpack(positions[index], 0, table)
        count, label = list_all_inputs(encoder, rules, table), into.labels[index]
        for place in range(count):
            into.rows[start + place] = encoder.rows[place]
        label["start"], label["count"] = start, count
        label["deals"], label["hidden"] = stage_of(encoder, rules, table)
        label["base"] = score_table(scores, rules, table)
        start += count
    return start


def encode(samples: Samples, rules: Rules, model: ValueModel) -> EncodedSamples:
    labels = np.zeros(len(samples.labels), _LABEL)
    labels[list(LABEL.names or ())] = samples.labels
    roomy = EncodedSamples(np.empty(len(labels) * MAX_INPUTS, np.int16), labels)
    encoder, scores = new_encoder(rules), build_scores(model.points)
    used = _list_inputs(encoder, scores, rules, samples.positions, new_table(), roomy)
    labels["base"] /= model.points_per_logit
    return EncodedSamples(roomy.rows[:used].copy(), labels)


def joined(parts: Sequence[EncodedSamples]) -> EncodedSamples:
    labels = np.concatenate([part.labels for part in parts])
    labels["start"] = np.cumsum(labels["count"]) - labels["count"]
    return EncodedSamples(np.concatenate([part.rows for part in parts]), labels)
