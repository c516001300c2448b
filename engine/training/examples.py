"""Lessons in the form that the network learns from: each position as its list of inputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.kernels.jit import Bytes, Shorts, entry
from pauchok.engine.players.expert.inputs import MAX_INPUTS
from pauchok.engine.players.expert.network_files import Judge
from pauchok.engine.players.expert.survey import Survey, list_all_inputs, new_survey, stage_of
from pauchok.engine.search.scores import Scores, build_scores, score_table
from pauchok.engine.training.lessons import LABEL, Lessons

# `base` is the linear score, in logits. An example's inputs are `count` rows from `start`.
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


class Examples(NamedTuple):
    rows: Shorts
    labels: NDArray[Any]


@entry
def _list_inputs(
    survey: Survey, scores: Scores, rules: Rules, positions: Bytes, table: Table, into: Examples
) -> int:
    start = 0
    for index in range(len(positions)):
        unpack(positions[index], 0, table)
        count, label = list_all_inputs(survey, rules, table), into.labels[index]
        for place in range(count):
            into.rows[start + place] = survey.rows[place]
        label["start"], label["count"] = start, count
        label["deals"], label["hidden"] = stage_of(survey, rules, table)
        label["base"] = score_table(scores, rules, table)
        start += count
    return start


def examples_of(lessons: Lessons, rules: Rules, judge: Judge) -> Examples:
    labels = np.zeros(len(lessons.labels), _LABEL)
    labels[list(LABEL.names or ())] = lessons.labels
    roomy = Examples(np.empty(len(labels) * MAX_INPUTS, np.int16), labels)
    survey, scores = new_survey(rules), build_scores(judge.points)
    used = _list_inputs(survey, scores, rules, lessons.positions, new_table(), roomy)
    labels["base"] /= judge.points_per_logit
    return Examples(roomy.rows[:used].copy(), labels)


def joined(parts: Sequence[Examples]) -> Examples:
    labels = np.concatenate([part.labels for part in parts])
    labels["start"] = np.cumsum(labels["count"]) - labels["count"]
    return Examples(np.concatenate([part.rows for part in parts]), labels)
