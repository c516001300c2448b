"""What a person sees of a move at a glance: facts, which hold or not, and measures, which count.

Each is judged on the table before the move. The head is the moved card that lands. A run is cards
of one suit that descend by one. A card from the waste or a foundation has no source column, so
what is said of that column is false of it, or 0.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from pauchok.engine.game.cards import (
    ACE,
    FLOOR,
    KING,
    continues_run,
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
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import (
    Rules,
    builds_on,
    foundation_count,
    foundation_takes,
    has_pass_left,
    has_waste,
    is_joined,
    movable_count,
    run_length,
)
from pauchok.engine.game.table import (
    MAX_CARDS,
    WASTE,
    Table,
    card_at,
    empty_count,
    face_down_in,
    foundation_top,
    stock_size,
    top_card,
    waste_size,
)
from pauchok.engine.game.table import height as height_of
from pauchok.engine.kernels.jit import kernel
from pauchok.engine.search.card_sets import KINGS
from pauchok.engine.search.known_stock import (
    builds_down_to_turn,
    builds_up_to_turn,
    may_play_later,
    seen_in_stock,
)

Function = TypeVar("Function", bound=Callable[..., Any])

NO_CARD_RANK = KING + 1  # the lowest rank among no cards


class Word(NamedTuple):
    """A fact or a measure, by the name that a list of tips calls it."""

    number: int
    function: Callable[[Rules, Table, int], int]
    is_fact: bool
    of_cards_moved: bool  # so that it is 0 for the deal
    lowest: int
    highest: int


WORDS: dict[str, Word] = {}


def _word(*description: Any) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        WORDS[function.__name__] = Word(len(WORDS), kernel(function), *description)
        return function

    return register


def _fact(of_cards_moved: bool = True) -> Callable[[Function], Function]:
    return _word(True, of_cards_moved, 0, 1)


def _measure(lowest: int, highest: int) -> Callable[[Function], Function]:
    return _word(False, True, lowest, highest)


@kernel
def _target_height(table: Table, move: int) -> int:
    return 0 if target_of(move) == FOUNDATION else height_of(table, target_of(move))


@kernel
def _landing(table: Table, move: int) -> int:
    """The card of a column that the head lands on, or FLOOR."""
    return FLOOR if target_of(move) == FOUNDATION else top_card(table, target_of(move))


@kernel
def _cards_left(table: Table, move: int) -> int:
    """In the source column."""
    return head_level(table, move) - 1 if from_column(move) else 0


@kernel
def _face_up_uncovered(table: Table, move: int) -> int:
    """The face-up card under the head, in a column or the waste; or else FLOOR."""
    if source_of(move) == FOUNDATION:
        return FLOOR
    uncovered = card_at(table, source_of(move), head_level(table, move) - 1)
    return FLOOR if is_face_down(uncovered) else uncovered


@kernel
def _top_after(table: Table, move: int, column: int) -> int:
    """Of a column other than the source."""
    return top_card(table, source_of(move) if column == target_of(move) else column)


@kernel
def _run_head(table: Table, column: int, level: int) -> int:
    return card_at(table, column, level - run_length(table, column, level) + 1)


@kernel
def _group_level(rules: Rules, table: Table, column: int, level: int) -> int:
    """Where the sequence that ends at `level`, and that moves as one, starts."""
    while is_joined(rules, card_at(table, column, level - 1), card_at(table, column, level)):
        level -= 1
    return level


@kernel
def _group_head(rules: Rules, table: Table, column: int, level: int) -> int:
    return card_at(table, column, _group_level(rules, table, column, level))


@kernel
def _run_left_behind(table: Table, move: int) -> int:
    if not continues_run(uncovered_card(table, move), head_card(table, move)):
        return 0
    return run_length(table, source_of(move), head_level(table, move) - 1)


@kernel
def _run_landed_on(table: Table, move: int) -> int:
    if not continues_run(_landing(table, move), head_card(table, move)):
        return 0
    return run_length(table, target_of(move), _target_height(table, move))


@kernel
def _lowest_rank(table: Table, column: int, cards: int) -> int:
    """Among the face-up ones of a column's first few cards."""
    lowest = NO_CARD_RANK
    for level in range(1, cards + 1):
        card = card_at(table, column, level)
        lowest = lowest if is_face_down(card) else min(lowest, rank_of(card))
    return lowest


@_fact(of_cards_moved=False)
def deal(rules: Rules, table: Table, move: int) -> bool:
    return move == DEAL


@_fact(of_cards_moved=False)
def stock_left(rules: Rules, table: Table, move: int) -> bool:
    return stock_size(table) > 0


@_fact(of_cards_moved=False)
def has_empty_column(rules: Rules, table: Table, move: int) -> bool:
    return empty_count(table, rules.columns) > 0


