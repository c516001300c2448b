"""The network's inputs for games where colours or suits build, any cards move, or there is a waste.

Such games have few moves, so what counts is which card waits for which. The talon is the waste and
the stock together.
"""

from typing import Any, NamedTuple

from pauchok.engine.game.cards import (
    ALTERNATE_COLOURS,
    EVERY_SUIT,
    KING,
    RANKS,
    SAME_COLOUR,
    SAME_SUIT,
    rank_of,
    ranks_in_suit,
    suit_of,
)
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    empty_column_takes,
    foundation_count,
    has_pass_left,
    has_waste,
)
from pauchok.engine.game.table import (
    Table,
    foundation_top,
    is_stock_seen,
    redeals,
    stock_size,
    waste_size,
)
from pauchok.engine.kernels.jit import kernel, routine
from pauchok.engine.kernels.vectors import bit_count
from pauchok.engine.players.expert.blocks import put
from pauchok.engine.players.expert.column_inputs import (
    ON_FACE_DOWN,
    ON_FLOOR,
    ON_PARENT,
    run_of,
    summary_of,
)
from pauchok.engine.players.expert.encoder import (
    NOT_IN_SIGHT,
    Encoder,
    exposed_kinds,
    gap_to_foundation,
    of_kind,
    unseen_copies,
    whereabouts,
)
from pauchok.engine.players.expert.inputs import (
    BREAK_AWAITS_STOCK,
    BREAK_MOVE,
    BREAK_RELEASE,
    BREAK_TRAP,
    BUILDING,
    FOUNDATION_NEXT,
    KINGS,
    PASSES,
    TALON,
    TALON_ORDER,
    TALON_RANK,
    TALON_USE,
    kind_of,
    parent_faces,
    parent_kind,
)
from pauchok.engine.search.stock_moves import card_in_place

# How a known card of the talon can be reached. Those that deals alone bring to the top come first.
ON_TOP, COMES_UP, PASSED_OVER, SHALLOW, BURIED = range(5)
_SHALLOW_DEPTH = 3
_MOST_PASSES = 3  # which stands for any more, too
_NO_COLUMN = -1


class _Talon(NamedTuple):
    """Sets of faces."""

    known: int
    in_reach: int


@kernel
def _known_count(table: Table) -> int:
    return waste_size(table) + stock_size(table) * is_stock_seen(table)


@kernel
def _access(rules: Rules, table: Table, index: int) -> int:
    depth, is_last = waste_size(table) - 1 - index, index + 1 == _known_count(table)
    if depth == 0:
        return ON_TOP
    if depth < 0 and (-depth % rules.draw == 0 or is_last):
        return COMES_UP
    if has_pass_left(rules, table):
        return COMES_UP if (index + 1) % rules.draw == 0 else PASSED_OVER
    return SHALLOW if depth <= _SHALLOW_DEPTH else BURIED


@kernel
def _talon_of(rules: Rules, table: Table) -> _Talon:
    known = in_reach = 0
    for index in range(_known_count(table)):
        card = card_in_place(table, index + 1)
        known |= 1 << card
        in_reach |= (_access(rules, table, index) <= COMES_UP) << card
    return _Talon(known, in_reach)


@kernel
def _lower_in_suit(faces: int, card: int) -> int:
    return bit_count(ranks_in_suit(faces, suit_of(card)) & (1 << rank_of(card)) - 1)


@kernel
def _is_break(run: Any) -> bool:
    """A king at the foot of its column has nowhere better to go."""
    is_home = run["support"] == ON_FLOOR and rank_of(run["head"]) == KING
    return bool(run["support"] != ON_PARENT and not is_home)


@kernel
def _can_move(rules: Rules, run: Any) -> int:
    return int(rules.any_cards or run["depth"] == 0)


