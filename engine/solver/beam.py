"""A beam search for a win, one round of the stock at a time. It can be paused, and proves nothing.

Each layer is a move deeper than the last, and keeps only its best `width` positions. When a round
has stopped improving, the best positions of all its layers are dealt on, and begin the next.

Positions with the same cards out of sequence form a cluster: they mostly differ by moves that can
be taken back. A position loses points for those of its cluster that the round has kept already.
Without that, thousands of arrangements of one idea would fill the beam.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FACES, FLOOR, face_of
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    MAX_MOVES,
    head_card,
    move_at,
    new_moves,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import Rules, apply_move, builds_on, can_deal, deals_left, is_won
from pauchok.engine.game.table import (
    PACKING_SLACK,
    Table,
    card_at,
    copy_table,
    empty_count,
    height,
    new_table,
    pack,
    packed_size,
    removed_count,
    stock_size,
    unpack,
)
from pauchok.engine.kernels.jit import Bytes, Ints, Shorts, at, entry, kernel, routine
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.search.keys import Keys, forget_all, is_new, key_after, new_keys, position_key
from pauchok.engine.search.pruning import empties_after, is_idle_split
from pauchok.engine.search.queues import (
    Queues,
    clear_queues,
    dequeue,
    enqueue,
    has_waiting,
    new_queues,
)
from pauchok.engine.search.scores import move_gain
from pauchok.engine.solver.dead_ends import DeadEnds, new_dead_ends
from pauchok.engine.solver.foresight import foreseen_gain, study_stock
from pauchok.engine.solver.proofs import NO_MOVE, safe_foundation_move
from pauchok.engine.solver.search import LONGEST_SOLUTION, Guide, guide_score
from pauchok.engine.solver.trail import (
    START,
    Status,
    Trail,
    depth_of,
    new_trail,
    survives,
    trace,
    write_step,
)

_CANDIDATES_PER_WIDTH = 48
_STEPS_PER_WIDTH = 1000
_MOST_STEPS = 8_000_000
_EMPTY_CLASSES = 3
_CLUSTER_BITS = 24
_HEADROOM = 16_000  # a layer's best score is queued this far above the middle of the queues' range
_LOWEST_SCORE = -(2**31)

_CANDIDATE = np.dtype(
    [
        ("key", "u8"),
        ("origin", "i4"),
        ("score", "i4"),
        ("cluster", "i4"),
        ("move", "i2"),
        ("queue", "i1"),
        ("doublings", "i1"),  # of its cluster, when the candidate was queued
    ],
    align=True,
)
_STEP_FACTS = np.dtype([("score", "i4"), ("cluster", "i4"), ("can_deal", "?")])
_STATE = np.dtype(
    [
        ("spent", "i8"),
        ("steps", "i8"),
        ("candidates", "i8"),
        ("round_start", "i8"),  # steps, as are the next two
        ("layer_start", "i8"),
        ("layer_end", "i8"),
        ("layer_best", "i8"),  # scores, as is the next
        ("round_best", "i8"),
        ("idle_layers", "i8"),
    ],
    align=True,
)


class BeamOptions(NamedTuple):
    width: int
    move_cost: int
    cluster_penalty: int  # the points lost each time that a cluster doubles
    patience: int  # how many layers a round goes on without a better score
    prunes_after_moves: bool  # dead ends are otherwise sought only after deals
    splits: bool = False  # whether to try the moves that split a run for no visible gain
    longest: int = LONGEST_SOLUTION


class Beam(NamedTuple):
    state: NDArray[Any]
    trail: Trail
    facts: NDArray[Any]  # by step
    positions: Bytes  # of the latest steps, in a ring
    candidates: NDArray[Any]
    cluster_sizes: Ints  # clusters that share a slot only look larger than they are
    keys: Keys
    queues: Queues
    ends: DeadEnds
    start: Table
    table: Table
    moves: Shorts
    line: Shorts


def new_beam(rules: Rules, start: Table, width: int) -> Beam:
    """Memory that the search does not reach is never touched."""
    steps = min(_STEPS_PER_WIDTH * width, _MOST_STEPS)
    candidates = _CANDIDATES_PER_WIDTH * width + MAX_MOVES
    return Beam(
        np.zeros(1, _STATE),
        new_trail(steps),
        np.empty(steps, _STEP_FACTS),
        np.empty(3 * width * (packed_size(rules.cards) + PACKING_SLACK), np.uint8),
        np.empty(candidates, _CANDIDATE),
        np.zeros(1 << (16 * width).bit_length(), np.int32),
        new_keys(2 * steps),
        new_queues(candidates),
        new_dead_ends(),
        start,
        new_table(),
        new_moves(),
        new_moves(LONGEST_SOLUTION),
    )


@kernel
def _cluster_word(rules: Rules, column: int, lower: int, card: int) -> int:
    """A cluster is a sum of random words, one for each card that is out of sequence."""
    if lower == FLOOR or builds_on(rules, lower, card):
        return 0
    word = scramble(np.uint64(column * FACES + face_of(card)))
    return int(np.int64(word >> np.uint64(64 - _CLUSTER_BITS)))


@routine
def _cluster_of(rules: Rules, table: Table) -> int:
    cluster = removed_count(table)
    for column in range(rules.columns):
        for level in range(2, height(table, column) + 1):
            lower, card = card_at(table, column, level - 1), card_at(table, column, level)
            cluster += _cluster_word(rules, column, lower, card)
    return cluster


@kernel
def _cluster_change(rules: Rules, table: Table, move: int) -> int:
    lower, head = uncovered_card(table, move), head_card(table, move)
    return (target_of(move) == FOUNDATION) - _cluster_word(rules, source_of(move), lower, head)


@kernel
def _packed_start(rules: Rules, options: BeamOptions, step: int) -> int:
    """The ring holds a layer and the next, of which a round's first is twice as wide."""
    return step % (3 * options.width) * (packed_size(rules.cards) + PACKING_SLACK)


