"""What a player who remembers the stock can foresee, for the facts of tips."""

from pauchok.engine.game.cards import FLOOR, UNSEEN, is_face_down
from pauchok.engine.game.moves import head_card, source_of, target_of
from pauchok.engine.game.rules import Rules, deals_left, foundation_takes, lands_on, movable_count
from pauchok.engine.game.table import Table, card_at, face_down_in, height, top_card
from pauchok.engine.kernels.jit import kernel, routine
from pauchok.engine.search.card_sets import children_of, next_to_go_up, set_of
from pauchok.engine.search.stock_moves import card_after, card_in_place, row_size


@routine
def seen_in_stock(table: Table) -> int:
    """The set of cards in the waste, and in the stock once that has been seen."""
    cards = 0
    for place in range(1, row_size(table) + 1):
        cards |= set_of(card_in_place(table, place))
    return cards


@routine
def may_play_later(rules: Rules, table: Table) -> bool:
    """Might the rest of this pass bring up a card that the table now has a place for?"""
    for deals in range(1, deals_left(rules, table) + 1):
        card = card_after(rules, table, deals)
        if card == UNSEEN or foundation_takes(rules, table, card):
            return True
        for column in range(rules.columns):
            if lands_on(rules, top_card(table, column), card):
                return True
    return False


@kernel
def _heads_on_face_down(rules: Rules, table: Table, other_than: int) -> int:
    """The set of cards that lie directly on a face-down one, and can move."""
    heads = 0
    for column in range(rules.columns):
        hidden = face_down_in(table, column)
        can_move = hidden + movable_count(rules, table, column) == height(table, column)
        if column != other_than and hidden > 0 and can_move:
            heads |= set_of(card_at(table, column, hidden + 1))
    return heads


@routine
def builds_down_to_turn(rules: Rules, table: Table, move: int) -> bool:
    """Of a card that comes to a column: do spare cards lead to one on a face-down card?"""
    heads = _heads_on_face_down(rules, table, target_of(move))
    foundation_tops = next_to_go_up(rules, table) >> 1 if rules.cards_return else 0
    spare, reached = seen_in_stock(table) | foundation_tops, set_of(head_card(table, move))
    while reached:
        children = children_of(rules, reached)
        if children & heads:
            return True
        reached = children & spare
    return False


@routine
def builds_up_to_turn(rules: Rules, table: Table, move: int) -> bool:
    """Of a card that goes up: can spare cards follow it, up to one on a face-down card?"""
    spare, heads = seen_in_stock(table), 0
    for column in range(rules.columns):
        level = height(table, column) - (column == source_of(move))
        card = card_at(table, column, level)
        if card != FLOOR and not is_face_down(card):
            spare |= set_of(card)
            heads |= set_of(card) if is_face_down(card_at(table, column, level - 1)) else 0
    card = head_card(table, move) + 1
    while set_of(card) & spare & ~heads:
        card += 1
    return set_of(card) & heads != 0
