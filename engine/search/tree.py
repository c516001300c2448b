"""The tree of a best-first search.

A node is only a move from a visited position, which makes it cheap to queue. The move is made
when the node's turn comes, and the position is then kept, packed, as a visit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.moves import MAX_MOVES, new_moves
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import PACKING_SLACK, Table, new_table, pack, packed_size, unpack
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, at, entry, kernel
from pauchok.engine.search.keys import Keys, forget_all, new_keys
from pauchok.engine.search.queues import Queues, clear_queues, enqueue, has_waiting, new_queues
from pauchok.engine.search.stock_moves import deals_in, write_step

ROOT = 0
NODES_PER_VISIT = 4
_SPARE_NODES = 3584  # so that a small budget is not cut short by a few wide positions

_STEP = np.dtype([("origin", "i4"), ("score", "i4"), ("move", "i2"), ("depth", "i2")])
_NODES, _VISITS = range(2)


class Tree(NamedTuple):
    nodes: NDArray[Any]
    visits: NDArray[Any]
    positions: Bytes
    counts: Longs
    keys: Keys
    queues: Queues
    table: Table
    moves: Shorts


def new_tree(rules: Rules, visits: int, stock_moves: bool = False) -> Tree:
    """Room for this many visits. Memory that a search does not reach is never touched."""
    nodes = NODES_PER_VISIT * visits + _SPARE_NODES + MAX_MOVES
    return Tree(
        np.empty(nodes, _STEP),
        np.empty(visits + 1, _STEP),
        np.empty((visits + 1) * packed_size(rules.cards) + PACKING_SLACK, np.uint8),
        np.zeros(2, np.int64),
        new_keys(nodes + visits + 1, rules if stock_moves else None),
        new_queues(nodes),
        new_table(),
        new_moves(),
    )


@kernel
def clear_tree(tree: Tree) -> None:
    tree.counts[_NODES] = tree.counts[_VISITS] = 0
    forget_all(tree.keys)
    clear_queues(tree.queues)


@kernel
def _write(steps: NDArray[Any], index: int, origin: int, move: int, score: int, depth: int) -> None:
    step = steps[at(index)]
    step["origin"], step["move"], step["score"], step["depth"] = origin, move, score, depth


@kernel
def visit_count(tree: Tree) -> int:
    return int(tree.counts[_VISITS])


@kernel
def can_go_on(tree: Tree) -> bool:
    """Is a node waiting, with room to visit it?"""
    room_to_branch = tree.counts[_NODES] + MAX_MOVES < len(tree.nodes)
    return room_to_branch and visit_count(tree) < len(tree.visits) and has_waiting(tree.queues)


@kernel
def _keep(tree: Tree, rules: Rules, origin: int, move: int, score: int, depth: int) -> int:
    visit = visit_count(tree)
    tree.counts[_VISITS] += 1
    _write(tree.visits, visit, origin, move, score, depth)
    pack(tree.table, tree.positions, visit * packed_size(rules.cards), rules.columns)
    return visit


@kernel
def keep_root(tree: Tree, rules: Rules, score: int) -> int:
    return _keep(tree, rules, ROOT, 0, score, 0)


@kernel
def keep_visit(tree: Tree, rules: Rules, node: int, score: int) -> int:
    """Keep `tree.table` as the position that `node` led to."""
    step = tree.nodes[at(node)]
    return _keep(tree, rules, step["origin"], step["move"], score, step["depth"])


@kernel
def recall(tree: Tree, rules: Rules, visit: int, table: Table) -> None:
    unpack(tree.positions, visit * packed_size(rules.cards), table, rules.columns)


@kernel
def node_origin(tree: Tree, node: int) -> int:
    return int(np.int64(tree.nodes[at(node)]["origin"]))


@kernel
def return_to_origin(tree: Tree, rules: Rules, node: int) -> int:
    """Put the position before the node's move on `tree.table`, and return that move."""
    recall(tree, rules, node_origin(tree, node), tree.table)
    return int(np.int64(tree.nodes[at(node)]["move"]))


@kernel
def node_score(tree: Tree, node: int) -> int:
    return int(np.int64(tree.nodes[at(node)]["score"]))


@kernel
def visit_score(tree: Tree, visit: int) -> int:
    return int(np.int64(tree.visits[at(visit)]["score"]))


@kernel
def visit_depth(tree: Tree, visit: int) -> int:
    return int(np.int64(tree.visits[at(visit)]["depth"]))


@kernel
def visit_origin(tree: Tree, visit: int) -> int:
    return int(np.int64(tree.visits[at(visit)]["origin"]))


@kernel
def visit_move(tree: Tree, visit: int) -> int:
    return int(np.int64(tree.visits[at(visit)]["move"]))


@kernel
def add_node(tree: Tree, visit: int, move: int, score: int, queue: int, priority: int) -> None:
    node = tree.counts[_NODES]
    tree.counts[_NODES] += 1
    _write(tree.nodes, node, visit, move, score, visit_depth(tree, visit) + 1)
    enqueue(tree.queues, queue, priority, node)


@kernel
def _plain_moves_in(tree: Tree, visit: int) -> int:
    return 1 + deals_in(visit_move(tree, visit))


@kernel
def write_line(tree: Tree, visit: int, line: Shorts) -> int:
    """Write the plain moves from the root to a visit, and return how many there are.

    A line whose deals would fill `line` is cut short.
    """
    length, earlier = 0, visit
    while earlier != ROOT:
        length += _plain_moves_in(tree, earlier)
        earlier = visit_origin(tree, earlier)
    while length >= len(line) and length > visit_depth(tree, visit):
        length -= _plain_moves_in(tree, visit)
        visit = visit_origin(tree, visit)
    start = length
    while visit != ROOT:
        start -= _plain_moves_in(tree, visit)
        write_step(line, start, visit_move(tree, visit))
        visit = visit_origin(tree, visit)
    return length


@entry
def write_last_line(tree: Tree, line: Shorts) -> int:
    """A search stops at a win, so the win is its last visit."""
    return write_line(tree, visit_count(tree) - 1, line)
