"""Best-first search over the moves that show nothing new.

A line ends at the first move that turns a card up, deals new cards or wins. The best end is
played. A deal of cards already seen is no end, but part of a stock move.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.moves import DEAL, FOUNDATION, move_at, source_of
from pauchok.engine.game.rules import Rules, can_deal, deal_reveals, has_waste, is_stranded, is_won
from pauchok.engine.game.table import (
    Table,
    copy_table,
    empty_count,
    removed_count,
)
from pauchok.engine.kernels.jit import (
    Bytes,
    Longs,
    Shorts,
    Words,
    at,
    implements,
    kernel,
    routine,
)
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.ends import (
    Ends,
    best_value,
    clear_ends,
    end_deals,
    end_value,
    end_visit,
    new_ends,
    offer_end,
    outline_of,
    would_keep,
)
from pauchok.engine.players.evaluators import (
    LinearEvaluator,
    corrections,
    has_seen_enough,
    moves_to_try,
    prepare_evaluator,
    urgency,
)
from pauchok.engine.players.referee import RESIGN, choose_line
from pauchok.engine.search.keys import is_new, key_after, key_from_saved, position_key, save_columns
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
    weighs_moves,
)
from pauchok.engine.search.pruning import empties_after, is_idle_return, is_idle_split
from pauchok.engine.search.queues import dequeue, has_waiting
from pauchok.engine.search.scores import (
    Scores,
    carried_gain,
    count_one_way_moves,
    is_one_way,
    move_gain,
    score_table,
)
from pauchok.engine.search.stock_moves import add_stock_moves, apply_step, is_look_free
from pauchok.engine.search.tree import (
    ROOT,
    Tree,
    add_node,
    can_go_on,
    clear_tree,
    keep_root,
    keep_visit,
    new_tree,
    node_origin,
    node_score,
    return_to_origin,
    visit_count,
    visit_depth,
    visit_move,
    visit_origin,
    visit_score,
    write_line,
)

# While no line shows a card, deals or wins, the search may spend this many budgets.
OVERTIME = 8
MOVE_COST = 6
LONGEST_LINE = 120
_NO_OUTLINE = 0

# Added to an end's value to rank its kind first. No score comes near the gap between two kinds.
_TIER = 2**32
WIN = _TIER
_ONE_WAY_STOP = -_TIER
_RELUCTANT_DEAL = -2 * _TIER
STOP = -3 * _TIER
_PROGRESS = _TIER // 4  # lifts a stop above the other stops, and no further

# What a line has done so far.
_MADE_ONE_WAY_MOVE = 1
_TOOK_A_CARD_BACK = 2


class Dealing(IntEnum):
    BEST = 0  # whenever a deal is the best end
    EARLY = 1  # as soon as no single move raises the score
    LAST = 2  # only when all it can reach can also be taken back


class Planner(NamedTuple):
    scores: Scores
    evaluator: Any
    budget: int
    noise: int
    dealing: int
    tree: Tree
    ends: Ends
    marks: Bytes  # by visit: what its line has done
    column_keys: Words  # by visit and column
    own: OwnFeatures
    unseen: Unseen
    work: Longs  # the columns and moves looked at so far: a clock that is the same on any machine
    persistent: bool  # with no real end in sight, a one-way line beats staying, whatever its score
    variants: int = 0  # the most ends kept that differ only by reversible shuffling; 0 is any
    most_empties: int = 3  # that have a queue of their own


def new_planner(
    rules: Rules,
    scores: Scores,
    budget: int,
    noise: int = 0,
    dealing: Dealing = Dealing.BEST,
    evaluator: Any = None,
    candidates: int = 1,
    own: OwnFeatures | None = None,
    persistent: bool = False,
) -> Planner:
    visits = OVERTIME * budget
    tree, marks = new_tree(rules, visits, stock_moves=True), np.zeros(visits + 1, np.uint8)
    evaluator = LinearEvaluator() if evaluator is None else evaluator
    ends, own = new_ends(candidates), own or new_own_features(rules)
    column_keys = np.empty((visits + 1, rules.columns), np.uint64)
    return Planner(
        scores=scores,
        evaluator=evaluator,
        budget=budget,
        noise=noise,
        dealing=int(dealing),
        tree=tree,
        ends=ends,
        marks=marks,
        column_keys=column_keys,
        own=own,
        unseen=new_unseen(),
        work=np.zeros(1, np.int64),
        persistent=persistent or rules.deal_when_stuck or has_waste(rules),
    )


@kernel
def _score(planner: Planner, rules: Rules, table: Table) -> int:
    return score_table(planner.scores, rules, table) + own_score(planner.own, rules, table)


@kernel
def _visit_key(planner: Planner, rules: Rules, visit: int) -> np.uint64:
    tree, saved = planner.tree, planner.column_keys
    if visit == ROOT:
        key = position_key(tree.keys, rules, tree.table, False)
    else:
        origin, move = visit_origin(tree, visit), visit_move(tree, visit)
        key = key_from_saved(tree.keys, rules, tree.table, saved, origin, move)
    save_columns(tree.keys, rules, saved, visit)
    return key


@kernel
def _deals_new_cards(rules: Rules, table: Table) -> bool:
    return deal_reveals(rules, table) and can_deal(rules, table)


@kernel
def _is_idle(rules: Rules, table: Table, move: int) -> bool:
    if source_of(move) == FOUNDATION:
        return is_idle_return(rules, table, move)
    return is_idle_split(rules, table, move)


@kernel
def _branch(planner: Planner, rules: Rules, visit: int, priority: int, may_deal: bool) -> int:
    """Queue the new positions one move on.

    Returns the one-way moves that need no empty column, and that a deal would leave waiting.
    """
    tree, table = planner.tree, planner.tree.table
    key, empties = _visit_key(planner, rules, visit), empty_count(table, rules.columns)
    is_new(tree.keys, key)
    hasty = planner.dealing == Dealing.EARLY and may_deal
    own_now = own_score(planner.own, rules, table)
    waiting = 0
    plain, compound = moves_to_try(planner.evaluator, rules, table, tree.moves)
    listed = add_stock_moves(rules, table, tree.moves, compound) if has_waste(rules) else compound
    finishing = is_finishing(rules, table)
    planner.work[0] += rules.columns + listed
    for index in range(listed):
        move = move_at(tree.moves, index)
        if _is_idle(rules, table, move):
            continue
        room = empties_after(table, empties, move)
        waiting += may_deal and room >= empties and is_one_way(rules, table, move)
        if is_new(tree.keys, key_after(tree.keys, table, key, move)):
            gain = move_gain(planner.scores, rules, table, empties, move)
            if plain <= index < compound:
                gain += carried_gain(planner.scores, rules, table, move)
            gain += own_score_after(planner.own, rules, table, move) - own_now
            gain += own_move_score(planner.own, rules, table, move)
            if has_waste(rules):
                gain = paced_gain(gain, move, finishing)
            if gain > 0 or not hasty:
                # A queue for each count of empty columns, or they would never be filled to deal.
                queue = min(room, planner.most_empties)
                place = priority + urgency(planner.evaluator, tree, visit, move, gain)
                add_node(tree, visit, move, visit_score(tree, visit) + gain, queue, place)
    return waiting


@kernel
def _outline(planner: Planner, rules: Rules, visit: int, deals: bool) -> int:
    """Ends that share one compete for one place. A deal tells variants apart, so it gets more."""
    if planner.variants == 0:
        return 2 * visit + deals + 1
    places = planner.variants * (planner.variants if deals else 1)
    return outline_of(rules, planner.tree.table, deals) ^ visit % places


@kernel
def _offer(
    planner: Planner, rules: Rules, stream: Words, value: int, visit: int, deals: bool
) -> None:
    value += draw_below(stream, planner.noise) if planner.noise else 0
    if would_keep(planner.ends, value):
        offer_end(planner.ends, value, visit, deals, _outline(planner, rules, visit, deals))


@kernel
def _outlook(planner: Planner, rules: Rules) -> int:
    if not has_waste(rules):
        return 0
    return outlook_score(planner.scores, planner.unseen, rules, planner.tree.table)


@kernel
def _turning_bonus(planner: Planner, rules: Rules, visit: int) -> int:
    """What a line that turns a card up is worth, besides its position's score."""
    tree, scores = planner.tree, planner.scores
    bonus = scores.room_to_turn if empty_count(tree.table, rules.columns) else 0
    if scores.moves_in_hand:
        bonus += scores.moves_in_hand * count_one_way_moves(rules, tree.table, tree.moves)
    return bonus + _outlook(planner, rules) - scores.slow_turn * visit_depth(tree, visit)


