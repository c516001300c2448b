"""The solver's addition to a score: how each column suits the stock cards that will fall on it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACES, face_of
from pauchok.engine.game.moves import (
    FOUNDATION,
    from_column,
    head_card,
    head_level,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import Rules, deals_left, has_waste
from pauchok.engine.game.table import (
    MAX_CARDS,
    MAX_COLUMNS,
    STOCK,
    Table,
    card_at,
    height,
    stock_size,
    top_card,
)
from pauchok.engine.kernels.jit import Ints, Shorts, at, kernel, routine
from pauchok.engine.search.features import LANDINGS, PROSPECTS
from pauchok.engine.search.scores import pair_score, pair_table

_PLACES = MAX_CARDS + 2 * MAX_COLUMNS  # more than any game has of (deals left, column) pairs
_LANDING, _PROSPECT = range(2)


class Foresight(NamedTuple):
    pairs: Shorts
    prospects: Ints  # by `_place` and face


def build_foresight(points: Mapping[str, int]) -> Foresight:
    pairs = np.concatenate([pair_table(LANDINGS, points), pair_table(PROSPECTS, points)])
    return Foresight(pairs, np.zeros((_PLACES, FACES), np.int32))


@kernel
def rounds_left(rules: Rules, table: Table) -> int:
    """The deals that have yet to fall on the columns."""
    return 0 if has_waste(rules) else deals_left(rules, table)


@kernel
def _place(rules: Rules, deals: int, column: int) -> np.uint64:
    return at(deals * rules.columns + column)


@routine
def study_stock(foresight: Foresight, rules: Rules, table: Table) -> None:
    deals = rounds_left(rules, table)
    for left in range(1, deals + 1):
        for column in range(rules.columns):
            level = stock_size(table) - (deals - left) * rules.columns - column
            for face in range(FACES):
                score = foresight.prospects[_place(rules, left - 1, column), face]
                if level > 0:
                    score += pair_score(
                        foresight.pairs, _PROSPECT, face, card_at(table, STOCK, level)
                    )
                foresight.prospects[_place(rules, left, column), face] = score


@kernel
def _landing(foresight: Foresight, table: Table, column: int, top: int) -> int:
    level = stock_size(table) - column
    if level <= 0:
        return 0
    return pair_score(foresight.pairs, _LANDING, face_of(top), card_at(table, STOCK, level))


@kernel
def _prospect(foresight: Foresight, place: np.uint64, card: int) -> int:
    return int(np.int64(foresight.prospects[place, at(face_of(card))]))


@routine
def foresee(foresight: Foresight, rules: Rules, table: Table) -> int:
    score, deals = 0, rounds_left(rules, table)
    for column in range(0 if has_waste(rules) else rules.columns):
        score += _landing(foresight, table, column, top_card(table, column))
        for level in range(1, height(table, column) + 1):
            score += _prospect(
                foresight, _place(rules, deals, column), card_at(table, column, level)
            )
    return score


@kernel
def foreseen_gain(foresight: Foresight, rules: Rules, table: Table, deals: int, move: int) -> int:
    source, target = source_of(move), target_of(move)
    here, there = _place(rules, deals, source), _place(rules, deals, target)
    if not from_column(move):
        card = head_card(table, move)
        gain = _prospect(foresight, there, card) + _landing(foresight, table, target, card)
        return gain - _landing(foresight, table, target, top_card(table, target))
    exposed = top_card(table, source)
    gain = _landing(foresight, table, source, uncovered_card(table, move))
    gain -= _landing(foresight, table, source, exposed)
    if target == FOUNDATION:
        return gain - _prospect(foresight, here, exposed)
    for level in range(head_level(table, move), height(table, source) + 1):
        card = card_at(table, source, level)
        gain += _prospect(foresight, there, card) - _prospect(foresight, here, card)
    gain += _landing(foresight, table, target, exposed)
    return gain - _landing(foresight, table, target, top_card(table, target))
