"""The rules of play, written once for every game."""

from enum import IntEnum
from typing import NamedTuple

from pauchok.engine.game.cards import (
    ACE,
    FLOOR,
    KING,
    MATCHES,
    RANKS,
    continues_run,
    counted_suit,
    face_of,
    follows,
    in_sequence,
    is_face_down,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    from_column,
    head_card,
    head_level,
    make_move,
    returning_card,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    card_at,
    carry_cards,
    empty_count,
    face_down_in,
    foundation_top,
    height,
    is_stock_seen,
    put_card,
    redeals,
    removed_count,
    set_card,
    set_foundation_top,
    set_height,
    set_redeals,
    stock_size,
    take_card,
    top_card,
    waste_size,
)
from pauchok.engine.kernels.jit import kernel, rare_routine, routine

NOWHERE = -1
UNLIMITED = 0  # passes
ANY_CARDS = "any-cards"

_MATCH_NAMES = {match: name for name, match in MATCHES.items()}


class Rules(NamedTuple):
    """A game's keys, as the numbers that kernels read."""

    columns: int
    cards: int
    suits: int
    one_by_one: bool
    deal_on_empty: bool  # always, with a waste
    kings_only: bool
    mixed_runs: bool
    any_cards: bool  # a face-up card moves with all that lies on it
    build_match: int
    group_match: int  # with `any_cards`, the same as `build_match`
    deal_when_stuck: bool
    draw: int  # the cards that a deal turns onto the waste; 0 where it goes to the columns
    passes: int
    cards_return: bool

    @property
    def build(self) -> str:
        return _MATCH_NAMES[self.build_match]

    @property
    def groups(self) -> str:
        return ANY_CARDS if self.any_cards else _MATCH_NAMES[self.group_match]


class Ruling(IntEnum):
    LEGAL = 0
    STOCK_IS_OUT = 1
    COLUMN_IS_EMPTY = 2
    NO_SUCH_COLUMN = 3
    SAME_COLUMN = 4
    TOO_FEW_CARDS = 5
    FACE_DOWN = 6
    NOT_A_GROUP = 7
    WRONG_RANK = 8
    NOT_A_KING = 9
    NO_FOUNDATIONS = 10
    ONE_AT_A_TIME = 11
    NOT_NEXT_ON_FOUNDATION = 12
    WRONG_SUIT = 13
    NOT_STUCK = 14
    NO_PASS_LEFT = 15
    NO_WASTE = 16
    WASTE_IS_EMPTY = 17
    ONLY_TOP_OF_WASTE = 18
    NO_RETURN = 19
    NOT_ON_FOUNDATION = 20
    GAME_IS_WON = 21


@kernel
def has_waste(rules: Rules) -> bool:
    return rules.draw > 0


@kernel
def foundation_count(rules: Rules) -> int:
    return rules.cards // RANKS


@kernel
def empty_foundation(rules: Rules, foundation: int) -> int:
    return make_card(0, counted_suit(foundation % 4, rules.suits))


@kernel
def _foundation_topped_by(rules: Rules, table: Table, card: int) -> int:
    found = NOWHERE
    for foundation in range(foundation_count(rules)):
        if foundation_top(table, foundation) == card:
            found = foundation
    return found


@kernel
def foundation_takes(rules: Rules, table: Table, card: int) -> bool:
    return rules.one_by_one and _foundation_topped_by(rules, table, card - 1) != NOWHERE


@kernel
def may_return(rules: Rules, table: Table, foundation: int) -> bool:
    """May a foundation's top card come back? Of foundations that are alike, only one counts."""
    card = foundation_top(table, foundation)
    if not rules.cards_return or rank_of(card) == 0:
        return False
    return _foundation_topped_by(rules, table, card) == foundation


@kernel
def empty_column_takes(rules: Rules, card: int) -> bool:
    return not rules.kings_only or rank_of(card) == KING


@kernel
def builds_on(rules: Rules, lower: int, upper: int) -> bool:
    """May `upper` be put on `lower`?"""
    return follows(rules.build_match, lower, upper)


@kernel
def is_joined(rules: Rules, lower: int, upper: int) -> bool:
    """Are the two cards in sequence, and do they move together?"""
    return follows(rules.group_match, lower, upper)


@kernel
def moves_with(rules: Rules, lower: int, upper: int) -> bool:
    """Can `lower` move with `upper` lying on it?"""
    if rules.any_cards:
        return lower != FLOOR and not is_face_down(lower)
    return is_joined(rules, lower, upper)


@kernel
def _joined_count(rules: Rules, table: Table, column: int) -> int:
    top = level = height(table, column)
    while level > 1 and is_joined(
        rules, card_at(table, column, level - 1), card_at(table, column, level)
    ):
        level -= 1
    return min(top, top - level + 1)


@kernel
def movable_count(rules: Rules, table: Table, column: int) -> int:
    """How many cards at the exposed end of a column can move together."""
    if rules.any_cards:
        return height(table, column) - face_down_in(table, column)
    return _joined_count(rules, table, column)


