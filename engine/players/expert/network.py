"""A small network that corrects the planner's score, so that the sum is a win's log-odds.

Its first layer comes in banks of WIDTH units, and is added up in 16-bit integers. Those sums do not
depend on their order, so each column's share is kept and used again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pauchok.engine.game.cards import FLOOR, is_face_down
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import FOUNDATION, source_of, target_of, uncovered_card
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, height
from pauchok.engine.kernels.jit import Floats, Shorts, at, implements, kernel, routine
from pauchok.engine.kernels.vectors import (
    WIDTH,
    Lanes,
    as_floats,
    load_row,
    lowest_bit,
    positive_lanes,
    spread,
    store_row,
    total,
    where_positive,
)
from pauchok.engine.players.evaluators import (
    corrections,
    has_seen_enough,
    moves_to_try,
    prepare_evaluator,
    urgency,
)
from pauchok.engine.players.expert.column_inputs import (
    describe_column,
    find_column,
    slot_count,
    slot_of,
)
from pauchok.engine.players.expert.encoder import Encoder, exposed_kinds, new_encoder, unseen_faces
from pauchok.engine.players.expert.inputs import INPUT_ROWS, kind_above
from pauchok.engine.players.expert.table_inputs import (
    list_fixed_inputs,
    list_table_inputs,
    stage_of,
)
from pauchok.engine.search.compound_moves import add_compound_moves
from pauchok.engine.search.tree import ROOT, Tree, visit_depth, visit_move
from pauchok.engine.solver.proofs import NO_MOVE, safe_foundation_move

ONWARD, DEALING, SHOWING = KINDS = range(3)

# All weights are rows of one matrix: these, and then each bank's.
SECOND_BIAS = 0
OUTPUTS = SECOND_BIAS + 1
OUTPUT_BIAS = OUTPUTS + len(KINDS)
# The linear score drifts by many logits over a game. A level for each stage takes that out, so
# that the layers are left with the differences that decide between moves.
CARD_LEVELS = OUTPUT_BIAS + 1
DEAL_LEVELS = CARD_LEVELS + 1
FIRST_BANK = DEAL_LEVELS + 1
BANK_ROWS = INPUT_ROWS + WIDTH  # a row for each input, then one from each unit to the second layer
DEAL_LEVEL_SCALE = 8

STEP = 2.0**-9  # the first layer's weights are whole multiples of this
NO_NETWORK = 0  # as `points_per_logit`: the score stands uncorrected, and is no chance of a win
_LEAST_VISITS = 400  # before a search is cut short
_CACHE_LINE = 64
_UNITS, _LEVEL = range(2)

# A long search does best by widening out. A short one must dive: it follows up the column that it
# is digging in, and hurries to a new card. These points, fitted on searches of 40 positions, make
# it do so.
_TURNS_UP = 650
_SAME_SOURCE = 600
_FREES_A_MOVE = 400
_FILLS_A_COLUMN = 200
_FOR_EACH_MOVE_MADE = 100


class Network(NamedTuple):
    weights: Floats
    steps: Shorts  # the same matrix, in whole steps
    banks: int
    points_per_logit: int
    encoder: Encoder
    column_sums: Shorts  # by slot and bank
    fixed_sums: Shorts  # by bank, and then a row of zeros
    scratch: Floats
    build_match: int
    diving: bool = False  # whether it guides a short search


def new_matrix(rows: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that start on a cache line: a row that straddles one more loads far slower."""
    memory = np.zeros(rows * WIDTH + _CACHE_LINE, dtype)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + rows * WIDTH].reshape(rows, WIDTH)


def new_weights(banks: int) -> Floats:
    return new_matrix(FIRST_BANK + banks * BANK_ROWS)


def in_steps(weights: Floats) -> Shorts:
    steps = new_matrix(len(weights), np.int16)
    steps[:] = np.rint(weights / STEP)
    return steps


def new_network(rules: Rules, weights: Floats, steps: Shorts, points_per_logit: int) -> Network:
    banks = bank_count(weights)
    sums = new_matrix(slot_count(rules) * banks, np.int16), new_matrix(banks + 1, np.int16)
    encoder, scratch = new_encoder(rules), new_matrix(2)
    return Network(
        weights, steps, banks, points_per_logit, encoder, *sums, scratch, rules.build_match
    )


@kernel
def bank_count(weights: Floats) -> int:
    return (len(weights) - FIRST_BANK) // BANK_ROWS


@kernel
def bank_start(bank: int) -> int:
    return FIRST_BANK + bank * BANK_ROWS


@kernel
def unit_row(bank: int, unit: int) -> int:
    return bank_start(bank) + INPUT_ROWS + unit


@kernel
def win_chance(logit: float) -> float:
    """The logistic function, by squaring: `exp` gives other bits on other processors."""
    odds = 1.0 + min(abs(logit), 30.0) / 1024
    for _ in range(10):
        odds *= odds
    return odds / (1 + odds) if logit > 0 else 1 / (1 + odds)


@kernel
def add_rows(matrix: Shorts, bank: int, rows: Shorts, count: int, sums: Lanes) -> Lanes:
    for index in range(count):
        sums = sums + load_row(matrix, bank_start(bank) + int(rows[at(index)]))
    return sums


@kernel
def feed_bank(weights: Floats, bank: int, units: Floats, row: int, second: Lanes) -> Lanes:
    """Add to the second layer's sums what a bank gives it. Its own sums are in a row of `units`."""
    active = positive_lanes(load_row(units, row))
    while active:
        unit = lowest_bit(active)
        active ^= 1 << unit
        second = second + spread(units[at(row), at(unit)]) * load_row(weights, unit_row(bank, unit))
    return second