@kernel
def _cluster_slot(beam: Beam, candidate: Any) -> np.uint64:
    return at(
        candidate["cluster"] * _EMPTY_CLASSES + candidate["queue"] & len(beam.cluster_sizes) - 1
    )


@kernel
def _doublings(beam: Beam, candidate: Any) -> int:
    """How many times the candidate's cluster has doubled."""
    kept, doublings = beam.cluster_sizes[_cluster_slot(beam, candidate)], 0
    while kept:
        kept >>= 1
        doublings += 1
    return doublings


@kernel
def _queue_up(beam: Beam, options: BeamOptions, index: int) -> None:
    candidate = beam.candidates[at(index)]
    candidate["doublings"] = _doublings(beam, candidate)
    priority = candidate["score"] - beam.state[0]["layer_best"] + _HEADROOM
    enqueue(
        beam.queues,
        candidate["queue"],
        priority - options.cluster_penalty * candidate["doublings"],
        index,
    )


@kernel
def _add_candidate(beam: Beam, step: int, move: int) -> int:
    """It starts with the score and cluster of the position that it comes from."""
    index = beam.state[0]["candidates"]
    beam.state[0]["candidates"] += 1
    candidate, facts = beam.candidates[at(index)], beam.facts[at(step)]
    candidate["origin"] = step
    candidate["move"] = move
    candidate["score"] = facts["score"]
    candidate["cluster"] = facts["cluster"]
    candidate["queue"] = 0
    return int(index)


@kernel
def _branch(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions, step: int) -> None:
    """While stock remains, each count of empty columns has a queue: a deal may need them filled."""
    table = beam.table
    unpack(beam.positions, _packed_start(rules, options, step), table, rules.columns)
    key, empties = position_key(beam.keys, rules, table, True), empty_count(table, rules.columns)
    deals, forced = deals_left(rules, table), safe_foundation_move(rules, table)
    beam.moves[0] = forced
    for place in range(table_moves(rules, table, beam.moves) if forced == NO_MOVE else 1):
        move = move_at(beam.moves, place)
        if not options.splits and is_idle_split(rules, table, move):
            continue
        index = _add_candidate(beam, step, move)
        candidate = beam.candidates[at(index)]
        candidate["key"] = key_after(beam.keys, table, key, move)
        candidate["cluster"] += _cluster_change(rules, table, move)
        candidate["score"] += (
            move_gain(guide.scores, rules, table, empties, move) - options.move_cost
        )
        if deals:
            candidate["score"] += foreseen_gain(guide.foresight, rules, table, deals, move)
            candidate["queue"] = min(empties_after(table, empties, move), _EMPTY_CLASSES - 1)
        _queue_up(beam, options, index)


@kernel
def _replay(beam: Beam, rules: Rules, step: int) -> None:
    """Put any step's position on `beam.table`."""
    copy_table(beam.start, beam.table)
    for index in range(trace(beam.trail, step, beam.line)):
        apply_move(rules, beam.table, move_at(beam.line, index))


@kernel
def _keep(beam: Beam, rules: Rules, options: BeamOptions, score: int, cluster: int) -> None:
    step = beam.state[0]["steps"]
    beam.state[0]["steps"] += 1
    facts = beam.facts[at(step)]
    facts["score"] = score
    facts["cluster"] = cluster
    facts["can_deal"] = can_deal(rules, beam.table)
    pack(beam.table, beam.positions, _packed_start(rules, options, step), rules.columns)


@routine
def _keep_if_new(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions) -> bool:
    """For a position that differs from the last by more than one group's move."""
    if not is_new(beam.keys, position_key(beam.keys, rules, beam.table, True)):
        return False
    depth = depth_of(beam.trail, beam.state[0]["steps"])
    score = guide_score(guide, rules, beam.table) - options.move_cost * depth
    _keep(beam, rules, options, score, _cluster_of(rules, beam.table))
    return True