@kernel
def _deals_last(planner: Planner, rules: Rules, table: Table) -> bool:
    return planner.dealing == Dealing.LAST and deal_reveals(rules, table)


@kernel
def _looks_first(planner: Planner, rules: Rules, table: Table) -> bool:
    """No move is better made now than with the whole stock known."""
    return planner.dealing == Dealing.BEST and is_look_free(rules, table)


@kernel
def _offer_stop(planner: Planner, rules: Rules, visit: int, value: int) -> None:
    """Offer to end the line here, though it shows nothing new.

    Cards come back only on the way to a real end, or they might go up and down for ever.
    """
    if planner.marks[at(visit)] & _TOOK_A_CARD_BACK:
        return
    one_way = planner.marks[at(visit)] & _MADE_ONE_WAY_MOVE
    stop = STOP + value + (_PROGRESS if one_way else 0)
    if one_way and _deals_last(planner, rules, planner.tree.table):
        offer_end(planner.ends, _ONE_WAY_STOP + value, visit, False, _NO_OUTLINE)
    elif best_value(planner.ends) < stop:
        offer_end(planner.ends, stop, visit, False, _NO_OUTLINE)


@kernel
def _weigh(
    planner: Planner, rules: Rules, stream: Words, visit: int, shows: bool, zero: int
) -> int:
    """Offer the ends that a visited position gives, branch from it, and return its priority."""
    tree, table, scores = planner.tree, planner.tree.table, planner.scores
    value = visit_score(tree, visit) - MOVE_COST * visit_depth(tree, visit)
    onward, dealing, showing = corrections(planner.evaluator, rules, table)
    if shows:
        showing += _turning_bonus(planner, rules, visit)
        _offer(planner, rules, stream, value + showing, visit, False)
        return value + onward
    _offer_stop(planner, rules, visit, value)
    waiting, may_deal = 0, _deals_new_cards(rules, table)
    if visit_depth(tree, visit) < LONGEST_LINE and not (
        visit == ROOT and _looks_first(planner, rules, table)
    ):
        priority = 0 if visit == ROOT else value + onward - zero
        waiting = _branch(planner, rules, visit, priority, may_deal)
    if may_deal:
        dealing += _outlook(planner, rules) - scores.not_dealing - scores.wait_to_deal * waiting
        dealing += own_move_score(planner.own, rules, table, DEAL)
        dealing += _RELUCTANT_DEAL if planner.dealing == Dealing.LAST else 0
        _offer(planner, rules, stream, value + dealing, visit, True)
    return value + onward


