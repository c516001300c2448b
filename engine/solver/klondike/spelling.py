"""Spells a state's moves out as the real moves of a table."""

from pauchok.engine.game.cards import FLOOR
from pauchok.engine.game.moves import DEAL, FOUNDATION, make_move, return_move
from pauchok.engine.game.rules import NOWHERE, Rules, apply_move, lands_on
from pauchok.engine.game.table import WASTE, Table, card_at, height, top_card
from pauchok.engine.kernels.jit import Shorts, at, kernel, routine
from pauchok.engine.solver.klondike.state import State
from pauchok.engine.solver.klondike.twins import holds


@kernel
def _make(rules: Rules, table: Table, move: int, line: Shorts, length: int) -> int:
    apply_move(rules, table, move)
    line[at(length)] = move
    return length + 1


@kernel
def _find(rules: Rules, table: Table, card: int) -> tuple[int, int]:
    """The column and the level of a face-up card."""
    for column in range(rules.columns):
        for level in range(1, height(table, column) + 1):
            if card_at(table, column, level) == card:
                return column, level
    return NOWHERE, FLOOR


@kernel
def _place_for(rules: Rules, table: Table, card: int) -> int:
    for column in range(rules.columns):
        if lands_on(rules, top_card(table, column), card):
            return column
    return NOWHERE


@routine
def spell(
    rules: Rules, table: Table, state: State, card: int, goes_up: bool, line: Shorts, length: int
) -> int:
    """Make one card's moves on the state's table, add them to a line, and return its length."""
    target = FOUNDATION if goes_up else _place_for(rules, table, card)
    if holds(state.up, card):
        return _make(rules, table, return_move(card, target), line, length)
    if holds(state.stock.cards, card):
        while top_card(table, WASTE) != card:
            length = _make(rules, table, DEAL, line, length)
        return _make(rules, table, make_move(WASTE, target, 1), line, length)
    column, level = _find(rules, table, card)
    riders = height(table, column) - level
    if goes_up and riders:
        twin = _place_for(rules, table, card_at(table, column, level + 1))
        length = _make(rules, table, make_move(column, twin, riders), line, length)
    return _make(
        rules, table, make_move(column, target, 1 if goes_up else riders + 1), line, length
    )
