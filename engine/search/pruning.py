"""Moves that are seldom worth a look. Leaving them out is quick, but proves nothing."""

from pauchok.engine.game.cards import ALTERNATE_COLOURS, FLOOR, continues_run
from pauchok.engine.game.moves import (
    FOUNDATION,
    count_of,
    from_column,
    head_card,
    head_level,
    move_at,
    returning_card,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import (
    NOWHERE,
    Rules,
    builds_on,
    foundation_takes,
    has_waste,
    is_joined,
    movable_count,
    run_length,
)
from pauchok.engine.game.table import Table, card_at, height, stock_size, top_card
from pauchok.engine.kernels.jit import Shorts, at, kernel, rare_routine
from pauchok.engine.search.card_sets import children_of, next_to_go_up, set_of
from pauchok.engine.search.stock_moves import card_after, deals_in_reach


@kernel
def must_fill_columns(rules: Rules, table: Table) -> bool:
    return not rules.deal_on_empty and stock_size(table) > 0


@kernel
def empties_after(table: Table, empties: int, move: int) -> int:
    filled = target_of(move) != FOUNDATION and height(table, target_of(move)) == 0
    return empties + (uncovered_card(table, move) == FLOOR) - filled


@kernel
def first_empty(rules: Rules, table: Table) -> int:
    for column in range(rules.columns):
        if height(table, column) == 0:
            return column
    return NOWHERE


@kernel
def thin_moves_to_empty(rules: Rules, table: Table, moves: Shorts, count: int) -> int:
    """Of the moves to empty columns, keep those to the first. Returns how many moves are left.

    This loses nothing where the stock is out or goes to a waste. Otherwise it needs a player that
    does not know which card each column will be dealt.
    """
    first, kept = first_empty(rules, table), 0
    for index in range(count):
        move = moves[at(kept)] = move_at(moves, index)
        target = target_of(move)
        kept += (target == first) | (target == FOUNDATION) | (height(table, target) > 0)
    return kept


@kernel
def _cards_without_parent(rules: Rules, table: Table) -> int:
    """The set of those that could move, from a column, the waste or a known stock."""
    cards = 0
    for column in range(rules.columns):
        top = height(table, column)
        for level in range(top - movable_count(rules, table, column) + 1, top + 1):
            card = card_at(table, column, level)
            if not builds_on(rules, card_at(table, column, level - 1), card):
                cards |= set_of(card)
    for deals in range(deals_in_reach(rules, table) + 1 if has_waste(rules) else 0):
        cards |= set_of(card_after(rules, table, deals))
    return cards


@rare_routine
def is_idle_return(rules: Rules, table: Table, move: int) -> bool:
    """Does a card come back with none to put on it, even after one more has come back?

    In a game with a waste or without a stock, that is all that a card comes back for. Where deals
    go to the columns, it may also fill one to allow the deal.
    """
    if must_fill_columns(rules, table) and height(table, target_of(move)) == 0:
        return False
    children = children_of(rules, set_of(returning_card(move)))
    may_follow = children & (next_to_go_up(rules, table) >> 1 | set_of(returning_card(move) - 1))
    return (children | children_of(rules, may_follow)) & _cards_without_parent(rules, table) == 0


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
    if not from_column(move):
        return False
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
