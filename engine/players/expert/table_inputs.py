"""The network's inputs that span the table: the unseen cards, and what columns do for others."""

from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.cards import (
    FACES,
    FLOOR,
    RANKS,
    SUIT_STEP,
    UNSEEN,
    make_card,
    rank_of,
    ranks_among,
    ranks_in_suit,
)
from pauchok.engine.game.rules import Rules, deals_left, foundation_count
from pauchok.engine.game.table import (
    Table,
    empty_count,
    foundation_top,
    removed_count,
    stock_size,
)
from pauchok.engine.game.view import count_unseen
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, at, kernel, routine
from pauchok.engine.kernels.vectors import (
    BLOCK,
    WIDTH,
    bit_count,
    copy_block,
    lowest_bit,
    packed_field,
)
from pauchok.engine.players.expert.column_inputs import (
    RANK_BITS,
    ColumnCache,
    describe_column,
    find_column,
    new_column_cache,
    run_of,
    summary_of,
)
from pauchok.engine.players.expert.inputs import (
    COLUMN_AWAITS,
    COLUMN_DIG,
    COLUMN_TOP,
    DECK,
    FOUNDATION_TOP,
    HIDDEN,
    HOUSE_RULES,
    LANDING_ODDS,
    MAX_INPUTS,
    RANK_IN_REACH,
    ROOM,
    RUN_PARENTS,
    RUN_TO_FOUNDATION,
    SUIT_IN_REACH,
    UNSEEN_RANK,
    put,
)

# Where the nearest card is that a run could move to, if not under 0, 1 or 2 other runs.
DEEP, SAME_COLUMN, NOT_IN_SIGHT = range(3, 6)

_FACES_AND_RANKS = FACES + SUIT_STEP
_FAR = NOT_IN_SIGHT * SUIT_STEP + SUIT_STEP - 1  # in no column
_UNSEEN_FACES, _UNSEEN_CARDS, _EXPOSED_RANKS, _EXPOSED_TWICE = range(4)


class Encoder(NamedTuple):
    rows: Shorts
    columns: ColumnCache
    unseen: Bytes  # by face, then by rank
    totals: Longs
    nearest: Bytes  # by face, then by rank: the depth and column of the shallowest run's tail


def new_encoder(rules: Rules) -> Encoder:
    rows, unseen = np.zeros(MAX_INPUTS, np.int16), np.zeros(_FACES_AND_RANKS, np.uint8)
    nearest = np.full(_FACES_AND_RANKS + BLOCK, _FAR, np.uint8)  # the last block wipes the others
    return Encoder(rows, new_column_cache(rules), unseen, np.zeros(4, np.int64), nearest)


@kernel
def _unseen(encoder: Encoder, face: int) -> int:
    return int(np.int64(encoder.unseen[at(face)]))


@kernel
def unseen_faces(encoder: Encoder) -> int:
    return int(encoder.totals[_UNSEEN_FACES])


@kernel
def exposed_ranks(encoder: Encoder) -> int:
    """A set, for the position whose inputs were last listed."""
    return int(encoder.totals[_EXPOSED_RANKS])


@kernel
def _any_suit(rank: int) -> int:
    return FACES + rank


