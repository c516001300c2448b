"""Gradient descent on the network: cross-entropy, back-propagation and Adam."""

import math
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.kernels.jit import Floats, Longs, at, entry, kernel, routine, vectorised_entry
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
    OUTPUT_BIAS,
    OUTPUTS,
    SECOND_BIAS,
    add_rows,
    bank_count,
    bank_start,
    copy_of,
    feed_bank,
    level,
    new_matrix,
    new_weights,
    output,
    unit_row,
    widened,
    win_chance,
)
from pauchok.engine.training.encoding import EncodedSamples
from pauchok.engine.training.samples import RIVALS

_BATCH = 1024
_MOST_DEALS = 5  # in the games that have a network
_MOMENTUM, _MEMORY = np.float32(0.1), np.float32(0.005)
_DECAY = 0.03
# Rows that few samples use move slowly, or they would learn noise.
_SMALL_GRADIENT = np.float32(0.2)
_AGAINST_DENORMALS = np.float32(1e-18)


class Learner(NamedTuple):
    weights: Floats
    mean: Floats  # of the gradient
    square: Floats
    gradient: Floats
    units: Floats  # the first layer's sums, by rival and bank
    seconds: Floats  # the second layer's, by rival
    errors: Floats  # by rival
    unit_gradient: Floats  # of one bank's sums


class Errors(NamedTuple):
    """Mean squares, for a group of rivals."""

    level: float
    choice: float  # in the differences between them


def new_learner(weights: Floats) -> Learner:
    banks = bank_count(weights)
    mean, square, gradient = (new_weights(banks) for _ in range(3))
    sums, errors = (new_matrix(RIVALS * banks), new_matrix(RIVALS)), np.zeros(RIVALS, np.float32)
    return Learner(copy_of(weights), mean, square, gradient, *sums, errors, new_matrix(1))


def first_weights(seed: int) -> Floats:
    """Random hidden layers under outputs of zero: the network starts by correcting nothing."""
    weights = widened(new_weights(0), 1, seed)
    generator = np.random.default_rng([seed, 2])
    weights[unit_row(0, 0) :] = generator.uniform(-0.25, 0.25, (WIDTH, WIDTH))
    return weights


def fit_levels(weights: Floats, encoded: EncodedSamples) -> None:
    """Start the levels where they cancel the linear score's drift over these samples."""
    labels = encoded.labels
    deals = labels["deals"][:, None] == np.arange(_MOST_DEALS + 1)
    stages = np.column_stack([labels["hidden"], deals]).astype(float)
    usual = np.clip(labels["target"].mean(), 0.02, 0.98)
    fitted, *_ = np.linalg.lstsq(stages, math.log(usual / (1 - usual)) - labels["base"])
    fitted = fitted.round(2)  # the last digits differ between processors
    weights[CARD_LEVELS] = fitted[0]
    weights[DEAL_LEVELS, : _MOST_DEALS + 1] = fitted[1:] / DEAL_LEVEL_SCALE


@routine
def _estimate(learner: Learner, encoded: EncodedSamples, label: Any, place: int) -> float:
    """A sample's chance of a win. The layers' sums are kept, under its place among its rivals."""
    weights, banks = learner.weights, bank_count(learner.weights)
    rows, second = encoded.rows[label["start"] :], load_row(weights, SECOND_BIAS)
    for bank in range(banks):
        row = place * banks + bank
        store_row(learner.units, row, add_rows(weights, bank, rows, label["count"], spread(0.0)))
        second = feed_bank(weights, bank, learner.units, row, second)
    store_row(learner.seconds, place, second)
    base = label["base"] + level(weights, label["deals"], label["hidden"])
    return win_chance(base + output(weights, second, label["kind"]))


@kernel
def _add_to_row(matrix: Floats, row: int, values: Lanes) -> None:
    store_row(matrix, row, load_row(matrix, row) + values)


@kernel
def _backpropagate_bank(learner: Learner, bank: int, row: int, second_gradient: Lanes) -> Lanes:
    """From the gradient of the second layer's sums to that of a bank's, which are in `row`."""
    store_row(learner.unit_gradient, 0, spread(0.0))
    active = positive_lanes(load_row(learner.units, row))
    while active:
        unit = lowest_bit(active)
        active ^= 1 << unit
        strength = spread(learner.units[at(row), at(unit)])
        _add_to_row(learner.gradient, unit_row(bank, unit), strength * second_gradient)
        learner.unit_gradient[0, at(unit)] = total(
            second_gradient * load_row(learner.weights, unit_row(bank, unit))
        )
    return load_row(learner.unit_gradient, 0)


