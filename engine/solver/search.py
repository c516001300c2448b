"""The expert's endgame search: best first, with every card known.

It skips idle splits and returns, so it finds wins quickly and proves no loss. Its `Guide` orders
the solver's other searches too.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import DEAL, FOUNDATION, move_at, source_of
from pauchok.engine.game.rules import Rules, can_deal, has_waste, is_stranded, is_won
from pauchok.engine.game.table import (
    MAX_CARDS,
    Table,
    copy_table,
    empty_count,
    removed_count,
    stock_size,
)
from pauchok.engine.kernels.jit import Bytes, entry, kernel, routine
from pauchok.engine.search.keys import Keys, is_new, key_after, position_key
from pauchok.engine.search.pruning import empties_after, is_idle_return, is_idle_split
from pauchok.engine.search.queues import MAX_QUEUES, dequeue, has_waiting
from pauchok.engine.search.scores import Scores, build_scores, move_gain, score_table
from pauchok.engine.search.stock_moves import apply_step, list_steps
from pauchok.engine.search.tree import (
    ROOT,
    Tree,
    add_node,
    can_go_on,
    clear_tree,
    keep_root,
    keep_visit,
    node_score,
    return_to_origin,
    visit_depth,
    visit_score,
)
from pauchok.engine.solver.foresight import (
    Foresight,
    build_foresight,
    foresee,
    foreseen_gain,
    rounds_left,
    study_stock,
)
from pauchok.engine.solver.proofs import NO_MOVE, is_deadlocked, safe_foundation_move

REVISION = 1  # raise it when this search would give the expert other lines
LONGEST_SOLUTION = 4_000
_MOVE_COST = 8
_COARSER_WITH_TWO_DECKS = 3  # bits: Spider's scores would run off the end of the queues' range
_EMPTY_CLASSES = 4
_QUEUES_PER_ROUND = _EMPTY_CLASSES + 1
_ROUNDS = MAX_QUEUES // _QUEUES_PER_ROUND  # in a game of more, distant rounds share their queues


class Outcome(IntEnum):
    WON = 0  # the last visit is the win
    EXHAUSTED = 1
    CUT_SHORT = 2


class Guide(NamedTuple):
    """What orders the search. It changes how soon an answer comes, never which."""

    scores: Scores
    foresight: Foresight
    move_cost: int


def new_guide(points: Mapping[str, int]) -> Guide:
    return Guide(build_scores(points), build_foresight(points), _MOVE_COST)


def own_copy(guide: Guide) -> Guide:
    """The same guide with working space of its own, for another thread."""
    foresight = guide.foresight._replace(prospects=guide.foresight.prospects.copy())
    return guide._replace(foresight=foresight)


@kernel
def guide_score(guide: Guide, rules: Rules, table: Table) -> int:
    return score_table(guide.scores, rules, table) + foresee(guide.foresight, rules, table)


@kernel
def coarseness(rules: Rules) -> int:
    """How many low bits to drop from a score, for it to fit the queues."""
    return _COARSER_WITH_TWO_DECKS * (rules.cards // MAX_CARDS)


@kernel
def _first_queue(deals: int) -> int:
    return (deals if deals < _ROUNDS else deals % _ROUNDS) * _QUEUES_PER_ROUND


@kernel
def queue_for(deals: int, empties: int) -> int:
    return _first_queue(deals) + min(empties, _EMPTY_CLASSES - 1)


@kernel
def makes_stock_moves(keys: Keys, rules: Rules) -> bool:
    """Does each deal wait until the card that it turns is played? A stuck player's cannot."""
    return keys.draw > 0 and not rules.deal_when_stuck


@kernel
def _list_moves(tree: Tree, rules: Rules) -> int:
    if makes_stock_moves(tree.keys, rules):
        return list_steps(rules, tree.table, tree.moves)
    return table_moves(rules, tree.table, tree.moves)


@kernel
def _is_idle(rules: Rules, table: Table, move: int) -> bool:
    if source_of(move) == FOUNDATION:
        return is_idle_return(rules, table, move)
    return is_idle_split(rules, table, move)


@kernel
def _branch(guide: Guide, tree: Tree, rules: Rules, visit: int) -> None:
    """Each round has its own queues, so that no round's plateau starves the others."""
    table, score = tree.table, visit_score(tree, visit)
    key, empties = position_key(tree.keys, rules, table, True), empty_count(table, rules.columns)
    deals = rounds_left(rules, table)
    priority = score - visit_score(tree, ROOT) - guide.move_cost * visit_depth(tree, visit)
    coarse = coarseness(rules)
    forced = safe_foundation_move(rules, table)
    if forced == NO_MOVE and can_deal(rules, table) and not makes_stock_moves(tree.keys, rules):
        add_node(tree, visit, DEAL, score, _first_queue(deals) + _EMPTY_CLASSES, priority >> coarse)
    tree.moves[0] = forced
    for index in range(_list_moves(tree, rules) if forced == NO_MOVE else 1):
        move = move_at(tree.moves, index)
        if _is_idle(rules, table, move):
            continue
        if is_new(tree.keys, key_after(tree.keys, table, key, move)):
            gain = move_gain(guide.scores, rules, table, empties, move)
            gain += foreseen_gain(guide.foresight, rules, table, deals, move) if deals else 0
            queue = queue_for(deals, empties_after(table, empties, move))
            add_node(tree, visit, move, score + gain, queue, priority + gain >> coarse)


@kernel
def _is_lost(rules: Rules, table: Table) -> bool:
    """Each of these tests says under which rules it holds."""
    if stock_size(table) > 0 and not has_waste(rules):
        return is_stranded(rules, table)
    return rules.one_by_one and is_deadlocked(rules, table)


@kernel
def _step_to(guide: Guide, tree: Tree, rules: Rules, node: int) -> int:
    """Make a node's move and keep the position, unless it is lost or not new."""
    table = tree.table
    move, score = return_to_origin(tree, rules, node), node_score(tree, node)
    removed = removed_count(table)
    apply_step(rules, table, move)
    if _is_lost(rules, table):
        return ROOT
    if move == DEAL or (not rules.one_by_one and removed_count(table) != removed):
        if not is_new(tree.keys, position_key(tree.keys, rules, table, True)):
            return ROOT
        score = guide_score(guide, rules, table)
    return keep_visit(tree, rules, node, score)


@routine
def search(
    guide: Guide, tree: Tree, rules: Rules, start: Table, budget: int, stop: Bytes
) -> tuple[Outcome, int]:
    """Returns the outcome and the positions looked at."""
    clear_tree(tree)
    copy_table(start, tree.table)
    study_stock(guide.foresight, rules, start)
    is_new(tree.keys, position_key(tree.keys, rules, start, True))
    visit, spent = keep_root(tree, rules, guide_score(guide, rules, start)), 1
    while not is_won(rules, tree.table):
        if visit_depth(tree, visit) == LONGEST_SOLUTION:
            return Outcome.CUT_SHORT, spent
        _branch(guide, tree, rules, visit)
        visit = ROOT
        while visit == ROOT:
            if spent >= budget or stop[0] or not can_go_on(tree):
                return Outcome.CUT_SHORT if has_waiting(tree.queues) else Outcome.EXHAUSTED, spent
            visit, spent = _step_to(guide, tree, rules, dequeue(tree.queues)), spent + 1
    return Outcome.WON, spent


@entry
def run_search(
    guide: Guide, tree: Tree, rules: Rules, start: Table, budget: int, stop: Bytes
) -> tuple[Outcome, int]:
    return search(guide, tree, rules, start, budget, stop)