@_fact(of_cards_moved=False)
def king_waiting(rules: Rules, table: Table, move: int) -> bool:
    """A king could move off other cards in a column, or has been seen in the waste or stock."""
    for column in range(rules.columns):
        top = height_of(table, column)
        for level in range(max(2, top - movable_count(rules, table, column) + 1), top + 1):
            if rank_of(card_at(table, column, level)) == KING:
                return True
    return seen_in_stock(table) & KINGS != 0


@_fact(of_cards_moved=False)
def last_pass(rules: Rules, table: Table, move: int) -> bool:
    return not has_pass_left(rules, table)


@_fact(of_cards_moved=False)
def idle_pass(rules: Rules, table: Table, move: int) -> bool:
    """Nothing is left to deal. A list's follower adds the passes that it has made in vain."""
    return stock_size(table) == 0 and (waste_size(table) == 0 or last_pass(rules, table, move))


@_fact(of_cards_moved=False)
def out_of_step(rules: Rules, table: Table, move: int) -> bool:
    """The waste is no whole number of deals, so the next pass will bring up other cards."""
    return has_waste(rules) and waste_size(table) % rules.draw != 0


@_fact()
def from_waste(rules: Rules, table: Table, move: int) -> bool:
    return source_of(move) == WASTE


@_fact()
def from_foundation(rules: Rules, table: Table, move: int) -> bool:
    return source_of(move) == FOUNDATION


@_fact()
def last_playable(rules: Rules, table: Table, move: int) -> bool:
    return from_waste(rules, table, move) and not may_play_later(rules, table)


@_fact()
def goes_up(rules: Rules, table: Table, move: int) -> bool:
    return target_of(move) == FOUNDATION


@_fact()
def to_empty(rules: Rules, table: Table, move: int) -> bool:
    return target_of(move) != FOUNDATION and _target_height(table, move) == 0


@_fact()
def turns_up(rules: Rules, table: Table, move: int) -> bool:
    return is_face_down(uncovered_card(table, move))


@_fact()
def empties_column(rules: Rules, table: Table, move: int) -> bool:
    return uncovered_card(table, move) == FLOOR


@_fact()
def in_suit(rules: Rules, table: Table, move: int) -> bool:
    return continues_run(_landing(table, move), head_card(table, move))


@_fact()
def leaves_parent(rules: Rules, table: Table, move: int) -> bool:
    return builds_on(rules, uncovered_card(table, move), head_card(table, move))


@_fact()
def sideways(rules: Rules, table: Table, move: int) -> bool:
    """The cards go to a column, though they had a place already: a parent, or a foundation."""
    had_a_place = leaves_parent(rules, table, move) or from_foundation(rules, table, move)
    return had_a_place and not goes_up(rules, table, move)


@_fact()
def splits_run(rules: Rules, table: Table, move: int) -> bool:
    return continues_run(uncovered_card(table, move), head_card(table, move))


@_fact()
def longer_run(rules: Rules, table: Table, move: int) -> bool:
    return _run_landed_on(table, move) > _run_left_behind(table, move)


@_fact()
def opens_move(rules: Rules, table: Table, move: int) -> bool:
    """The card uncovered can then go up, or the whole sequence that it ends can go onto a card."""
    source, uncovered = source_of(move), _face_up_uncovered(table, move)
    if uncovered == FLOOR:
        return False
    level = head_level(table, move) - 1
    head = uncovered if source == WASTE else _group_head(rules, table, source, level)
    for column in range(rules.columns):
        if column != source and builds_on(rules, _top_after(table, move, column), head):
            return True
    follows_it_up = goes_up(rules, table, move) and continues_run(uncovered, head_card(table, move))
    return follows_it_up or foundation_takes(rules, table, uncovered)


@_fact()
def opens_in_suit(rules: Rules, table: Table, move: int) -> bool:
    """The run uncovered can then go onto its own suit, or a third column's whole run onto it."""
    source, uncovered = source_of(move), _face_up_uncovered(table, move)
    if uncovered == FLOOR:
        return False
    head = uncovered if source == WASTE else _run_head(table, source, head_level(table, move) - 1)
    for column in range(rules.columns):
        if column != source and continues_run(_top_after(table, move, column), head):
            return True
        if source in (column, WASTE) or column == target_of(move) or height_of(table, column) == 0:
            continue
        if continues_run(uncovered, _run_head(table, column, height_of(table, column))):
            return True
    return False


@_fact()
def opens_place(rules: Rules, table: Table, move: int) -> bool:
    """The card uncovered can then take a third column's whole sequence, which is on no parent."""
    uncovered = uncovered_card(table, move)
    for column in range(rules.columns):
        if column == source_of(move) or column == target_of(move) or height_of(table, column) == 0:
            continue
        level = _group_level(rules, table, column, height_of(table, column))
        head, under = card_at(table, column, level), card_at(table, column, level - 1)
        if builds_on(rules, uncovered, head) and not builds_on(rules, under, head):
            return True
    return False


@_fact()
def prepares_turn(rules: Rules, table: Table, move: int) -> bool:
    """The card goes up or joins the columns, and known cards can follow until one turns up."""
    if goes_up(rules, table, move):
        return builds_up_to_turn(rules, table, move)
    return not from_column(move) and builds_down_to_turn(rules, table, move)


