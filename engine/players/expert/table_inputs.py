"""The network's inputs that span the table: the unseen cards, and what columns do for others."""

from typing import Any

from pauchok.engine.game.cards import (
    FACES,
    FLOOR,
    RANKS,
    SAME_SUIT,
    UNSEEN,
    make_card,
    rank_of,
    ranks_in_suit,
)
from pauchok.engine.game.rules import Rules, deals_left, foundation_count
from pauchok.engine.game.table import (
    Table,
    empty_count,
    foundation_top,
    is_stock_seen,
    removed_count,
    stock_size,
)
from pauchok.engine.game.view import count_unseen, unseen_stock
from pauchok.engine.kernels.jit import at, kernel, routine
from pauchok.engine.kernels.vectors import (
    WIDTH,
    bit_count,
    lowest_bit,
    packed_field,
)
from pauchok.engine.players.expert.blocks import put
from pauchok.engine.players.expert.column_inputs import (
    RANK_BITS,
    describe_column,
    find_column,
    run_of,
    summary_of,
)
from pauchok.engine.players.expert.encoder import (
    EXPOSED_KINDS,
    EXPOSED_TWICE,
    UNSEEN_CARDS,
    UNSEEN_FACES,
    Encoder,
    exposed_kinds,
    gap_to_foundation,
    note_tails,
    of_kind,
    unseen_copies,
    unseen_faces,
    whereabouts,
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
    RANK_IN_REACH,
    ROOM,
    RUN_PARENTS,
    RUN_TO_FOUNDATION,
    SUIT_IN_REACH,
    UNSEEN_RANK,
    child_kind,
    column_deals,
    has_spider_moves,
    kind_of,
    parent_kind,
    run_match,
)
from pauchok.engine.players.expert.strict_inputs import list_strict_inputs

_NO_KIND = FACES - 2  # of which no card is unseen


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
            card = make_card(rank, suit)
            copies += unseen_copies(encoder, card)
            faces |= (unseen_copies(encoder, card) > 0) << card
            encoder.unseen[at(of_kind(kind_of(rules, card)))] += unseen_copies(encoder, card)
        cards += copies
        count = put(encoder.rows, count, UNSEEN_RANK, rank - 1, copies)
    encoder.totals[UNSEEN_FACES], encoder.totals[UNSEEN_CARDS] = faces, cards
    return count


@kernel
def stage_of(encoder: Encoder, rules: Rules, view: Table) -> tuple[int, int]:
    """The deals that will show cards, and the other cards not yet seen."""
    deals = 0 if is_stock_seen(view) else deals_left(rules, view)
    hidden = encoder.totals[UNSEEN_CARDS] - unseen_stock(view)
    return min(deals, WIDTH - 1), min(hidden, WIDTH - 1)


@kernel
def _describe_parents(encoder: Encoder, rules: Rules, table: Table, column: int, count: int) -> int:
    for index in range(summary_of(encoder.columns, column)["runs"]):
        run = run_of(encoder.columns, column, index)
        head, tail, depth, support = run["head"], run["tail"], run["depth"], run["support"]
        parent = of_kind(parent_kind(rules, head))
        nearest = whereabouts(encoder, parent, column)
        own = whereabouts(encoder, head + 1, column) if run_match(rules) == SAME_SUIT else nearest
        to_come = unseen_copies(encoder, parent)
        count = put(encoder.rows, count, RUN_PARENTS, support, depth, nearest, own, to_come)
        if rules.one_by_one:
            gap, waits = gap_to_foundation(rules, table, tail), unseen_copies(encoder, tail - 1)
            count = put(encoder.rows, count, RUN_TO_FOUNDATION, gap, depth, support, waits)
    return count