@kernel
def _describe_break(
    encoder: Encoder, rules: Rules, column: int, run: Any, talon: _Talon, empties: int, count: int
) -> int:
    rows, head, support = encoder.rows, run["head"], run["support"]
    hidden, free = summary_of(encoder.columns, column)["hidden"], _can_move(rules, run)
    parent, parents = of_kind(parent_kind(rules, head)), parent_faces(rules.build_match, head)
    nearest, to_come = whereabouts(encoder, parent, column), unseen_copies(encoder, parent)
    count = put(rows, count, BREAK_RELEASE, support, free, nearest, hidden, to_come)
    has_room = empties > 0 and support != ON_FLOOR and empty_column_takes(rules, head)
    if free and (nearest == 0 or has_room):
        count = put(rows, count, BREAK_MOVE, support, int(nearest == 0))
    covered, lower = bit_count(run["beneath"] & parents), _lower_in_suit(run["beneath"], head)
    count = put(rows, count, BREAK_TRAP, covered, lower, hidden, to_come, rank_of(head) // KING)
    if not has_waste(rules):
        return count
    near, known = bit_count(talon.in_reach & parents), bit_count(talon.known & parents)
    return put(rows, count, BREAK_AWAITS_STOCK, support, free, near, known - near, to_come)


@kernel
def _describe_breaks(
    encoder: Encoder, rules: Rules, talon: _Talon, empties: int, count: int
) -> tuple[int, int]:
    """Also returns the set of kinds that the breaks over face-down cards wait for."""
    awaited = free_kings = buried_kings = 0
    for column in range(rules.columns):
        for index in range(summary_of(encoder.columns, column)["runs"]):
            run = run_of(encoder.columns, column, index)
            if _is_break(run):
                count = _describe_break(encoder, rules, column, run, talon, empties, count)
                awaited |= (run["support"] == ON_FACE_DOWN) << parent_kind(rules, run["head"])
                free_kings += (rank_of(run["head"]) == KING) * _can_move(rules, run)
                buried_kings += (rank_of(run["head"]) == KING) * (1 - _can_move(rules, run))
    kings = EVERY_SUIT << KING
    near, far = bit_count(talon.in_reach & kings), bit_count(talon.known & ~talon.in_reach & kings)
    return put(encoder.rows, count, KINGS, empties, free_kings, buried_kings, near, far), awaited


@kernel
def _describe_foundations(
    encoder: Encoder, rules: Rules, table: Table, talon: _Talon, count: int
) -> int:
    """Where the card is that each takes next, and how far it is ahead of the lowest."""
    in_sight = in_reach = 0
    for column in range(rules.columns):
        in_sight |= summary_of(encoder.columns, column)["in_sight"]
        in_reach |= summary_of(encoder.columns, column)["in_reach"]
    lowest = RANKS
    for foundation in range(foundation_count(rules)):
        lowest = min(lowest, rank_of(foundation_top(table, foundation)))
    for foundation in range(foundation_count(rules)):
        card = foundation_top(table, foundation) + 1
        place = (in_sight >> card & 1) + (in_reach >> card & 1)
        if talon.known >> card & 1:
            place = 3 + (talon.in_reach >> card & 1)
        place = 5 if rank_of(card) > KING else place
        rank = rank_of(card) - 1
        count = put(encoder.rows, count, FOUNDATION_NEXT, place, rank - lowest, (rank + 1) // 2)
    return count


@kernel
def _landing(encoder: Encoder, rules: Rules, card: int, empties: int) -> int:
    """0 if a column takes the card now, 1 if one might once uncovered, and else 2."""
    parent = parent_kind(rules, card)
    if exposed_kinds(encoder) >> parent & 1 or (empties > 0 and empty_column_takes(rules, card)):
        return 0
    return 1 + (whereabouts(encoder, of_kind(parent), _NO_COLUMN) == NOT_IN_SIGHT)


@kernel
def _describe_talon(
    encoder: Encoder, rules: Rules, table: Table, awaited: int, empties: int, count: int
) -> int:
    rows, stock, waste = encoder.rows, stock_size(table), waste_size(table)
    passes = _MOST_PASSES if rules.passes == UNLIMITED else rules.passes - redeals(table) - 1
    count = put(rows, count, TALON, (stock + 1) // 2, (waste + 2) // 3, int(is_stock_seen(table)))
    count = put(rows, count, PASSES, passes, rules.draw, (stock + waste + 2) // 3)
    earlier = 0  # the faces that lie under this one once it is in the waste
    for index in range(_known_count(table)):
        card, access = card_in_place(table, index + 1), _access(rules, table, index)
        landing, gap = (
            _landing(encoder, rules, card, empties),
            gap_to_foundation(rules, table, card),
        )
        is_awaited = awaited >> kind_of(rules, card) & 1
        count = put(rows, count, TALON_RANK, rank_of(card) - 1, access, landing)
        count = put(rows, count, TALON_USE, access, landing, gap, passes, is_awaited)
        parents = bit_count(earlier & parent_faces(rules.build_match, card))
        lower = _lower_in_suit(earlier, card)
        count = put(rows, count, TALON_ORDER, parents, lower, landing, passes, access // 2)
        earlier |= 1 << card
    return count


@routine
def list_strict_inputs(
    encoder: Encoder, rules: Rules, table: Table, empties: int, count: int
) -> int:
    """List them from `count` on, and return the new count. They follow the table's other inputs."""
    match, talon = rules.build_match, _talon_of(rules, table)
    build = (match == ALTERNATE_COLOURS) + 2 * (match == SAME_COLOUR) + 3 * (match == SAME_SUIT)
    count = put(encoder.rows, count, BUILDING, build, int(rules.any_cards), int(rules.cards_return))
    count, awaited = _describe_breaks(encoder, rules, talon, empties, count)
    if rules.one_by_one:
        count = _describe_foundations(encoder, rules, table, talon, count)
    if has_waste(rules):
        count = _describe_talon(encoder, rules, table, awaited, empties, count)
    return count