@kernel
def output(weights: Floats, second: Lanes, kind: int) -> float:
    bias: float = weights[OUTPUT_BIAS, at(kind)]
    return total(where_positive(second, second) * load_row(weights, OUTPUTS + kind)) + bias


@kernel
def level(weights: Floats, deals: int, hidden: int) -> float:
    """A stage's offset. It sums a step for each hidden card, so that near stages stay close."""
    steps = 0.0
    for card in range(hidden):
        steps += weights[CARD_LEVELS, at(card)]
    return steps + DEAL_LEVEL_SCALE * float(weights[DEAL_LEVELS, at(deals)])


@kernel
def _store_sums(network: Network, count: int, sums: Shorts, first_row: int) -> None:
    """Add up the rows just listed, for each bank."""
    zeros = load_row(network.fixed_sums, network.banks)
    for bank in range(network.banks):
        added = add_rows(network.steps, bank, network.encoder.rows, count, zeros)
        store_row(sums, first_row + bank, added)


@implements(prepare_evaluator, Network)
def _add_fixed_inputs(network: Network, rules: Rules, view: Table) -> None:
    _store_sums(network, list_fixed_inputs(network.encoder, rules, view), network.fixed_sums, 0)
    deals, hidden = stage_of(network.encoder, rules, view)
    network.scratch[_LEVEL, 0] = level(network.weights, deals, hidden)


@kernel
def _put_columns_in_slots(network: Network, rules: Rules, table: Table) -> None:
    columns, rows, faces = (
        network.encoder.columns,
        network.encoder.rows,
        unseen_faces(network.encoder),
    )
    for column in range(rules.columns):
        if not find_column(columns, rules, table, column, faces):
            count = describe_column(columns, rules, table, column, faces, rows, 0)
            first_row = slot_of(columns, column) * network.banks
            _store_sums(network, count, network.column_sums, first_row)


@routine
def _add_up_bank(network: Network, rules: Rules, bank: int, count: int) -> None:
    sums = load_row(network.fixed_sums, bank)
    for column in range(rules.columns):
        row = slot_of(network.encoder.columns, column) * network.banks + bank
        sums = sums + load_row(network.column_sums, row)
    sums = add_rows(network.steps, bank, network.encoder.rows, count, sums)
    store_row(network.scratch, _UNITS, as_floats(sums) * spread(STEP))


@implements(corrections, Network)
def _correct(network: Network, rules: Rules, table: Table) -> tuple[int, int, int]:
    if network.points_per_logit == NO_NETWORK:
        return 0, 0, 0
    _put_columns_in_slots(network, rules, table)
    count = list_table_inputs(network.encoder, rules, table, 0)
    second = load_row(network.weights, SECOND_BIAS)
    for bank in range(network.banks):
        _add_up_bank(network, rules, bank, count)
        second = feed_bank(network.weights, bank, network.scratch, _UNITS, second)
    shift, points = network.scratch[_LEVEL, 0], network.points_per_logit
    onward = int((shift + output(network.weights, second, ONWARD)) * points)
    dealing = int((shift + output(network.weights, second, DEALING)) * points)
    showing = int((shift + output(network.weights, second, SHOWING)) * points)
    if network.diving:  # it must stop soon, so the worth of stopping here counts too
        onward = (2 * onward + dealing + showing) >> 2
    return onward, dealing, showing


@implements(moves_to_try, Network)
def _choose_moves(network: Network, rules: Rules, table: Table, moves: Shorts) -> tuple[int, int]:
    """A safe move to a foundation alone, or else the plain moves and then the compound ones."""
    # Without a network, they are the moves that the planner's weights were fitted with.
    guided = network.points_per_logit != NO_NETWORK
    forced = safe_foundation_move(rules, table) if guided else NO_MOVE
    if forced != NO_MOVE:
        moves[0] = forced
        return 1, 1
    plain = table_moves(rules, table, moves)
    return plain, add_compound_moves(rules, table, moves, plain) if guided else plain


@kernel
def _diving_urgency(network: Network, tree: Tree, visit: int, move: int, gain: int) -> int:
    uncovered, target = uncovered_card(tree.table, move), target_of(move)
    points = (3 * gain >> 2) + _FOR_EACH_MOVE_MADE * visit_depth(tree, visit)
    points += _TURNS_UP * is_face_down(uncovered)
    points += _SAME_SOURCE * (
        visit != ROOT and source_of(move) == source_of(visit_move(tree, visit))
    )
    has_parent = exposed_kinds(network.encoder) >> kind_above(network.build_match, uncovered) & 1
    points += _FREES_A_MOVE * (uncovered != FLOOR) * has_parent
    return points + _FILLS_A_COLUMN * (target != FOUNDATION and height(tree.table, target) == 0)


@implements(urgency, Network)
def _move_urgency(network: Network, tree: Tree, visit: int, move: int, gain: int) -> int:
    if network.diving:
        return _diving_urgency(network, tree, visit, move, gain)
    return gain


@implements(has_seen_enough, Network)
def _stop_early_if_decided(network: Network, visits: int, budget: int, best_value: int) -> bool:
    """A better end is worth most in an even game, and little in one all but won or lost."""
    if visits < _LEAST_VISITS or network.points_per_logit == NO_NETWORK:
        return visits >= budget
    chance = win_chance(best_value / network.points_per_logit)
    return visits >= budget * 4 * chance * (1 - chance)
