"""Gradient descent on the network: cross-entropy, back-propagation and Adam."""

import math
from typing import NamedTuple

import numpy as np

from pauchok.engine.kernels.jit import Floats, at, kernel, vectorised_entry
from pauchok.engine.kernels.streams import draw_below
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
from pauchok.engine.players.expert.network import (
    CARD_LEVELS,
    DEAL_LEVEL_SCALE,
    DEAL_LEVELS,
    FIRST_SUM,
    OUTPUT_BIAS,
    OUTPUTS,
    SECOND_BIAS,
    SECOND_LAYER,
    WEIGHT_ROWS,
    Network,
    add_rows,
    new_matrix,
    second_layer,
)
from pauchok.engine.training.replay_buffer import RIVALS, ReplayBuffer, estimate

BATCH = 512
_MOST_DEALS = 5  # in the games that have a network
_MOMENTUM, _MEMORY = np.float32(0.1), np.float32(0.005)
_DECAY = 0.03
_SMALL_GRADIENT = np.float32(0.01)
_AGAINST_DENORMALS = np.float32(1e-18)


class Optimiser(NamedTuple):
    gradient: Floats
    mean: Floats
    square: Floats
    blame: Floats
    errors: Floats


def new_optimiser() -> Optimiser:
    gradient, mean, square = (new_matrix(WEIGHT_ROWS) for _ in range(3))
    return Optimiser(gradient, mean, square, new_matrix(1), np.zeros(RIVALS, np.float32))


def first_weights(seed: int) -> Floats:
    """Random hidden layers under outputs of zero: the network starts by correcting nothing."""
    weights, generator = new_matrix(WEIGHT_ROWS), np.random.default_rng(seed)
    weights[:SECOND_LAYER] = generator.uniform(-0.05, 0.05, (SECOND_LAYER, WIDTH))
    weights[SECOND_LAYER:SECOND_BIAS] = generator.uniform(-0.25, 0.25, (WIDTH, WIDTH))
    return weights


@kernel
def _add_to_row(matrix: Floats, row: int, values: Lanes) -> None:
    store_row(matrix, row, load_row(matrix, row) + values)


@kernel
def _blame_first_layer(network: Network, optimiser: Optimiser, first: Lanes, blame: Lanes) -> Lanes:
    store_row(optimiser.blame, 0, spread(0.0))
    active = positive_lanes(first)
    while active:
        unit = lowest_bit(active)
        active ^= 1 << unit
        strength = spread(network.sums[FIRST_SUM, at(unit)])
        _add_to_row(optimiser.gradient, SECOND_LAYER + unit, strength * blame)
        optimiser.blame[0, at(unit)] = total(blame * load_row(network.weights, SECOND_LAYER + unit))
    return load_row(optimiser.blame, 0)


@kernel
def _error(network: Network, buffer: ReplayBuffer, slot: int) -> float:
    return estimate(network, buffer, slot) - float(buffer.labels[slot]["target"])


@kernel
def _add_gradient(
    network: Network, optimiser: Optimiser, buffer: ReplayBuffer, slot: int, error: float
) -> None:
    label, rows, gradient = buffer.labels[slot], buffer.rows[slot], optimiser.gradient
    first = add_rows(network.weights, rows, label["count"], spread(0.0))
    second, kind = second_layer(network, first), label["kind"]
    gradient[OUTPUT_BIAS, kind] += error
    gradient[DEAL_LEVELS, label["deals"]] += error
    for card in range(label["hidden"]):
        gradient[CARD_LEVELS, card] += error
    _add_to_row(gradient, OUTPUTS + kind, spread(error) * second)
    blame = where_positive(second, spread(error) * load_row(network.weights, OUTPUTS + kind))
    _add_to_row(gradient, SECOND_BIAS, blame)
    blame = _blame_first_layer(network, optimiser, first, blame)
    for index in range(label["count"]):
        _add_to_row(gradient, rows[at(index)], blame)


@kernel
def _learn_group(
    network: Network, optimiser: Optimiser, buffer: ReplayBuffer, member: int, contrast: float
) -> int:
    """A choice depends on differences between rivals, so errors in those count extra."""
    size = len(buffer.labels)
    label = buffer.labels[member % size]
    first, rivals, shared = member - label["place"], int(np.int64(label["rivals"])), 0.0
    for place in range(rivals):
        optimiser.errors[place] = _error(network, buffer, (first + place) % size)
        shared += optimiser.errors[place] / rivals
    for place in range(rivals):
        error = shared / rivals + contrast * (optimiser.errors[place] - shared)
        _add_gradient(network, optimiser, buffer, (first + place) % size, error)
    return rivals


@kernel
def _step(weights: Floats, optimiser: Optimiser, rate: float) -> None:
    pace, kept = np.float32(rate), np.float32(1 - rate * _DECAY)
    for row in range(len(weights)):
        for lane in range(WIDTH):
            gradient = optimiser.gradient[row, lane] + _AGAINST_DENORMALS
            mean, square = optimiser.mean[row, lane], optimiser.square[row, lane]
            mean += _MOMENTUM * (gradient - mean)
            square += _MEMORY * (gradient * gradient - square)
            change = pace * mean / (np.float32(math.sqrt(square)) + _SMALL_GRADIENT)
            weights[row, lane] = kept * weights[row, lane] - change
            optimiser.mean[row, lane], optimiser.square[row, lane] = mean, square
            optimiser.gradient[row, lane] = 0


def fit_levels(weights: Floats, buffer: ReplayBuffer) -> None:
    """Start the levels where they cancel the linear score's drift over the examples so far."""
    labels = buffer.labels[: buffer.written[0]]
    stages = np.column_stack(
        [labels["hidden"], labels["deals"][:, None] == np.arange(_MOST_DEALS + 1)]
    )
    usual = np.clip(labels["target"].mean(), 0.02, 0.98)
    fitted = np.linalg.lstsq(stages.astype(float), math.log(usual / (1 - usual)) - labels["base"])[
        0
    ]
    fitted = fitted.round(2)  # the last digits differ between processors
    weights[CARD_LEVELS] = fitted[0]
    weights[DEAL_LEVELS, : _MOST_DEALS + 1] = fitted[1:] / DEAL_LEVEL_SCALE


@vectorised_entry
def learn(
    network: Network,
    optimiser: Optimiser,
    buffer: ReplayBuffer,
    window: int,
    batches: int,
    rate: float,
    contrast: float,
) -> None:
    """Learn from the newest `window` examples."""
    for _ in range(batches):
        examples = 0
        while examples < BATCH:
            member = buffer.written[0] - 1 - draw_below(buffer.stream, window)
            examples += _learn_group(network, optimiser, buffer, member, contrast)
        _step(network.weights, optimiser, rate)