@routine
def list_fixed_inputs(encoder: Encoder, rules: Rules, view: Table) -> int:
    """The inputs that stay the same until a card shows. Comes before all else."""
    count_unseen(rules, view, encoder.unseen)
    switches = int(rules.deal_on_empty), int(rules.kings_only), int(rules.mixed_runs)
    count = put(encoder.rows, 0, HOUSE_RULES, switches[0], switches[1], switches[2])
    count = put(encoder.rows, count, DECK, rules.suits // 2, rules.columns // 10)
    faces = cards = 0
    for rank in range(1, RANKS + 1):
        copies = 0
        for suit in range(4):
            copies += _unseen(encoder, make_card(rank, suit))
            faces |= (_unseen(encoder, make_card(rank, suit)) > 0) << make_card(rank, suit)
        encoder.unseen[at(_any_suit(rank))] = copies
        cards += copies
        count = put(encoder.rows, count, UNSEEN_RANK, rank - 1, copies)
    encoder.totals[_UNSEEN_FACES], encoder.totals[_UNSEEN_CARDS] = faces, cards
    return count


@kernel
def stage_of(encoder: Encoder, rules: Rules, view: Table) -> tuple[int, int]:
    """The deals to come, and the other cards not yet seen."""
    hidden = encoder.totals[_UNSEEN_CARDS] - stock_size(view)
    return min(deals_left(rules, view), WIDTH - 1), min(hidden, WIDTH - 1)


@kernel
def _note_tails(encoder: Encoder, rules: Rules) -> None:
    for start in range(0, _FACES_AND_RANKS, BLOCK):
        copy_block(encoder.nearest, start, encoder.nearest, _FACES_AND_RANKS)
    for column in range(rules.columns):
        for index in range(summary_of(encoder.columns, column)["runs"]):
            run = run_of(encoder.columns, column, index)
            place = min(run["depth"], DEEP) * SUIT_STEP + column
            for key in (at(run["tail"]), at(_any_suit(rank_of(run["tail"])))):
                encoder.nearest[key] = min(place, np.int64(encoder.nearest[key]))


@kernel
def _whereabouts(encoder: Encoder, key: int, column: int) -> int:
    place = int(np.int64(encoder.nearest[at(key)]))
    return SAME_COLUMN if place & (SUIT_STEP - 1) == column else place >> 4


@kernel
def _gap_to_foundation(rules: Rules, table: Table, card: int) -> int:
    gap = RANKS
    for foundation in range(foundation_count(rules)):
        distance = card - foundation_top(table, foundation) - 1
        gap = min(gap, distance if 0 <= distance < rank_of(card) else RANKS)
    return gap


@kernel
def _describe_parents(encoder: Encoder, rules: Rules, table: Table, column: int, count: int) -> int:
    for index in range(summary_of(encoder.columns, column)["runs"]):
        run = run_of(encoder.columns, column, index)
        head, tail, depth, support = run["head"], run["tail"], run["depth"], run["support"]
        parent = _any_suit(rank_of(head) + 1)
        nearest, own = (
            _whereabouts(encoder, parent, column),
            _whereabouts(encoder, head + 1, column),
        )
        to_come = _unseen(encoder, parent)
        count = put(encoder.rows, count, RUN_PARENTS, support, depth, nearest, own, to_come)
        if rules.one_by_one:
            gap, waits = _gap_to_foundation(rules, table, tail), _unseen(encoder, tail - 1)
            count = put(encoder.rows, count, RUN_TO_FOUNDATION, gap, depth, support, waits)
    return count


@kernel
def _describe_dig(
    encoder: Encoder, summary: Any, exposed: int, in_reach: int, empties: int, count: int
) -> int:
    """What a column lacks to be dug out, given the ranks that the other columns offer."""
    hidden, lacking = summary["hidden"], summary["homes"] & ~exposed
    homes, stones = bit_count(lacking), bit_count(summary["stepping_stones"] & ~exposed)
    count = put(encoder.rows, count, COLUMN_DIG, hidden, summary["breaks"], homes, stones, empties)
    to_come = _unseen(encoder, _any_suit(lowest_bit(lacking | 1 << UNSEEN)))
    far = bit_count(lacking & ~in_reach)
    return put(encoder.rows, count, COLUMN_AWAITS, hidden, homes, far, to_come, stones)


@kernel
def _describe_digs(encoder: Encoder, rules: Rules, empties: int, count: int) -> int:
    """Follows `_describe_tops`, which finds the exposed ranks."""
    exposed, exposed_twice = exposed_ranks(encoder), encoder.totals[_EXPOSED_TWICE]
    in_reach = in_reach_twice = 0
    for column in range(rules.columns):
        ranks = ranks_among(summary_of(encoder.columns, column)["in_reach"])
        in_reach, in_reach_twice = in_reach | ranks, in_reach_twice | in_reach & ranks
    for column in range(rules.columns):
        summary = summary_of(encoder.columns, column)
        other_tops = exposed_twice | exposed & ~(1 << rank_of(summary["top"]))
        others_in_reach = in_reach_twice | in_reach & ~ranks_among(summary["in_reach"])
        count = _describe_dig(encoder, summary, other_tops, others_in_reach, empties, count)
    return count


@kernel
def _describe_tops(encoder: Encoder, rules: Rules, table: Table, empties: int, count: int) -> int:
    """The exposed cards, and the odds that a card yet to show can land on one."""
    ranks = twice = landings = 0
    for column in range(rules.columns):
        top = summary_of(encoder.columns, column)["top"]
        if top != FLOOR and top != UNSEEN:
            children, own = _unseen(encoder, _any_suit(rank_of(top) - 1)), _unseen(encoder, top - 1)
            doubled = ranks >> rank_of(top) & 1
            count = put(encoder.rows, count, COLUMN_TOP, children, own, doubled, stock_size(table))
            landings += 0 if doubled else children
            ranks |= 1 << rank_of(top)
            twice |= doubled << rank_of(top)
    encoder.totals[_EXPOSED_RANKS], encoder.totals[_EXPOSED_TWICE] = ranks, twice
    odds = 15 * landings // max(encoder.totals[_UNSEEN_CARDS], 1)
    return put(encoder.rows, count, LANDING_ODDS, odds, empties)


@kernel
def _describe_reach(encoder: Encoder, rules: Rules, table: Table, count: int) -> int:
    """How much of each suit is in sight and in reach, and which ranks seek or offer a place."""
    in_sight = in_reach = seekers = offers = 0
    for column in range(rules.columns):
        summary = summary_of(encoder.columns, column)
        in_sight, in_reach = in_sight | summary["in_sight"], in_reach | summary["in_reach"]
        seekers, offers = seekers + summary["seekers"], offers + summary["offers"]
    for suit in range(4):
        if ranks_in_suit(in_sight, suit):
            ranks = (
                bit_count(ranks_in_suit(in_sight, suit)),
                bit_count(ranks_in_suit(in_reach, suit)),
            )
            count = put(encoder.rows, count, SUIT_IN_REACH, ranks[0], ranks[1], stock_size(table))
    for rank in range(1, RANKS + 1):
        seeking = packed_field(seekers, rank, RANK_BITS)
        offering = packed_field(offers, rank, RANK_BITS)
        # Each row is written, then kept by counting it: a branch here would be unpredictable.
        put(encoder.rows, count, RANK_IN_REACH, rank - 1, seeking, offering)
        count += seeking + offering > 0
    return count


@kernel
def _describe_progress(
    encoder: Encoder, rules: Rules, table: Table, empties: int, count: int
) -> int:
    deals, hidden = deals_left(rules, table), 0
    for column in range(rules.columns):
        hidden += summary_of(encoder.columns, column)["hidden"]
    for foundation in range(foundation_count(rules) if rules.one_by_one else 0):
        top = foundation_top(table, foundation)
        waits = _unseen(encoder, top + 1)
        count = put(encoder.rows, count, FOUNDATION_TOP, rank_of(top), deals, waits)
    count = put(encoder.rows, count, HIDDEN, deals, hidden * 52 // rules.cards)
    return put(encoder.rows, count, ROOM, deals, empties, removed_count(table) // RANKS)


@routine
def list_table_inputs(encoder: Encoder, rules: Rules, table: Table, count: int) -> int:
    """List them from `count` on, and return the new count. Each column must be in its slot."""
    _note_tails(encoder, rules)
    for column in range(rules.columns):
        count = _describe_parents(encoder, rules, table, column, count)
    empties = empty_count(table, rules.columns)
    count = _describe_tops(encoder, rules, table, empties, count)
    count = _describe_digs(encoder, rules, empties, count)
    count = _describe_reach(encoder, rules, table, count)
    return _describe_progress(encoder, rules, table, empties, count)


@kernel
def list_all_inputs(encoder: Encoder, rules: Rules, view: Table) -> int:
    count = list_fixed_inputs(encoder, rules, view)
    faces = unseen_faces(encoder)
    for column in range(rules.columns):
        find_column(encoder.columns, view, column, faces)
        count = describe_column(encoder.columns, rules, view, column, faces, encoder.rows, count)
    return list_table_inputs(encoder, rules, view, count)
