"""Moves that are seldom worth a look. Leaving them out is quick, but proves nothing."""

from pauchok.engine.game.cards import ALTERNATE_COLOURS, FLOOR, continues_run
from pauchok.engine.game.rules import (
    FOUNDATION,
    Rules,
    builds_on,
    count_of,
    foundation_takes,
    head_card,
    head_level,
    is_joined,
    run_length,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.table import Table, height, stock_size, top_card
from pauchok.engine.kernels.jit import kernel


@kernel
def must_fill_columns(rules: Rules, table: Table) -> bool:
    return not rules.deal_on_empty and stock_size(table) > 0


@kernel
def empties_after(table: Table, empties: int, move: int) -> int:
    filled = target_of(move) != FOUNDATION and height(table, target_of(move)) == 0
    return empties + (uncovered_card(table, move) == FLOOR) - filled


@kernel
def _is_idle_swap(rules: Rules, table: Table, move: int) -> bool:
    """In alternate colours, one parent is as good as another, unless it can go to a foundation."""
    head, uncovered, target = head_card(table, move), uncovered_card(table, move), target_of(move)
    if target == FOUNDATION or height(table, target) == 0:
        return False
    in_place = builds_on(rules, uncovered, head) and is_joined(rules, uncovered, head)
    return in_place and not foundation_takes(rules, table, uncovered)


@kernel
def is_idle_split(rules: Rules, table: Table, move: int) -> bool:
    """Does the move break a run without making a longer one, freeing a card or allowing a deal?"""
    if rules.build_match == ALTERNATE_COLOURS:
        return _is_idle_swap(rules, table, move)
    head, uncovered, target = head_card(table, move), uncovered_card(table, move), target_of(move)
    if target == FOUNDATION or not continues_run(uncovered, head):
        return False
    if not is_joined(rules, uncovered, head) or foundation_takes(rules, table, uncovered):
        return False
    landing = top_card(table, target)
    if landing == FLOOR:
        return not (must_fill_columns(rules, table) and count_of(move) == 1)
    if not continues_run(landing, head):
        return True
    left_behind = run_length(table, source_of(move), head_level(table, move) - 1)
    return run_length(table, target, height(table, target)) <= left_behind