@kernel
def _visit(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions, candidate: Any) -> bool:
    """Make a candidate's move, and keep the position unless it is lost or not new."""
    origin, move = int(np.int64(candidate["origin"])), int(np.int64(candidate["move"]))
    if move == DEAL:
        _replay(beam, rules, origin)
    elif is_new(beam.keys, candidate["key"]):
        unpack(beam.positions, _packed_start(rules, options, origin), beam.table, rules.columns)
    else:
        return False
    beam.state[0]["spent"] += 1
    removed = removed_count(beam.table)
    if not survives(beam.ends, rules, beam.table, move, options.prunes_after_moves):
        return False
    write_step(beam.trail, beam.state[0]["steps"], origin, move)
    if move == DEAL or (not rules.one_by_one and removed_count(beam.table) != removed):
        return _keep_if_new(guide, beam, rules, options)
    _keep(beam, rules, options, candidate["score"], candidate["cluster"])
    return True


@kernel
def _take_next(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions) -> bool:
    """Visit the best candidate, unless its cluster has grown since. Says whether it wins."""
    index = dequeue(beam.queues)
    candidate = beam.candidates[at(index)]
    if _doublings(beam, candidate) > candidate["doublings"]:
        _queue_up(beam, options, index)
    elif _visit(guide, beam, rules, options, candidate):
        beam.cluster_sizes[_cluster_slot(beam, candidate)] += 1
        return is_won(rules, beam.table)
    return False


@routine
def _open_layer(beam: Beam, first: int, width: int) -> None:
    """Make ready for the candidates that come from the steps since `first`."""
    state = beam.state[0]
    state["layer_best"] = _LOWEST_SCORE
    for step in range(first, state["steps"]):
        state["layer_best"] = max(state["layer_best"], beam.facts[at(step)]["score"])
    state["layer_start"] = state["steps"]
    state["layer_end"] = state["steps"] + width
    state["candidates"] = 0
    clear_queues(beam.queues)


@kernel
def _clear_cluster_sizes(beam: Beam) -> None:
    for index in range(len(beam.cluster_sizes)):
        beam.cluster_sizes[index] = 0


@kernel
def _may_branch(beam: Beam, options: BeamOptions, step: int) -> bool:
    has_room = beam.state[0]["candidates"] + MAX_MOVES <= len(beam.candidates)
    return has_room and depth_of(beam.trail, step) < options.longest


@kernel
def _patience(beam: Beam, options: BeamOptions) -> int:
    """The last round has no deal to fall back on, so it waits longer."""
    return options.patience * (1 if stock_size(beam.table) else 2)


@kernel
def _next_layer(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions) -> bool:
    """Queue the moves from the last layer, unless the round is over."""
    state = beam.state[0]
    first = state["layer_start"]
    if first == state["round_start"]:
        _clear_cluster_sizes(beam)
    _open_layer(beam, first, options.width)
    improved = state["layer_best"] > state["round_best"]
    state["idle_layers"] = 0 if improved else state["idle_layers"] + 1
    state["round_best"] = max(state["round_best"], state["layer_best"])
    if first == state["steps"] or state["idle_layers"] > _patience(beam, options):
        return False
    for step in range(first, state["steps"]):
        if _may_branch(beam, options, step):
            _branch(guide, beam, rules, options, step)
    return True


@kernel
def _next_round(beam: Beam, options: BeamOptions) -> bool:
    """Queue a deal from each position of this round, and say whether there is any."""
    state = beam.state[0]
    first = state["round_start"]
    forget_all(beam.keys)
    _clear_cluster_sizes(beam)
    _open_layer(beam, first, 2 * options.width)
    state["round_start"] = state["steps"]
    state["round_best"] = _LOWEST_SCORE
    for step in range(first, state["steps"]):
        if beam.facts[at(step)]["can_deal"] and _may_branch(beam, options, step):
            _queue_up(beam, options, _add_candidate(beam, step, DEAL))
    return has_waiting(beam.queues)


@kernel
def _begin(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions) -> None:
    study_stock(guide.foresight, rules, beam.start)
    forget_all(beam.keys)
    copy_table(beam.start, beam.table)
    beam.state[0]["spent"] = 1
    beam.state[0]["round_best"] = _LOWEST_SCORE
    _keep_if_new(guide, beam, rules, options)


@entry
def search_on(guide: Guide, beam: Beam, rules: Rules, options: BeamOptions, until: int) -> Status:
    """Go on until this many positions are spent in all."""
    state = beam.state[0]
    if state["steps"] == START:
        _begin(guide, beam, rules, options)
    while state["spent"] < until:
        if state["spent"] == len(beam.trail):
            return Status.FULL
        if state["steps"] < state["layer_end"] and has_waiting(beam.queues):
            if _take_next(guide, beam, rules, options):
                return Status.WON
        elif not (_next_layer(guide, beam, rules, options) or _next_round(beam, options)):
            return Status.ENDED
    return Status.PAUSED
