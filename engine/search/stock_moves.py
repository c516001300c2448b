"""Dealing to a known card of the stock and playing it, as one step of a search.

A stock move is written like a move from the waste, with one more card for each deal that comes
first. The waste and the stock are read as one row in dealing order, and a card's place in that
row is the size of the waste when the card is on top.
"""

from pauchok.engine.game.cards import FLOOR, UNSEEN
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    head_card,
    make_move,
    source_of,
    target_of,
)
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    apply_move,
    builds_on,
    can_deal,
    deal_reveals,
    empty_column_takes,
    foundation_takes,
    has_pass_left,
    has_waste,
)
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    card_at,
    stock_size,
    top_card,
    waste_size,
)
from pauchok.engine.kernels.jit import Shorts, at, kernel, rare_routine, routine
from pauchok.engine.search.card_sets import cards_with_room, next_to_go_up, set_of


@kernel
def stock_move(deals: int, target: int) -> int:
    return make_move(WASTE, target, 1 + deals)


@kernel
def deals_in(move: int) -> int:
    """How many deals a move starts with: none, unless it is a stock move."""
    return count_of(move) - 1 if source_of(move) == WASTE else 0


@kernel
def row_size(table: Table) -> int:
    return waste_size(table) + stock_size(table)


@kernel
def card_in_place(table: Table, place: int) -> int:
    """Places count from 1. FLOOR lies at either end of the row."""
    if place <= waste_size(table):
        return card_at(table, WASTE, place)
    return card_at(table, STOCK, row_size(table) + 1 - place)


@kernel
def turns_waste_over(draw: int, table: Table, deals: int) -> bool:
    return deals > 0 and (deals - 1) * draw >= stock_size(table)


@kernel
def _deals_to_next_pass(draw: int, table: Table) -> int:
    return (stock_size(table) + draw - 1) // draw + 1


@kernel
def place_after(draw: int, table: Table, deals: int) -> int:
    """The size of the waste after some deals, in this pass or the next."""
    if turns_waste_over(draw, table, deals):
        return min((deals - _deals_to_next_pass(draw, table)) * draw, row_size(table))
    return min(waste_size(table) + deals * draw, row_size(table))


@kernel
def card_after(rules: Rules, table: Table, deals: int) -> int:
    """The waste's top card after some deals, or FLOOR where the waste is then empty."""
    return card_in_place(table, place_after(rules.draw, table, deals))


@kernel
def moved_card(rules: Rules, table: Table, move: int) -> int:
    """`head_card`, for a stock move too."""
    if source_of(move) == WASTE:
        return card_after(rules, table, deals_in(move))
    return head_card(table, move)


@kernel
def deals_are_free(rules: Rules) -> bool:
    """May a player go round the stock as often as it likes?"""
    return has_waste(rules) and rules.passes == UNLIMITED and not rules.deal_when_stuck


@kernel
def next_pass_repeats(draw: int, turned: int, row: int) -> bool:
    """Will the next pass bring up again every card that is left of this one?"""
    return turned % draw == 0 or turned == row


@kernel
def is_look_free(rules: Rules, table: Table) -> bool:
    """Would a deal show new cards, and lose none that is now within reach?"""
    if not (deals_are_free(rules) and deal_reveals(rules, table)):
        return False
    return next_pass_repeats(rules.draw, waste_size(table), row_size(table))


@kernel
def _stops_dealing(rules: Rules, table: Table, card: int) -> bool:
    """On top of the waste, would the card keep a player from being stuck?"""
    fits = card != FLOOR and foundation_takes(rules, table, card)
    for column in range(rules.columns if card != FLOOR else 0):
        fits |= builds_on(rules, top_card(table, column), card)
    return fits


@routine
def deals_in_reach(rules: Rules, table: Table) -> int:
    """After this many deals, every card that dealing can bring to the top has been there once.

    So `card_after` lists those cards, for 0 deals up to this many. Later passes bring no others.
    In a view, the cards of a stock that is not yet seen are out of reach.
    """
    if top_card(table, STOCK) == UNSEEN or not can_deal(rules, table):
        return 0
    draw, turned, row = rules.draw, waste_size(table), row_size(table)
    most = _deals_to_next_pass(draw, table) - 1
    not_yet_shown = (turned if next_pass_repeats(draw, turned, row) else row) - 1
    if has_pass_left(rules, table) and not_yet_shown >= draw:
        most += 1 + not_yet_shown // draw
    for deals in range(most if rules.deal_when_stuck else 0):
        if _stops_dealing(rules, table, card_after(rules, table, deals)):
            return deals
    return most


@rare_routine
def add_stock_moves(rules: Rules, table: Table, moves: Shorts, found: int) -> int:
    """List those that deal once or more after the `found` moves, and return the new count.

    Nothing is lost by making every deal this way, since a deal to the waste leaves the columns
    alone. That needs dealing at any time: if only the stuck may deal, it may not be put off.
    Of the empty columns, which are all alike, only the first is offered.
    """
    playable = cards_with_room(rules, table) | next_to_go_up(rules, table)
    for deals in range(1, deals_in_reach(rules, table) + 1):
        card = card_after(rules, table, deals)
        if not set_of(card) & playable:
            continue
        wants_empty = empty_column_takes(rules, card)
        for target in range(rules.columns):
            landing = top_card(table, target)
            moves[at(found)] = stock_move(deals, target)
            found += wants_empty if landing == FLOOR else builds_on(rules, landing, card)
            wants_empty &= landing != FLOOR
        moves[at(found)] = stock_move(deals, FOUNDATION)
        found += foundation_takes(rules, table, card)
    return found


@kernel
def list_steps(rules: Rules, table: Table, moves: Shorts) -> int:
    """The table moves, then any stock moves. Returns how many there are."""
    found = table_moves(rules, table, moves)
    return add_stock_moves(rules, table, moves, found) if has_waste(rules) else found


@kernel
def plain_move(move: int) -> int:
    """What is left of a move once its deals are made."""
    return stock_move(0, target_of(move)) if source_of(move) == WASTE else move


@kernel
def deal_for(rules: Rules, table: Table, move: int) -> None:
    for _ in range(deals_in(move)):
        apply_move(rules, table, DEAL)


@kernel
def apply_step(rules: Rules, table: Table, move: int) -> int:
    """`apply_move`, for a stock move too."""
    deal_for(rules, table, move)
    return apply_move(rules, table, plain_move(move))


@kernel
def write_step(line: Shorts, length: int, move: int) -> int:
    """Add a step to a line, in plain moves. Returns the line's new length."""
    last = length + deals_in(move)
    for index in range(length, last):
        line[at(index)] = DEAL
    line[at(last)] = plain_move(move)
    return last + 1