@kernel
def _score_of_moves(planner: Planner, rules: Rules, node: int, move: int) -> int:
    """What users' features of a move have given a node's line. Its origin is on the table."""
    if not weighs_moves(planner.own):
        return 0
    tree = planner.tree
    earlier = visit_score(tree, node_origin(tree, node)) - _score(planner, rules, tree.table)
    return earlier + own_move_score(planner.own, rules, tree.table, move)


@kernel
def _mark_of(planner: Planner, rules: Rules, table: Table, move: int) -> int:
    if source_of(move) == FOUNDATION:
        return _TOOK_A_CARD_BACK
    counts = planner.persistent or _deals_last(planner, rules, table)
    return _MADE_ONE_WAY_MOVE if counts and is_one_way(rules, table, move) else 0


@kernel
def _step_to(planner: Planner, rules: Rules, node: int) -> tuple[int, bool]:
    """Make a node's move and keep the position. Returns the visit, and whether a card showed."""
    tree, table = planner.tree, planner.tree.table
    move, score = return_to_origin(tree, rules, node), node_score(tree, node)
    mark = _mark_of(planner, rules, table, move)
    removed, of_moves = removed_count(table), _score_of_moves(planner, rules, node, move)
    shows = apply_step(rules, table, move) > 0
    if not rules.one_by_one and removed_count(table) != removed:
        score = _score(planner, rules, table) + of_moves
    visit = keep_visit(tree, rules, node, score)
    planner.marks[at(visit)] = mark | planner.marks[at(visit_origin(tree, visit))]
    return visit, shows


@kernel
def has_real_end(planner: Planner) -> bool:
    return best_value(planner.ends) > STOP + _TIER // 2


@kernel
def shows_a_card(planner: Planner, rank: int) -> bool:
    """Is there an end of this rank, and does it deal or turn a card up?"""
    return rank < len(planner.ends) and abs(end_value(planner.ends, rank)) < _TIER // 2


@kernel
def _may_stop(planner: Planner) -> bool:
    visits, best = visit_count(planner.tree), best_value(planner.ends)
    return has_seen_enough(planner.evaluator, visits, planner.budget, best) and has_real_end(
        planner
    )


@routine
def search(planner: Planner, rules: Rules, view: Table, stream: Words) -> None:
    """Fill `planner.ends` with the best ends within the budget."""
    tree = planner.tree
    clear_tree(tree)
    clear_ends(planner.ends)
    copy_table(view, tree.table, rules.columns)
    prepare_evaluator(planner.evaluator, rules, view)
    prepare_features(planner.own, rules, view)
    note_unseen(planner.unseen, rules, view)
    visit, shows, zero = keep_root(tree, rules, _score(planner, rules, view)), False, 0
    while True:
        if is_won(rules, tree.table):
            offer_end(planner.ends, WIN, visit, False, _NO_OUTLINE)
            return
        if visit == ROOT or not is_stranded(rules, tree.table):
            priority = _weigh(planner, rules, stream, visit, shows, zero)
            zero = priority if visit == ROOT else zero
        if not can_go_on(tree) or _may_stop(planner):
            return
        visit, shows = _step_to(planner, rules, dequeue(tree.queues))


@kernel
def write_end(planner: Planner, rank: int, line: Shorts) -> int:
    """The line to one of the ends found. With no real end and nothing left to try, it resigns."""
    length = write_line(planner.tree, end_visit(planner.ends, rank), line)
    if end_deals(planner.ends, rank):
        line[at(length)] = DEAL
    elif has_real_end(planner) or has_waiting(planner.tree.queues):
        return length
    else:
        line[at(length)] = RESIGN
    return length + 1


@implements(choose_line, Planner)
def _plan(planner: Planner, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    search(planner, rules, view, stream)
    return write_end(planner, 0, line)
