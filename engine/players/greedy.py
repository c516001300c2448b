"""A fast player without search: it makes the move that raises its score most.

With a waste, dealing to a card that it has seen and playing it is one move. It takes none back.
"""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FLOOR, continues_run
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    from_column,
    head_card,
    head_level,
    move_at,
    new_moves,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import (
    NOWHERE,
    Rules,
    builds_on,
    can_deal,
    deal_reveals,
    deals_left,
    foundation_takes,
    has_waste,
    makes_progress,
    run_length,
)
from pauchok.engine.game.table import (
    Table,
    copy_table,
    empty_count,
    height,
    new_table,
    top_card,
)
from pauchok.engine.kernels.jit import (
    Longs,
    Shorts,
    Words,
    at,
    implements,
    kernel,
    rare_routine,
)
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.referee import RESIGN, choose_line
from pauchok.engine.search.outlook import (
    Unseen,
    is_finishing,
    new_unseen,
    note_unseen,
    outlook_score,
    paced_gain,
)
from pauchok.engine.search.own_features import (
    OwnFeatures,
    new_own_features,
    own_move_score,
    own_score,
    own_score_after,
    prepare_features,
)
from pauchok.engine.search.pruning import is_idle_split, thin_moves_to_empty
from pauchok.engine.search.scores import Scores, count_one_way_moves, is_one_way, move_gain
from pauchok.engine.search.stock_moves import (
    apply_step,
    deals_are_free,
    is_look_free,
    list_steps,
    write_step,
)

_NO_GAIN = -(2**40)
_LONGEST_LINE = 200
_SIDEWAYS = 6  # moves that gain nothing, between one new card and the next


class Greedy(NamedTuple):
    scores: Scores
    noise: int
    moves: Shorts
    own: OwnFeatures
    unseen: Unseen
    after: Table
    next_moves: Shorts
    work: Longs  # the columns and moves looked at so far: a clock that is the same on any machine


def new_greedy(
    rules: Rules, scores: Scores, noise: int = 0, own: OwnFeatures | None = None
) -> Greedy:
    own, work = own or new_own_features(rules), np.zeros(1, np.int64)
    return Greedy(scores, noise, new_moves(), own, new_unseen(), new_table(), new_moves(), work)


class Aim(NamedTuple):
    dealing: bool  # only the moves that the rules ask for before a deal
    resting: int  # the column that a sideways move has just gone to: it must not come straight back


@kernel
def _is_worthwhile(
    state: Greedy, rules: Rules, view: Table, move: int, table_gain: int, gain: int
) -> bool:
    """Only better tables and one-way moves pass, so these alone never go round in a circle."""
    if gain > 0 and table_gain > 0:
        return True
    affordable = not deal_reveals(rules, view) or gain + state.scores.wait_to_deal > 0
    return affordable and is_one_way(rules, view, move)


@kernel
def _fills_a_column(view: Table, move: int) -> bool:
    if target_of(move) == FOUNDATION:
        return False
    return height(view, target_of(move)) == 0 and uncovered_card(view, move) != FLOOR


@kernel
def _helps_to_deal(rules: Rules, view: Table, move: int) -> bool:
    if not rules.deal_when_stuck:
        return _fills_a_column(view, move)
    if makes_progress(rules, view, move):
        return True
    # A card that left its parent to fill a column would have to go straight back.
    return not rules.deal_on_empty and _fills_a_column(view, move) and is_one_way(rules, view, move)


@kernel
def _opens_a_way(rules: Rules, view: Table, move: int) -> bool:
    """Could the card that a move uncovers then move on, or take a run of its own suit?"""
    uncovered, source = uncovered_card(view, move), source_of(move)
    if (
        not from_column(move)
        or uncovered == FLOOR
        or continues_run(uncovered, head_card(view, move))
    ):
        return False
    head = uncovered + run_length(view, source, head_level(view, move) - 1) - 1
    for column in range(rules.columns):
        top = top_card(view, column)
        if column == source or column == target_of(move):
            continue
        if top == FLOOR or builds_on(rules, top, head):
            return True
    return foundation_takes(rules, view, uncovered)