@kernel
def run_length(table: Table, column: int, level: int) -> int:
    """The length of the one-suit run that ends with the card at `level`."""
    head = level
    while continues_run(card_at(table, column, head - 1), card_at(table, column, head)):
        head -= 1
    return level - head + 1


@kernel
def lands_on(rules: Rules, landing: int, head: int) -> bool:
    return empty_column_takes(rules, head) if landing == FLOOR else builds_on(rules, landing, head)


@kernel
def _sends_a_run_up(table: Table, move: int) -> bool:
    """Does the move uncover a whole run, or complete one?"""
    source, target, count = source_of(move), target_of(move), count_of(move)
    if run_length(table, source, head_level(table, move) - 1) == RANKS:
        return True
    return (
        continues_run(top_card(table, target), head_card(table, move))
        and run_length(table, source, height(table, source)) >= count
        and run_length(table, target, height(table, target)) + count == RANKS
    )


@rare_routine
def makes_progress(rules: Rules, table: Table, move: int) -> bool:
    """Would a legal move turn a card up, send cards up, or give a parent to a card without one?

    A move that empties a column does one of these, unless it only trades it for another. A card
    that comes back makes none, since it could go straight up again.
    """
    if source_of(move) == FOUNDATION:
        return False
    uncovered, target = uncovered_card(table, move), target_of(move)
    if target == FOUNDATION or is_face_down(uncovered):
        return True
    if height(table, target) > 0 and not builds_on(rules, uncovered, head_card(table, move)):
        return True
    if rules.one_by_one or uncovered == FLOOR or not from_column(move):
        return False
    return _sends_a_run_up(table, move)


@kernel
def _makes_progress_from(rules: Rules, table: Table, source: int, movable: int) -> bool:
    if movable > 0 and foundation_takes(rules, table, top_card(table, source)):
        return True
    for count in range(1, movable + 1):
        for target in range(rules.columns):
            move = make_move(source, target, count)
            lands = lands_on(rules, top_card(table, target), head_card(table, move))
            if lands and target != source and makes_progress(rules, table, move):
                return True
    return False


@rare_routine
def _is_stuck(rules: Rules, table: Table) -> bool:
    for source in range(rules.columns):
        if _makes_progress_from(rules, table, source, movable_count(rules, table, source)):
            return False
    return not _makes_progress_from(rules, table, WASTE, min(1, waste_size(table)))


@kernel
def has_pass_left(rules: Rules, table: Table) -> bool:
    """May the waste be turned over once more?"""
    return has_waste(rules) and (rules.passes == UNLIMITED or redeals(table) + 1 < rules.passes)


@kernel
def _rule_on_deal(rules: Rules, table: Table) -> Ruling:
    if stock_size(table) == 0 and waste_size(table) == 0:
        return Ruling.STOCK_IS_OUT
    if stock_size(table) == 0 and not has_pass_left(rules, table):
        return Ruling.NO_PASS_LEFT
    if not rules.deal_on_empty and empty_count(table, rules.columns) > 0:
        return Ruling.COLUMN_IS_EMPTY
    if rules.deal_when_stuck and not _is_stuck(rules, table):
        return Ruling.NOT_STUCK
    return Ruling.LEGAL


@kernel
def can_deal(rules: Rules, table: Table) -> bool:
    return _rule_on_deal(rules, table) == Ruling.LEGAL


@kernel
def deal_reveals(rules: Rules, table: Table) -> bool:
    """Would a deal show a card that has not been seen?"""
    return stock_size(table) > 0 and not is_stock_seen(table)


@kernel
def _rule_on_foundation(rules: Rules, table: Table, move: int) -> Ruling:
    if not rules.one_by_one:
        return Ruling.NO_FOUNDATIONS
    if count_of(move) > 1:
        return Ruling.ONE_AT_A_TIME
    if not foundation_takes(rules, table, head_card(table, move)):
        return Ruling.NOT_NEXT_ON_FOUNDATION
    return Ruling.LEGAL


@kernel
def _rule_on_landing(rules: Rules, table: Table, move: int) -> Ruling:
    head, landing = head_card(table, move), top_card(table, target_of(move))
    if is_face_down(head):
        return Ruling.FACE_DOWN
    if count_of(move) > 1 and count_of(move) > movable_count(rules, table, source_of(move)):
        return Ruling.NOT_A_GROUP
    if lands_on(rules, landing, head):
        return Ruling.LEGAL
    if landing == FLOOR:
        return Ruling.NOT_A_KING
    return Ruling.WRONG_SUIT if in_sequence(landing, head) else Ruling.WRONG_RANK


@kernel
def _rule_on_source(rules: Rules, table: Table, move: int) -> Ruling:
    """Are the cards there to be taken?"""
    source = source_of(move)
    if source == FOUNDATION:
        card = returning_card(move)
        if not rules.cards_return:
            return Ruling.NO_RETURN
        if is_won(rules, table):
            return Ruling.GAME_IS_WON
        on_top = rank_of(card) > 0 and _foundation_topped_by(rules, table, card) != NOWHERE
        return Ruling.LEGAL if on_top else Ruling.NOT_ON_FOUNDATION
    if source == WASTE:
        if waste_size(table) == 0:
            return Ruling.WASTE_IS_EMPTY if has_waste(rules) else Ruling.NO_WASTE
        return Ruling.LEGAL if count_of(move) == 1 else Ruling.ONLY_TOP_OF_WASTE
    if source >= rules.columns:
        return Ruling.NO_SUCH_COLUMN
    return Ruling.LEGAL if 1 <= count_of(move) <= height(table, source) else Ruling.TOO_FEW_CARDS


