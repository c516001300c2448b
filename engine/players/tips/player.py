"""Playing by a list of tips. The list is data, so editing it compiles nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    make_move,
    move_at,
    new_moves,
    returning_card,
    source_of,
    target_of,
)
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    Ruling,
    apply_move,
    can_deal,
    deal_reveals,
    has_waste,
    is_won,
    makes_progress,
    rule_on,
)
from pauchok.engine.game.table import (
    Table,
    copy_table,
    empty_count,
    height,
    new_table,
    pile_digest,
    stock_size,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, at, implements, kernel, routine
from pauchok.engine.kernels.streams import GOLDEN
from pauchok.engine.players.games import new_move_log, play_openings
from pauchok.engine.players.referee import MOVE_LIMIT, RESIGN, choose_line
from pauchok.engine.search.facts import WORDS, empties_column, idle_pass, to_empty, word_value
from pauchok.engine.search.keys import Keys, forget_all, is_new, new_keys
from pauchok.engine.search.own_features import (
    OwnFeatures,
    load_probe,
    prepare_features,
    term_points,
)
from pauchok.engine.search.pruning import thin_moves_to_empty
from pauchok.engine.search.stock_moves import row_size
from pauchok.engine.search.tip_lists import LEAST, MOST, Term, Tips, idle_passes_allowed

NO_TIP = -1  # what decides a move when no tip applies

_BUILT_IN_WORDS = len(WORDS)  # the user's are numbered on from these
_IDLE_PASS = WORDS["idle_pass"].number
_PATIENCE_FOR_A_CARD = 4  # of the game's, where a waste or returning cards allow endless shuffling
# A `sign` of 1 or -1 seeks the most or the least. With 0 the term is met within its bounds.
_TERM = np.dtype(
    [("word", "i8"), ("sign", "i8"), ("low", "f8"), ("high", "f8"), ("outside", "?")], align=True
)
# Each tip's terms stand together, its conditions first.
_TIP = np.dtype(
    [("start", "i8"), ("preferences", "i8"), ("stop", "i8"), ("deals", "?")], align=True
)


class TipFollower(NamedTuple):
    tips: NDArray[Any]
    terms: NDArray[Any]
    own: OwnFeatures
    patience: int  # moves without a new card, before it gives up
    most_idle_passes: int  # in a row, before it gives up
    turnovers: Longs  # of the waste, since the last other move or new card
    moves: Shorts  # the legal ones on the table that are not known to lead back
    candidates: Shorts
    earlier: Keys  # the tables since the last new card; none before it can come again
    after: Table
    deciders: Shorts  # the tip behind each move made, round and round
    made: Longs


def _term_row(term: Term, own_words: Sequence[str]) -> tuple[Any, ...]:
    built_in = term.word in WORDS
    word = WORDS[term.word].number if built_in else _BUILT_IN_WORDS + own_words.index(term.word)
    if term.operator in (MOST, LEAST):
        return word, 1 if term.operator == MOST else -1, 0, 0, False
    return word, 0, *term.bounds


def new_follower(
    tips: Tips, own: OwnFeatures, own_words: Sequence[str], patience: int
) -> TipFollower:
    """`own_words` names the terms of `own`, in their order."""
    rows: list[tuple[Any, ...]] = []
    spans = []
    for tip in tips:
        start = len(rows)
        rows += [_term_row(term, own_words) for term in tip.terms]
        spans.append((start, start + len(tip.conditions), len(rows), tip.deals))
    return TipFollower(
        tips=np.array(spans, _TIP),
        terms=np.array(rows, _TERM),
        own=own,
        patience=patience,
        most_idle_passes=idle_passes_allowed(tips),
        turnovers=np.zeros(1, np.int64),
        moves=new_moves(),
        candidates=new_moves(),
        earlier=new_keys(MOVE_LIMIT),
        after=new_table(),
        deciders=new_moves(2 * MOVE_LIMIT),
        made=np.zeros(1, np.int64),
    )


class FollowedGame(NamedTuple):
    moves: Shorts
    deciders: Shorts  # for each move, the place of the tip that chose it, or NO_TIP


def follow_game(state: TipFollower, game: Game, opening: Bytes) -> FollowedGame:
    state.made[0], log = 0, new_move_log(1)
    (result,) = play_openings(state, game, opening[None], np.zeros(1, np.uint64), moves=log)
    made = slice(result["move_count"])
    return FollowedGame(log[0, made].copy(), state.deciders[made].copy())


@kernel
def _idle_passes(state: TipFollower) -> int:
    """The whole passes, from one turnover of the waste to the next, with no move or new card."""
    return int(state.turnovers[0]) - 1


@kernel
def _may_deal(state: TipFollower, rules: Rules, view: Table) -> bool:
    """With unlimited passes, the waste is not turned over for a pass that is sure to be idle."""
    ends_last_pass = stock_size(view) == 0 and _idle_passes(state) + 1 >= state.most_idle_passes
    return can_deal(rules, view) and not (ends_last_pass and rules.passes == UNLIMITED)


@kernel
def _merit(state: TipFollower, rules: Rules, view: Table, term: Any, move: int) -> float:
    """The more, the better the move suits a term. A condition gives 1 or 0."""
    if term["word"] == _IDLE_PASS and _idle_passes(state) > 0:
        value = 1.0
    elif term["word"] < _BUILT_IN_WORDS:
        value = float(word_value(term["word"], rules, view, move))
    else:
        load_probe(state.own, rules, view, move)
        value = term_points(state.own, term["word"] - _BUILT_IN_WORDS)
    if term["sign"]:
        return float(term["sign"] * value)
    return 1.0 if (term["low"] <= value <= term["high"]) != term["outside"] else 0.0


@kernel
def _narrow(
    state: TipFollower, rules: Rules, view: Table, term: Any, count: int, least: float
) -> int:
    """Keep the candidates that suit a term best, if they reach `least`. Returns how many."""
    kept = 0
    for index in range(count):
        move = move_at(state.candidates, index)
        merit = _merit(state, rules, view, term, move)
        if merit > least:
            least, kept = merit, 0
        state.candidates[at(kept)] = move
        kept += merit == least
    return kept


@kernel
def _comes_first(move: int, other: int) -> bool:
    """The most cards, then the leftmost source, then the leftmost target.

    The foundations stand in the order of their suits.
    """
    if count_of(move) != count_of(other):
        return count_of(move) > count_of(other)
    if source_of(move) != source_of(other):
        return source_of(move) < source_of(other)
    if source_of(move) == FOUNDATION and returning_card(move) != returning_card(other):
        return returning_card(move) < returning_card(other)
    return target_of(move) < target_of(other)


@kernel
def _list_candidates(state: TipFollower, rules: Rules, view: Table, tip: Any, moves: int) -> int:
    if tip["deals"]:
        state.candidates[0] = DEAL
        return 1 if _may_deal(state, rules, view) else 0
    for index in range(moves):
        state.candidates[at(index)] = state.moves[at(index)]
    return moves


@kernel
def _move_by_tip(state: TipFollower, rules: Rules, view: Table, tip: Any, moves: int) -> int:
    """RESIGN if the tip does not apply."""
    count = _list_candidates(state, rules, view, tip, moves)
    for index in range(tip["start"], tip["stop"]):
        is_condition = index < tip["preferences"]
        if count == 0 or (count == 1 and not is_condition):
            break
        least = 1.0 if is_condition else -np.inf
        count = _narrow(state, rules, view, state.terms[at(index)], count, least)
    best = RESIGN
    for index in range(count):
        move = move_at(state.candidates, index)
        best = move if index == 0 or _comes_first(move, best) else best
    return best


@kernel
def _table_key(rules: Rules, table: Table) -> np.uint64:
    """The same whatever the order of the columns, and however far a known stock is turned."""
    key = GOLDEN + np.uint64(row_size(table))
    for column in range(rules.columns):
        key += pile_digest(table, column, GOLDEN)
    return key


@routine
def _leads_on(state: TipFollower, rules: Rules, view: Table, move: int) -> bool:
    """Does the move give a table that has not been before? It is then remembered."""
    if move == DEAL:
        return True
    copy_table(view, state.after, rules.columns)
    if apply_move(rules, state.after, move):
        return True
    return is_new(state.earlier, _table_key(rules, state.after))


@kernel
def _without(moves: Shorts, count: int, move: int) -> int:
    for index in range(count):
        if move_at(moves, index) == move:
            moves[at(index)] = moves[at(count - 1)]
    return count - 1


@kernel
def _move_owed(state: TipFollower, rules: Rules, view: Table, moves: int) -> int:
    """Where a deal must wait until the player is stuck, the first move that stands in its way."""
    while rules.deal_when_stuck:
        best = RESIGN
        for index in range(moves):
            move = move_at(state.moves, index)
            if makes_progress(rules, view, move) and (best == RESIGN or _comes_first(move, best)):
                best = move
        if best == RESIGN or _leads_on(state, rules, view, best):
            return best
        moves = _without(state.moves, moves, best)
    return RESIGN


@kernel
def _filling_move(rules: Rules, view: Table) -> int:
    """The exposed card of the tallest column into the first empty one, if it may go there."""
    tallest = shortest = 0
    for column in range(rules.columns):
        tallest = column if height(view, column) > height(view, tallest) else tallest
        shortest = column if height(view, column) < height(view, shortest) else shortest
    move = make_move(tallest, shortest, 1)
    fills = height(view, shortest) == 0 and rule_on(rules, view, move) == Ruling.LEGAL
    return move if fills else RESIGN


@kernel
def _last_resort(state: TipFollower, rules: Rules, view: Table, moves: int) -> int:
    """Deal, or clear the way for a deal, or give up."""
    if idle_pass(rules, view, DEAL):
        return RESIGN
    if can_deal(rules, view):
        return DEAL if _may_deal(state, rules, view) else RESIGN
    move = _move_owed(state, rules, view, moves)
    if move != RESIGN or rules.deal_on_empty:
        return move
    move = _filling_move(rules, view)
    return move if move != RESIGN and _leads_on(state, rules, view, move) else RESIGN


@kernel
def _list_moves(state: TipFollower, rules: Rules, view: Table) -> int:
    """The table moves but for those to an empty column that no tip could end up making.

    A whole column there gives the same table, and only a user's word tells empty columns apart.
    """
    count, empties = table_moves(rules, view, state.moves), empty_count(view, rules.columns)
    if empties == 0:
        return count
    if empties > 1 and len(state.own.terms) == 0:
        count = thin_moves_to_empty(rules, view, state.moves, count)
    kept = 0
    for index in range(count):
        move = state.moves[at(kept)] = move_at(state.moves, index)
        kept += not (to_empty(rules, view, move) and empties_column(rules, view, move))
    return kept


@kernel
def _next_move(state: TipFollower, rules: Rules, view: Table) -> tuple[int, int]:
    """The move, and the tip that chose it."""
    moves, place = _list_moves(state, rules, view), 0
    while place < len(state.tips):
        move = _move_by_tip(state, rules, view, state.tips[at(place)], moves)
        if move == RESIGN:
            place += 1
        elif _leads_on(state, rules, view, move):
            return move, place
        else:
            moves = _without(state.moves, moves, move)
    return _last_resort(state, rules, view, moves), NO_TIP


@kernel
def _patience(state: TipFollower, rules: Rules) -> int:
    if state.patience == MOVE_LIMIT and (has_waste(rules) or rules.cards_return):
        return _PATIENCE_FOR_A_CARD * rules.cards
    return state.patience


@implements(choose_line, TipFollower)
def _follow(state: TipFollower, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    """The line runs on through a stock that has been seen, so it holds all that is remembered."""
    prepare_features(state.own, rules, view)
    forget_all(state.earlier)
    is_new(state.earlier, _table_key(rules, view))
    patience, state.turnovers[0] = _patience(state, rules), 0
    for length in range(len(line)):
        move, decider = _next_move(state, rules, view) if patience else (RESIGN, NO_TIP)
        line[at(length)] = move
        state.deciders[at(state.made[0] % len(state.deciders))] = decider
        state.made[0] += 1
        if move == RESIGN or (move == DEAL and deal_reveals(rules, view)):
            return length + 1
        turns_over = move == DEAL and stock_size(view) == 0
        state.turnovers[0] = state.turnovers[0] + turns_over if move == DEAL else 0
        patience -= move != DEAL or turns_over
        if apply_move(rules, view, move) or is_won(rules, view):
            return length + 1
    return len(line)
