"""The one move generator: it lists what `rules.py` allows."""

from pauchok.engine.game.cards import (
    ANY_SUIT,
    FLOOR,
    rank_of,
)
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    head_card,
    head_level,
    make_move,
    return_move,
)
from pauchok.engine.game.rules import (
    Rules,
    builds_on,
    can_deal,
    empty_column_takes,
    foundation_count,
    foundation_takes,
    is_won,
    lands_on,
    may_return,
    movable_count,
)
from pauchok.engine.game.table import (
    WASTE,
    Table,
    card_at,
    foundation_top,
    height,
    top_card,
    waste_size,
)
from pauchok.engine.kernels.jit import Shorts, at, kernel, rare_routine, routine


@kernel
def _add_moves_to_empty(
    rules: Rules, table: Table, source: int, movable: int, moves: Shorts, found: int
) -> int:
    for target in range(rules.columns):
        if height(table, target) > 0:
            continue
        for count in range(1, movable + 1):
            move = make_move(source, target, count)
            moves[at(found)] = move
            found += empty_column_takes(rules, head_card(table, move))
    return found


@kernel
def _exposed_ranks(rules: Rules, table: Table) -> int:
    """A set, with a bit for each rank. An empty column shows the rank of FLOOR."""
    ranks = 0
    for column in range(rules.columns):
        ranks |= 1 << rank_of(top_card(table, column))
    return ranks


@kernel
def _holds_any(ranks: int, lowest: int, count: int) -> bool:
    """Is any of `count` ranks, from `lowest` up, in the set?"""
    return (ranks >> lowest) & ((1 << count) - 1) != 0


@kernel
def _add_moves_by_rank(
    rules: Rules, table: Table, source: int, movable: int, moves: Shorts, found: int
) -> int:
    """Where groups descend and any suit builds, two ranks tell which group fits on a column."""
    # Each candidate is written, then kept by counting it: branches here would be unpredictable.
    exposed = rank_of(top_card(table, source))
    for target in range(rules.columns):
        count = rank_of(top_card(table, target)) - exposed
        moves[at(found)] = make_move(source, target, count)
        found += (count >= 1) & (count <= movable)
    return found


@rare_routine
def _add_moves_by_rank_and_suit(
    rules: Rules, table: Table, source: int, movable: int, moves: Shorts, found: int
) -> int:
    """Where groups descend, two ranks tell the only group that may fit on a column."""
    exposed = rank_of(top_card(table, source))
    for target in range(rules.columns):
        landing = top_card(table, target)
        count = rank_of(landing) - exposed
        if 1 <= count <= movable:
            moves[at(found)] = move = make_move(source, target, count)
            found += builds_on(rules, landing, card_at(table, source, head_level(table, move)))
    return found


@rare_routine
def _add_moves_by_trial(
    rules: Rules, table: Table, source: int, movable: int, moves: Shorts, found: int
) -> int:
    """Under any rules: try the head of every group on every other column."""
    for target in range(rules.columns):
        landing = top_card(table, target)
        for count in range(1, movable + 1 if target != source else 0):
            head = card_at(table, source, height(table, source) - count + 1)
            if builds_on(rules, landing, head):
                moves[at(found)] = make_move(source, target, count)
                found += 1
    return found


@kernel
def _add_moves_from(
    rules: Rules, table: Table, source: int, exposed_ranks: int, moves: Shorts, found: int
) -> int:
    movable, exposed = movable_count(rules, table, source), top_card(table, source)
    if rules.any_cards:
        found = _add_moves_by_trial(rules, table, source, movable, moves, found)
    elif _holds_any(exposed_ranks, rank_of(exposed) + 1, movable):
        if rules.build_match == ANY_SUIT:
            found = _add_moves_by_rank(rules, table, source, movable, moves, found)
        else:
            found = _add_moves_by_rank_and_suit(rules, table, source, movable, moves, found)
    if _holds_any(exposed_ranks, FLOOR, 1):
        found = _add_moves_to_empty(rules, table, source, movable, moves, found)
    moves[at(found)] = make_move(source, FOUNDATION, 1)
    return found + foundation_takes(rules, table, exposed)


@rare_routine
def add_waste_moves(rules: Rules, table: Table, moves: Shorts, found: int) -> int:
    """Add the moves of the waste's top card to the `found` moves, and return the new count."""
    card = top_card(table, WASTE)
    for target in range(rules.columns):
        moves[at(found)] = make_move(WASTE, target, 1)
        found += lands_on(rules, top_card(table, target), card)
    moves[at(found)] = make_move(WASTE, FOUNDATION, 1)
    return found + foundation_takes(rules, table, card)


@rare_routine
def _add_returns(rules: Rules, table: Table, exposed_ranks: int, moves: Shorts, found: int) -> int:
    for foundation in range(foundation_count(rules)):
        card = foundation_top(table, foundation)
        to_empty = _holds_any(exposed_ranks, FLOOR, 1) and empty_column_takes(rules, card)
        may_fit = to_empty or _holds_any(exposed_ranks, rank_of(card) + 1, 1)
        if not (may_fit and may_return(rules, table, foundation)):
            continue
        for target in range(rules.columns):
            moves[at(found)] = return_move(card, target)
            found += lands_on(rules, top_card(table, target), card)
    return found


@routine
def table_moves(rules: Rules, table: Table, moves: Shorts) -> int:
    """List every legal move but the deal, and return how many there are."""
    found, exposed_ranks = 0, _exposed_ranks(rules, table)
    for source in range(rules.columns):
        if height(table, source) > 0:
            found = _add_moves_from(rules, table, source, exposed_ranks, moves, found)
    if waste_size(table) > 0:
        found = add_waste_moves(rules, table, moves, found)
    if rules.cards_return and not is_won(rules, table):
        found = _add_returns(rules, table, exposed_ranks, moves, found)
    return found


@kernel
def legal_moves(rules: Rules, table: Table, moves: Shorts) -> int:
    found = table_moves(rules, table, moves)
    moves[at(found)] = DEAL
    return found + can_deal(rules, table)