@_fact()
def safe(rules: Rules, table: Table, move: int) -> bool:
    """An ace needs no card to lie on, so a two is always safe."""
    if not goes_up(rules, table, move):
        return False
    card = head_card(table, move)
    for foundation in range(foundation_count(rules)):
        top = foundation_top(table, foundation)
        child = make_card(rank_of(card) - 1, suit_of(top))
        if rank_of(child) > max(rank_of(top), ACE) and builds_on(rules, card, child):
            return False
    return True


@_fact()
def covers_lower(rules: Rules, table: Table, move: int) -> bool:
    """The target column holds a face-up card of a lower rank than the head."""
    return target_lowest(rules, table, move) < rank_of(head_card(table, move))


@_fact()
def blocks_lower(rules: Rules, table: Table, move: int) -> bool:
    return covers_lower(rules, table, move) and not in_suit(rules, table, move)


@_fact()
def digs_own_suit(rules: Rules, table: Table, move: int) -> bool:
    """A lower face-up card of the head's suit stays in the source column."""
    head = head_card(table, move)
    for level in range(1, _cards_left(table, move) + 1):
        card = card_at(table, source_of(move), level)
        if not is_face_down(card) and suit_of(card) == suit_of(head) and card < head:
            return True
    return False


@_fact()
def builds_suit(rules: Rules, table: Table, move: int) -> bool:
    return longer_run(rules, table, move) or goes_up(rules, table, move)


@_fact()
def opens_any(rules: Rules, table: Table, move: int) -> bool:
    return opens_move(rules, table, move) or opens_place(rules, table, move)


@_measure(ACE, KING)
def rank(rules: Rules, table: Table, move: int) -> int:
    return rank_of(head_card(table, move))


@_measure(1, MAX_CARDS)
def cards(rules: Rules, table: Table, move: int) -> int:
    return count_of(move)


@_measure(0, MAX_CARDS)
def face_down(rules: Rules, table: Table, move: int) -> int:
    return face_down_in(table, source_of(move)) if from_column(move) else 0


@_measure(0, MAX_CARDS)
def height(rules: Rules, table: Table, move: int) -> int:
    return height_of(table, source_of(move)) if from_column(move) else 0


@_measure(0, MAX_CARDS)
def target_face_down(rules: Rules, table: Table, move: int) -> int:
    return 0 if goes_up(rules, table, move) else face_down_in(table, target_of(move))


@_measure(0, KING)
def run_made(rules: Rules, table: Table, move: int) -> int:
    if goes_up(rules, table, move):
        return 0
    source, head = source_of(move), head_level(table, move)
    level = head
    while level < height_of(table, source) and continues_run(
        card_at(table, source, level), card_at(table, source, level + 1)
    ):
        level += 1
    return _run_landed_on(table, move) + level - head + 1


@_measure(ACE, NO_CARD_RANK)
def lowest_left(rules: Rules, table: Table, move: int) -> int:
    return _lowest_rank(table, source_of(move), _cards_left(table, move))


@_measure(0, MAX_CARDS)
def runs_left(rules: Rules, table: Table, move: int) -> int:
    source, runs = source_of(move), 0
    for level in range(1, _cards_left(table, move) + 1):
        lower, card = card_at(table, source, level - 1), card_at(table, source, level)
        runs += not is_face_down(card) and not continues_run(lower, card)
    return runs


@_measure(0, MAX_CARDS)
def breaks_left(rules: Rules, table: Table, move: int) -> int:
    """The cards that stay in the source column and do not lie on a parent."""
    source, breaks = source_of(move), 0
    for level in range(1, _cards_left(table, move) + 1):
        lower, card = card_at(table, source, level - 1), card_at(table, source, level)
        breaks += not builds_on(rules, lower, card)
    return breaks


@_measure(0, MAX_CARDS)
def target_height(rules: Rules, table: Table, move: int) -> int:
    return _target_height(table, move)


@_measure(ACE, NO_CARD_RANK)
def target_lowest(rules: Rules, table: Table, move: int) -> int:
    return _lowest_rank(table, target_of(move), _target_height(table, move))


def _chooser(words: Sequence[Word]) -> Callable[[int, Rules, Table, int], int]:
    """A kernel cannot index a list of kernels, so it finds the one by halving the list."""
    if len(words) == 1:
        function, of_cards_moved = words[0].function, words[0].of_cards_moved

        @kernel
        def only(number: int, rules: Rules, table: Table, move: int) -> int:
            return 0 if of_cards_moved and move == DEAL else function(rules, table, move) + 0

        return only
    half = len(words) // 2
    first, second, middle = _chooser(words[:half]), _chooser(words[half:]), words[half].number

    @kernel
    def either(number: int, rules: Rules, table: Table, move: int) -> int:
        if number < middle:
            return first(number, rules, table, move)
        return second(number, rules, table, move)

    return either


# The value of the word with this number.
word_value = _chooser(list(WORDS.values()))
