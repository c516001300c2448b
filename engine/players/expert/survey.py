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
from pauchok.engine.kernels.vectors import BLOCK, WIDTH, bit_count, copy_block, lowest_bit
from pauchok.engine.players.expert.columns import (
    RANK_BITS,
    Columns,
    describe_column,
    digest_of,
    find_column,
    new_columns,
    run_of,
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
from pauchok.engine.solver.digs import packed_field

# Where the nearest card is that a run could move to, if not under 0, 1 or 2 other runs.
DEEP, SAME_COLUMN, NOT_IN_SIGHT = range(3, 6)

_FACES_AND_RANKS = FACES + SUIT_STEP
_FAR = NOT_IN_SIGHT * SUIT_STEP + SUIT_STEP - 1  # in no column
_UNSEEN_FACES, _UNSEEN_CARDS, _EXPOSED_RANKS = range(3)


class Survey(NamedTuple):
    rows: Shorts
    columns: Columns
    unseen: Bytes  # by face, then by rank
    totals: Longs
    nearest: Bytes  # by face, then by rank: the depth and column of the shallowest run's tail


def new_survey(rules: Rules) -> Survey:
    rows, unseen = np.zeros(MAX_INPUTS, np.int16), np.zeros(_FACES_AND_RANKS, np.uint8)
    nearest = np.full(_FACES_AND_RANKS + BLOCK, _FAR, np.uint8)  # the last block wipes the others
    return Survey(rows, new_columns(rules), unseen, np.zeros(3, np.int64), nearest)


@kernel
def _unseen(survey: Survey, face: int) -> int:
    return int(np.int64(survey.unseen[at(face)]))


@kernel
def unseen_faces(survey: Survey) -> int:
    return int(survey.totals[_UNSEEN_FACES])


@kernel
def exposed_ranks(survey: Survey) -> int:
    """A set, for the position whose inputs were last listed."""
    return int(survey.totals[_EXPOSED_RANKS])


@kernel
def _any_suit(rank: int) -> int:
    return FACES + rank


@routine
def list_fixed_inputs(survey: Survey, rules: Rules, view: Table) -> int:
    """The inputs that stay the same until a card shows. Comes before all else."""
    count_unseen(rules, view, survey.unseen)
    switches = int(rules.deal_on_empty), int(rules.kings_only), int(rules.mixed_runs)
    count = put(survey.rows, 0, HOUSE_RULES, switches[0], switches[1], switches[2])
    count = put(survey.rows, count, DECK, rules.suits // 2, rules.columns // 10)
    faces = cards = 0
    for rank in range(1, RANKS + 1):
        copies = 0
        for suit in range(4):
            copies += _unseen(survey, make_card(rank, suit))
            faces |= (_unseen(survey, make_card(rank, suit)) > 0) << make_card(rank, suit)
        survey.unseen[at(_any_suit(rank))] = copies
        cards += copies
        count = put(survey.rows, count, UNSEEN_RANK, rank - 1, copies)
    survey.totals[_UNSEEN_FACES], survey.totals[_UNSEEN_CARDS] = faces, cards
    return count


@kernel
def stage_of(survey: Survey, rules: Rules, view: Table) -> tuple[int, int]:
    """The deals to come, and the other cards not yet seen."""
    hidden = survey.totals[_UNSEEN_CARDS] - stock_size(view)
    return min(deals_left(rules, view), WIDTH - 1), min(hidden, WIDTH - 1)


@kernel
def _note_tails(survey: Survey, rules: Rules) -> None:
    for start in range(0, _FACES_AND_RANKS, BLOCK):
        copy_block(survey.nearest, start, survey.nearest, _FACES_AND_RANKS)
    for column in range(rules.columns):
        for index in range(digest_of(survey.columns, column)["runs"]):
            run = run_of(survey.columns, column, index)
            place = min(run["depth"], DEEP) * SUIT_STEP + column
            for key in (at(run["tail"]), at(_any_suit(rank_of(run["tail"])))):
                survey.nearest[key] = min(place, np.int64(survey.nearest[key]))


@kernel
def _whereabouts(survey: Survey, key: int, column: int) -> int:
    place = int(np.int64(survey.nearest[at(key)]))
    return SAME_COLUMN if place & (SUIT_STEP - 1) == column else place >> 4


@kernel
def _gap_to_foundation(rules: Rules, table: Table, card: int) -> int:
    gap = RANKS
    for foundation in range(foundation_count(rules)):
        distance = card - foundation_top(table, foundation) - 1
        gap = min(gap, distance if 0 <= distance < rank_of(card) else RANKS)
    return gap


@kernel
def _describe_parents(survey: Survey, rules: Rules, table: Table, column: int, count: int) -> int:
    for index in range(digest_of(survey.columns, column)["runs"]):
        run = run_of(survey.columns, column, index)
        head, tail, depth, seat = run["head"], run["tail"], run["depth"], run["seat"]
        parent = _any_suit(rank_of(head) + 1)
        nearest, own = _whereabouts(survey, parent, column), _whereabouts(survey, head + 1, column)
        to_come = _unseen(survey, parent)
        count = put(survey.rows, count, RUN_PARENTS, seat, depth, nearest, own, to_come)
        if rules.one_by_one:
            gap, waits = _gap_to_foundation(rules, table, tail), _unseen(survey, tail - 1)
            count = put(survey.rows, count, RUN_TO_FOUNDATION, gap, depth, seat, waits)
    return count


@kernel
def _describe_dig(
    survey: Survey, digest: Any, exposed: int, in_reach: int, empties: int, count: int
) -> int:
    """What a column lacks to be dug out, given the ranks that the other columns offer."""
    hidden, lacking = digest["hidden"], digest["homes"] & ~exposed
    homes, stones = bit_count(lacking), bit_count(digest["stepping_stones"] & ~exposed)
    count = put(survey.rows, count, COLUMN_DIG, hidden, digest["breaks"], homes, stones, empties)
    to_come = _unseen(survey, _any_suit(lowest_bit(lacking | 1 << UNSEEN)))
    far = bit_count(lacking & ~in_reach)
    return put(survey.rows, count, COLUMN_AWAITS, hidden, homes, far, to_come, stones)


@kernel
def _describe_digs(survey: Survey, rules: Rules, empties: int, count: int) -> int:
    exposed = exposed_twice = in_reach = in_reach_twice = 0
    for column in range(rules.columns):
        digest = digest_of(survey.columns, column)
        top, ranks = 1 << rank_of(digest["top"]), ranks_among(digest["in_reach"])
        exposed, exposed_twice = exposed | top, exposed_twice | exposed & top
        in_reach, in_reach_twice = in_reach | ranks, in_reach_twice | in_reach & ranks
    for column in range(rules.columns):
        digest = digest_of(survey.columns, column)
        other_tops = exposed_twice | exposed & ~(1 << rank_of(digest["top"]))
        others_in_reach = in_reach_twice | in_reach & ~ranks_among(digest["in_reach"])
        count = _describe_dig(survey, digest, other_tops, others_in_reach, empties, count)
    return count


@kernel
def _describe_tops(survey: Survey, rules: Rules, table: Table, empties: int, count: int) -> int:
    """The exposed cards, and the odds that a card yet to show can land on one."""
    ranks = landings = 0
    for column in range(rules.columns):
        top = digest_of(survey.columns, column)["top"]
        if top != FLOOR and top != UNSEEN:
            children, own = _unseen(survey, _any_suit(rank_of(top) - 1)), _unseen(survey, top - 1)
            doubled = ranks >> rank_of(top) & 1
            count = put(survey.rows, count, COLUMN_TOP, children, own, doubled, stock_size(table))
            landings += 0 if doubled else children
            ranks |= 1 << rank_of(top)
    survey.totals[_EXPOSED_RANKS] = ranks
    odds = 15 * landings // max(survey.totals[_UNSEEN_CARDS], 1)
    return put(survey.rows, count, LANDING_ODDS, odds, empties)


@kernel
def _describe_reach(survey: Survey, rules: Rules, table: Table, count: int) -> int:
    """How much of each suit is in sight and in reach, and which ranks seek or offer a place."""
    in_sight = in_reach = seekers = offers = 0
    for column in range(rules.columns):
        digest = digest_of(survey.columns, column)
        in_sight, in_reach = in_sight | digest["in_sight"], in_reach | digest["in_reach"]
        seekers, offers = seekers + digest["seekers"], offers + digest["offers"]
    for suit in range(4):
        if ranks_in_suit(in_sight, suit):
            ranks = (
                bit_count(ranks_in_suit(in_sight, suit)),
                bit_count(ranks_in_suit(in_reach, suit)),
            )
            count = put(survey.rows, count, SUIT_IN_REACH, ranks[0], ranks[1], stock_size(table))
    for rank in range(1, RANKS + 1):
        seeking = packed_field(seekers, rank, RANK_BITS)
        offering = packed_field(offers, rank, RANK_BITS)
        # Each row is written, then kept by counting it: a branch here would be unpredictable.
        put(survey.rows, count, RANK_IN_REACH, rank - 1, seeking, offering)
        count += seeking + offering > 0
    return count


@kernel
def _describe_progress(survey: Survey, rules: Rules, table: Table, empties: int, count: int) -> int:
    deals, hidden = deals_left(rules, table), 0
    for column in range(rules.columns):
        hidden += digest_of(survey.columns, column)["hidden"]
    for foundation in range(foundation_count(rules) if rules.one_by_one else 0):
        top = foundation_top(table, foundation)
        waits = _unseen(survey, top + 1)
        count = put(survey.rows, count, FOUNDATION_TOP, rank_of(top), deals, waits)
    count = put(survey.rows, count, HIDDEN, deals, hidden * 52 // rules.cards)
    return put(survey.rows, count, ROOM, deals, empties, removed_count(table) // RANKS)


@routine
def list_table_inputs(survey: Survey, rules: Rules, table: Table, count: int) -> int:
    """List them from `count` on, and return the new count. Each column must be in its slot."""
    _note_tails(survey, rules)
    for column in range(rules.columns):
        count = _describe_parents(survey, rules, table, column, count)
    empties = empty_count(table, rules.columns)
    count = _describe_digs(survey, rules, empties, count)
    count = _describe_tops(survey, rules, table, empties, count)
    count = _describe_reach(survey, rules, table, count)
    return _describe_progress(survey, rules, table, empties, count)


@kernel
def list_all_inputs(survey: Survey, rules: Rules, view: Table) -> int:
    count = list_fixed_inputs(survey, rules, view)
    faces = unseen_faces(survey)
    for column in range(rules.columns):
        find_column(survey.columns, view, column, faces)
        count = describe_column(survey.columns, rules, view, column, faces, survey.rows, count)
    return list_table_inputs(survey, rules, view, count)