@rare_routine
def _with_moves_left(state: Greedy, rules: Rules, view: Table, move: int, gain: int) -> int:
    """Where each move closes others, the order in which they are made matters most."""
    scores, after = state.scores, state.after
    copy_table(view, after, rules.columns)
    apply_step(rules, after, move)
    state.work[0] += rules.columns
    if has_waste(rules):
        return paced_gain(gain + outlook_score(scores, state.unseen, rules, after), move, False)
    return gain + scores.moves_in_hand * count_one_way_moves(rules, after, state.next_moves)


@kernel
def move_priority(state: Greedy, rules: Rules, view: Table, move: int, gain: int) -> int:
    """What a worthwhile move is ranked by. `gain` is that of its score and of users' features."""
    if deals_are_free(rules) and is_finishing(rules, view):
        return paced_gain(gain, move, True)
    if state.scores.moves_in_hand or has_waste(rules):
        return _with_moves_left(state, rules, view, move, gain)
    return gain


@kernel
def _best_moves(
    state: Greedy, rules: Rules, view: Table, stream: Words, aim: Aim
) -> tuple[int, int]:
    """The best worthwhile move, and the best sideways one."""
    best = sideways = RESIGN
    best_gain = sideways_gain = _NO_GAIN
    empties = empty_count(view, rules.columns)
    own_now = own_score(state.own, rules, view)
    count = list_steps(rules, view, state.moves)
    state.work[0] += rules.columns + count
    if empties > 1:
        count = thin_moves_to_empty(rules, view, state.moves, count)
    for index in range(count):
        move = move_at(state.moves, index)
        if aim.dealing and not _helps_to_deal(rules, view, move):
            continue
        if source_of(move) in (FOUNDATION, aim.resting) or is_idle_split(rules, view, move):
            continue
        table_gain = move_gain(state.scores, rules, view, empties, move)
        table_gain += own_score_after(state.own, rules, view, move) - own_now
        gain = table_gain + own_move_score(state.own, rules, view, move)
        luck = draw_below(stream, state.noise) if state.noise else 0
        if aim.dealing or _is_worthwhile(state, rules, view, move, table_gain, gain):
            gain = move_priority(state, rules, view, move, gain)
            if gain + luck > best_gain:
                best, best_gain = move, gain + luck
        elif best == RESIGN and gain + luck > sideways_gain and _opens_a_way(rules, view, move):
            sideways, sideways_gain = move, gain + luck
    return best, sideways


@kernel
def _look_through_stock(rules: Rules, view: Table, line: Shorts) -> int:
    for index in range(deals_left(rules, view)):
        line[at(index)] = DEAL
    return deals_left(rules, view)


@implements(choose_line, Greedy)
def _climb(state: Greedy, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    if is_look_free(rules, view):
        return _look_through_stock(rules, view, line)
    length, sideways_left, aim = 0, _SIDEWAYS, Aim(False, NOWHERE)
    if has_waste(rules) and deal_reveals(rules, view):
        sideways_left = 0  # the columns stay as they are, so it would try the same at every deal
    prepare_features(state.own, rules, view)
    note_unseen(state.unseen, rules, view)
    while length < _LONGEST_LINE:
        if aim.dealing and can_deal(rules, view):
            line[at(length)] = DEAL
            return length + 1
        move, sideways = _best_moves(state, rules, view, stream, aim)
        if move == RESIGN and sideways != RESIGN and sideways_left > 0:
            move, sideways_left, aim = sideways, sideways_left - 1, Aim(False, target_of(sideways))
        elif move == RESIGN and not aim.dealing and deal_reveals(rules, view):
            aim = Aim(True, NOWHERE)
            continue
        else:
            aim = Aim(aim.dealing, NOWHERE)
        if move == RESIGN:
            line[at(length)] = RESIGN
            return length + 1
        length = write_step(line, length, move)
        if apply_step(rules, view, move):
            break
    return length