@routine
def rule_on(rules: Rules, table: Table, move: int) -> Ruling:
    """Whether a move is legal, and if not, which rule it breaks."""
    if move == DEAL:
        return _rule_on_deal(rules, table)
    source, target = source_of(move), target_of(move)
    if rules.columns <= target < FOUNDATION:
        return Ruling.NO_SUCH_COLUMN
    if source == target:
        return Ruling.SAME_COLUMN
    ruling = _rule_on_source(rules, table, move)
    if ruling != Ruling.LEGAL:
        return ruling
    if target == FOUNDATION:
        return _rule_on_foundation(rules, table, move)
    return _rule_on_landing(rules, table, move)


@kernel
def _turn_up(table: Table, column: int) -> int:
    card = top_card(table, column)
    if not is_face_down(card):
        return 0
    set_card(table, column, height(table, column), face_of(card))
    return 1


@rare_routine
def _remove_whole_runs(rules: Rules, table: Table, column: int) -> int:
    while (
        height(table, column) >= RANKS and run_length(table, column, height(table, column)) == RANKS
    ):
        ace = top_card(table, column)
        foundation = _foundation_topped_by(rules, table, ace - 1)
        set_foundation_top(table, foundation, make_card(KING, suit_of(ace)))
        set_height(table, column, height(table, column) - RANKS)
        if _turn_up(table, column):
            return 1
    return 0


@kernel
def settle(rules: Rules, table: Table, column: int) -> int:
    """Remove the whole runs at a column's exposed end. Returns how many cards turned up."""
    if rules.one_by_one or height(table, column) < RANKS or rank_of(top_card(table, column)) != ACE:
        return 0
    return _remove_whole_runs(rules, table, column)


@routine
def _deal_to_columns(rules: Rules, table: Table) -> int:
    for column in range(min(rules.columns, stock_size(table))):
        put_card(table, column, take_card(table, STOCK))
    turned = 0
    for column in range(rules.columns):
        turned += settle(rules, table, column)
    return turned


@rare_routine
def _deal_to_waste(rules: Rules, table: Table) -> int:
    if stock_size(table) > 0:
        for _ in range(min(rules.draw, stock_size(table))):
            put_card(table, WASTE, take_card(table, STOCK))
        return 0
    while waste_size(table) > 0:
        put_card(table, STOCK, take_card(table, WASTE))
    # Uncounted passes are all alike, so that a table can come round again.
    set_redeals(table, 1 if rules.passes == UNLIMITED else redeals(table) + 1)
    return 0


@rare_routine
def _bring_to_column(rules: Rules, table: Table, move: int) -> int:
    """Make a move from the waste or a foundation."""
    card = head_card(table, move)
    if source_of(move) == WASTE:
        take_card(table, WASTE)
    else:
        set_foundation_top(table, _foundation_topped_by(rules, table, card), card - 1)
    put_card(table, target_of(move), card)
    return settle(rules, table, target_of(move))


@routine
def apply_move(rules: Rules, table: Table, move: int) -> int:
    """Make a legal move and all that follows by itself. Returns how many cards turned up."""
    if move == DEAL:
        return _deal_to_waste(rules, table) if has_waste(rules) else _deal_to_columns(rules, table)
    source, target = source_of(move), target_of(move)
    if target == FOUNDATION:
        card = take_card(table, source)
        set_foundation_top(table, _foundation_topped_by(rules, table, card - 1), card)
        return _turn_up(table, source)
    if not from_column(move):
        return _bring_to_column(rules, table, move)
    carry_cards(table, source, target, count_of(move))
    # The move may uncover a whole run, so the source is checked too.
    return _turn_up(table, source) + settle(rules, table, source) + settle(rules, table, target)


@kernel
def is_won(rules: Rules, table: Table) -> bool:
    return removed_count(table) == rules.cards


@kernel
def deal_size(rules: Rules) -> int:
    """How many cards a deal takes from a stock that has enough."""
    return rules.draw if has_waste(rules) else rules.columns


@kernel
def deals_left(rules: Rules, table: Table) -> int:
    """Until the stock is out; with a waste, that is in this pass."""
    return (stock_size(table) + deal_size(rules) - 1) // deal_size(rules)


@kernel
def is_stranded(rules: Rules, table: Table) -> bool:
    """Are too few cards left to fill the columns, so that the stock can never come?

    Unless cards come back from the foundations, only a deal adds any to the table.
    """
    if rules.deal_on_empty or rules.cards_return or stock_size(table) == 0:
        return False
    return rules.cards - removed_count(table) - stock_size(table) < rules.columns