@routine
def _add_gradient(
    learner: Learner, encoded: EncodedSamples, label: Any, place: int, error: float
) -> None:
    gradient, kind, banks = learner.gradient, label["kind"], bank_count(learner.weights)
    gradient[OUTPUT_BIAS, kind] += error
    gradient[DEAL_LEVELS, label["deals"]] += error
    for card in range(label["hidden"]):
        gradient[CARD_LEVELS, card] += error
    second = load_row(learner.seconds, place)
    _add_to_row(gradient, OUTPUTS + kind, spread(error) * where_positive(second, second))
    second_gradient = where_positive(
        second, spread(error) * load_row(learner.weights, OUTPUTS + kind)
    )
    _add_to_row(gradient, SECOND_BIAS, second_gradient)
    for bank in range(banks):
        bank_gradient = _backpropagate_bank(learner, bank, place * banks + bank, second_gradient)
        for index in range(label["start"], label["start"] + label["count"]):
            _add_to_row(gradient, bank_start(bank) + encoded.rows[at(index)], bank_gradient)


@kernel
def _shared_error(learner: Learner, encoded: EncodedSamples, first: int) -> float:
    """The mean error of a group of rivals. Each one's own is left in `errors`."""
    rivals, shared = encoded.labels[first]["rivals"], 0.0
    for place in range(rivals):
        label = encoded.labels[first + place]
        learner.errors[place] = _estimate(learner, encoded, label, place) - label["target"]
        shared += learner.errors[place] / rivals
    return shared


@kernel
def _step(learner: Learner, rate: float) -> None:
    pace, kept = np.float32(rate), np.float32(1 - rate * _DECAY)
    for row in range(len(learner.weights)):
        for lane in range(WIDTH):
            gradient = learner.gradient[row, lane] + _AGAINST_DENORMALS
            mean, square = learner.mean[row, lane], learner.square[row, lane]
            mean += _MOMENTUM * (gradient - mean)
            square += _MEMORY * (gradient * gradient - square)
            change = pace * mean / (np.float32(math.sqrt(square)) + _SMALL_GRADIENT)
            learner.weights[row, lane] = kept * learner.weights[row, lane] - change
            learner.mean[row, lane], learner.square[row, lane] = mean, square
            learner.gradient[row, lane] = 0


@vectorised_entry
def _learn(learner: Learner, encoded: EncodedSamples, groups: Longs, rate: float) -> None:
    batch = 0
    for first in groups:
        label, shared = encoded.labels[first], _shared_error(learner, encoded, first)
        for place in range(label["rivals"]):
            # A choice depends on differences between rivals, so errors in those count extra.
            error = shared / label["rivals"] + label["contrast"] * (learner.errors[place] - shared)
            _add_gradient(learner, encoded, encoded.labels[first + place], place, error)
        batch += label["rivals"]
        if batch >= _BATCH or first == groups[-1]:
            _step(learner, rate)
            batch = 0


@entry
def _measure(learner: Learner, encoded: EncodedSamples, groups: Longs) -> tuple[float, float]:
    in_level = in_choice = 0.0
    for first in groups:
        shared = _shared_error(learner, encoded, first)
        in_level += shared**2
        for place in range(encoded.labels[first]["rivals"]):
            in_choice += (learner.errors[place] - shared) ** 2
    return in_level / len(groups), in_choice / len(groups)


def _groups_in(encoded: EncodedSamples) -> Longs:
    return np.flatnonzero(encoded.labels["rivals"])


def learn(
    learner: Learner, encoded: EncodedSamples, rate: float, order: np.random.Generator
) -> None:
    """One pass over the samples."""
    _learn(learner, encoded, order.permutation(_groups_in(encoded)), rate)


def errors_on(weights: Floats, encoded: EncodedSamples) -> Errors:
    return Errors(*_measure(new_learner(weights), encoded, _groups_in(encoded)))