@kernel
def _describe_dig(
    encoder: Encoder, summary: Any, exposed: int, in_reach: int, empties: int, count: int
) -> int:
    """What a column lacks to be dug out, given the kinds that the other columns offer."""
    hidden, lacking = summary["hidden"], summary["homes"] & ~exposed
    homes, stones = bit_count(lacking), bit_count(summary["stepping_stones"] & ~exposed)
    count = put(encoder.rows, count, COLUMN_DIG, hidden, summary["breaks"], homes, stones, empties)
    to_come = unseen_copies(encoder, of_kind(lowest_bit(lacking | 1 << _NO_KIND)))
    far = bit_count(lacking & ~in_reach)
    return put(encoder.rows, count, COLUMN_AWAITS, hidden, homes, far, to_come, stones)


@kernel
def _describe_digs(encoder: Encoder, rules: Rules, empties: int, count: int) -> int:
    """Follows `_describe_tops`, which finds the exposed kinds."""
    exposed, exposed_twice = exposed_kinds(encoder), encoder.totals[EXPOSED_TWICE]
    in_reach = in_reach_twice = 0
    for column in range(rules.columns):
        kinds = summary_of(encoder.columns, column)["kinds_in_reach"]
        in_reach, in_reach_twice = in_reach | kinds, in_reach_twice | in_reach & kinds
    for column in range(rules.columns):
        summary = summary_of(encoder.columns, column)
        other_tops = exposed_twice | exposed & ~(1 << kind_of(rules, summary["top"]))
        others_in_reach = in_reach_twice | in_reach & ~summary["kinds_in_reach"]
        count = _describe_dig(encoder, summary, other_tops, others_in_reach, empties, count)
    return count


@kernel
def _describe_tops(encoder: Encoder, rules: Rules, table: Table, empties: int, count: int) -> int:
    """The exposed cards, and the odds that a card yet to show can land on one."""
    kinds = twice = landings = 0
    for column in range(rules.columns):
        top = summary_of(encoder.columns, column)["top"]
        if top != FLOOR and top != UNSEEN:
            children = unseen_copies(encoder, of_kind(child_kind(rules, top)))
            own, doubled = unseen_copies(encoder, top - 1), kinds >> kind_of(rules, top) & 1
            count = put(encoder.rows, count, COLUMN_TOP, children, own, doubled, stock_size(table))
            landings += 0 if doubled else children
            kinds |= 1 << kind_of(rules, top)
            twice |= doubled << kind_of(rules, top)
    encoder.totals[EXPOSED_KINDS], encoder.totals[EXPOSED_TWICE] = kinds, twice
    odds = 15 * landings // max(encoder.totals[UNSEEN_CARDS], 1)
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
    deals, hidden = column_deals(rules, table), 0
    for column in range(rules.columns):
        hidden += summary_of(encoder.columns, column)["hidden"]
    for foundation in range(foundation_count(rules) if rules.one_by_one else 0):
        top = foundation_top(table, foundation)
        waits = unseen_copies(encoder, top + 1)
        count = put(encoder.rows, count, FOUNDATION_TOP, rank_of(top), deals, waits)
    count = put(encoder.rows, count, HIDDEN, deals, hidden * 52 // rules.cards)
    return put(encoder.rows, count, ROOM, deals, empties, removed_count(table) // RANKS)


@routine
def list_table_inputs(encoder: Encoder, rules: Rules, table: Table, count: int) -> int:
    """List them from `count` on, and return the new count. Each column must be in its slot."""
    note_tails(encoder, rules)
    for column in range(rules.columns):
        count = _describe_parents(encoder, rules, table, column, count)
    empties = empty_count(table, rules.columns)
    count = _describe_tops(encoder, rules, table, empties, count)
    count = _describe_digs(encoder, rules, empties, count)
    count = _describe_reach(encoder, rules, table, count)
    if not has_spider_moves(rules):
        count = list_strict_inputs(encoder, rules, table, empties, count)
    return _describe_progress(encoder, rules, table, empties, count)


@kernel
def list_all_inputs(encoder: Encoder, rules: Rules, view: Table) -> int:
    count = list_fixed_inputs(encoder, rules, view)
    faces = unseen_faces(encoder)
    for column in range(rules.columns):
        find_column(encoder.columns, rules, view, column, faces)
        count = describe_column(encoder.columns, rules, view, column, faces, encoder.rows, count)
    return list_table_inputs(encoder, rules, view, count)
