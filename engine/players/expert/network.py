"""A small network that corrects the planner's score, so that the sum is a win's log-odds."""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Floats, Shorts, at, implements, kernel
from pauchok.engine.kernels.vectors import (
    WIDTH,
    Lanes,
    load_row,
    lowest_bit,
    positive_lanes,
    spread,
    store_row,
    total,
    where_positive,
)
from pauchok.engine.players.expert.inputs import (
    INPUT_ROWS,
    InputList,
    list_fixed_inputs,
    list_inputs,
    new_input_list,
    stage_of,
)
from pauchok.engine.players.planner import corrections, prepare_judge

ONWARD, DEALING, SHOWING = range(3)

# All weights are rows of one matrix: the inputs', then these.
SECOND_LAYER = INPUT_ROWS
SECOND_BIAS = SECOND_LAYER + WIDTH
OUTPUTS = SECOND_BIAS + 1
OUTPUT_BIAS = OUTPUTS + 3
# The linear score drifts by many logits over a game. A level for each stage takes that out, so
# that the layers are left with the differences that decide between moves.
CARD_LEVELS = OUTPUT_BIAS + 1
DEAL_LEVELS = CARD_LEVELS + 1
DEAL_LEVEL_SCALE = 8
WEIGHT_ROWS = DEAL_LEVELS + 1

FIXED_SUM, FIRST_SUM, FIXED_LEVEL = range(3)
NO_NETWORK = 0  # as `points_per_logit`: the score stands uncorrected, and is no chance of a win
_CACHE_LINE = 64


class Network(NamedTuple):
    weights: Floats
    points_per_logit: int
    sums: Floats
    inputs: InputList


def new_matrix(rows: int) -> Floats:
    """Zeros that start on a cache line: a row that straddles one more loads far slower."""
    memory = np.zeros(rows * WIDTH + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + rows * WIDTH].reshape(rows, WIDTH)


def new_network(weights: Floats, points_per_logit: int) -> Network:
    return Network(weights, points_per_logit, new_matrix(3), new_input_list())


@kernel
def win_chance(logit: float) -> float:
    """The logistic function, by squaring: `exp` gives other bits on other processors."""
    odds = 1.0 + min(abs(logit), 30.0) / 1024
    for _ in range(10):
        odds *= odds
    return odds / (1 + odds) if logit > 0 else 1 / (1 + odds)


@kernel
def add_rows(weights: Floats, rows: Shorts, count: int, start: Lanes) -> Lanes:
    for index in range(count):
        start = start + load_row(weights, rows[at(index)])
    return start


@kernel
def second_layer(network: Network, first: Lanes) -> Lanes:
    store_row(network.sums, FIRST_SUM, first)
    second, active = load_row(network.weights, SECOND_BIAS), positive_lanes(first)
    while active:
        unit = lowest_bit(active)
        active ^= 1 << unit
        strength = spread(network.sums[FIRST_SUM, at(unit)])
        second = second + strength * load_row(network.weights, SECOND_LAYER + unit)
    return where_positive(second, second)


@kernel
def output(network: Network, second: Lanes, kind: int) -> float:
    bias: float = network.weights[OUTPUT_BIAS, at(kind)]
    return total(second * load_row(network.weights, OUTPUTS + kind)) + bias


@kernel
def level(network: Network, deals: int, hidden: int) -> float:
    """A stage's offset. It sums a step for each hidden card, so that near stages stay close."""
    steps = 0.0
    for card in range(hidden):
        steps += network.weights[CARD_LEVELS, card]
    return steps + DEAL_LEVEL_SCALE * float(network.weights[DEAL_LEVELS, at(deals)])


@implements(prepare_judge, Network)
def _add_fixed_inputs(judge: Network, rules: Rules, view: Table) -> None:
    count = list_fixed_inputs(judge.inputs, rules, view)
    deals, hidden = stage_of(judge.inputs, rules, view)
    judge.sums[FIXED_LEVEL, 0] = level(judge, deals, hidden)
    store_row(judge.sums, FIXED_SUM, add_rows(judge.weights, judge.inputs.rows, count, spread(0.0)))


@implements(corrections, Network)
def _correct(judge: Network, rules: Rules, table: Table) -> tuple[int, int, int]:
    if judge.points_per_logit == NO_NETWORK:
        return 0, 0, 0
    count = list_inputs(judge.inputs, rules, table, 0)
    first = add_rows(judge.weights, judge.inputs.rows, count, load_row(judge.sums, FIXED_SUM))
    second, points = second_layer(judge, first), judge.points_per_logit
    shift = judge.sums[FIXED_LEVEL, 0]
    return (
        int((shift + output(judge, second, ONWARD)) * points),
        int((shift + output(judge, second, DEALING)) * points),
        int((shift + output(judge, second, SHOWING)) * points),
    )
