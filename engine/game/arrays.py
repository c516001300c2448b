"""A view as an observation, and moves as numbered actions, for programs that learn."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import (
    CARD_CODES,
    RANKS,
    UNSEEN,
    counted_suit,
    face_of,
    rank_of,
    suit_of,
)
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.rules import Rules, foundation_count, has_waste
from pauchok.engine.game.table import STOCK, WASTE, Table, card_at, foundation_top, height, redeals
from pauchok.engine.kernels.jit import Shorts, at, entry, kernel, routine

Cells = NDArray[np.int8]

HIDDEN = -1
HIGHEST_CARD = 4 * RANKS
NO_ACTION = -1

# The rows that follow the columns. The last two are there only with a waste.
_STOCK_ROW, _FOUNDATIONS_ROW, _WASTE_ROW, _PASS_ROW = range(4)
_MOVE_CODES = 2**15  # a code is a positive int16


@functools.cache
def all_moves(rules: Rules) -> tuple[Move, ...]:
    """Every move that a game could ever allow: the deal, and then by source, target and cards."""
    moves = [decode_move(DEAL)]
    longest = rules.cards if rules.any_cards else RANKS
    for source in range(rules.columns):
        for target in range(rules.columns):
            if target != source:
                moves += [Move(source, target, cards) for cards in range(1, longest + 1)]
        if rules.one_by_one:
            moves.append(Move(source, None))
    if rules.draw:
        moves += [Move("w", target) for target in range(rules.columns)]
        moves += [Move("w", None)] * rules.one_by_one
    for name, card in CARD_CODES.items():
        if rules.cards_return and counted_suit(suit_of(card), rules.suits) == suit_of(card):
            moves += [Move(f"f{name}", target) for target in range(rules.columns)]
    return tuple(moves)


class Numbering(NamedTuple):
    """An action is a move's place in `all_moves`."""

    codes: Shorts  # by action
    actions: Shorts  # by code; NO_ACTION for a move that the game never allows


@functools.cache
def numbering(rules: Rules) -> Numbering:
    codes = np.array(list(map(encode_move, all_moves(rules))), np.int16)
    actions = np.full(_MOVE_CODES, NO_ACTION, np.int16)
    actions[codes] = np.arange(len(codes))
    return Numbering(codes, actions)


def observation_shape(rules: Rules) -> tuple[int, int]:
    last_row = _PASS_ROW if has_waste(rules) else _FOUNDATIONS_ROW
    return rules.columns + last_row + 1, rules.cards


@kernel
def _card_number(card: int) -> int:
    return HIDDEN if face_of(card) == UNSEEN else suit_of(card) * RANKS + rank_of(card)


@kernel
def _write_pile(view: Table, pile: int, cells: Cells, row: int) -> None:
    for level in range(height(view, pile)):
        cells[at(row), at(level)] = _card_number(card_at(view, pile, level + 1))


@kernel
def _write_foundations(rules: Rules, view: Table, cells: Cells, row: int) -> None:
    """The top cards in ascending order, since it does not matter which foundation holds which."""
    written = 0
    for foundation in range(foundation_count(rules)):
        top, place = foundation_top(view, foundation), written
        if rank_of(top) == 0:
            continue
        while place > 0 and cells[row, place - 1] > _card_number(top):
            cells[row, place] = cells[row, place - 1]
            place -= 1
        cells[row, place] = _card_number(top)
        written += 1


@routine
def write_observation(rules: Rules, view: Table, cells: Cells) -> None:
    """Into zeroed cells."""
    for column in range(rules.columns):
        _write_pile(view, column, cells, column)
    _write_pile(view, STOCK, cells, rules.columns + _STOCK_ROW)
    _write_foundations(rules, view, cells, rules.columns + _FOUNDATIONS_ROW)
    if has_waste(rules):
        _write_pile(view, WASTE, cells, rules.columns + _WASTE_ROW)
        cells[rules.columns + _PASS_ROW, 0] = redeals(view) + 1


@entry
def _observe(fields: Any, view: Table, cells: Cells) -> None:
    write_observation(Rules(*fields), view, cells)


def observation_of(rules: Rules, view: Table) -> Cells:
    cells = np.zeros(observation_shape(rules), np.int8)
    _observe(tuple(rules), view, cells)
    return cells
