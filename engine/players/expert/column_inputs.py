"""A column as the network sees it: its own inputs, and a summary for those that span the table.

A move changes only two columns, and searches meet the same ones again and again. So each summary
has a slot, where it stays until another takes its place.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import (
    EVERY_SUIT,
    FLOOR,
    UNSEEN,
    follows,
    is_face_down,
    rank_of,
    ranks_in_suit,
    suit_of,
)
from pauchok.engine.game.rules import Rules, builds_on, is_joined
from pauchok.engine.game.table import (
    MAX_COLUMNS,
    Table,
    card_at,
    height,
    pile_digest,
    top_card,
)
from pauchok.engine.kernels.jit import INTERPRETED, Longs, Shorts, at, kernel, routine
from pauchok.engine.kernels.streams import GOLDEN
from pauchok.engine.kernels.vectors import bit_count
from pauchok.engine.players.expert.blocks import put
from pauchok.engine.players.expert.inputs import (
    COLUMN_OUTLOOK,
    COLUMN_SHAPE,
    RUN_BLOCKING,
    RUN_BURIAL,
    RUN_IN_ROUND,
    RUN_JOINED,
    RUN_ON_CARD,
    RUN_OVER_HIDDEN,
    RUN_OVER_LOWER,
    RUN_SPAN,
    RUN_SUPPORT,
    RUN_TAIL,
    column_deals,
    column_stock,
    kind_of,
    parent_faces,
    parent_kind,
    run_match,
)

# A run's support: what it lies on.
ON_FLOOR, ON_FACE_DOWN, ON_PARENT, ON_HIGHER, ON_LOWER = range(5)
RANK_BITS = 4  # a count for each rank is kept in this many bits of one integer
_SLOTS_PER_COLUMN = 128
# Compiled code widens a small integer before it works with it, and NumPy does not.
_BYTE, _SHORT = ("i8", "i8") if INTERPRETED else ("i1", "i2")

# A break is a run that does not lie on a card that it builds on.
_RUN = np.dtype(
    [(name, "i8") for name in ("beneath", "faces", "kinds")]  # sets: under it, and in it
    + [(name, _BYTE) for name in ("head", "tail", "lower", "support", "depth", "breaks_above")],
    align=True,
)
_SUMMARY = np.dtype(
    [("key", "u8")]
    + [(name, "i8") for name in ("own_parents", "awaited", "in_sight", "in_reach")]  # sets of faces
    + [(name, "i8") for name in ("seekers", "offers")]  # counts by rank
    + [(name, "i8") for name in ("homes", "stepping_stones", "kinds_in_reach")]  # sets of kinds
    + [(name, _SHORT) for name in ("runs", "hidden", "breaks", "top")],
    align=True,
)


class ColumnCache(NamedTuple):
    summaries: NDArray[Any]  # by slot
    runs: NDArray[Any]  # by slot, then from the foot up
    slots: Longs  # by column, for the position in hand


def slot_count(rules: Rules) -> int:
    return rules.columns * _SLOTS_PER_COLUMN


def new_column_cache(rules: Rules) -> ColumnCache:
    slots = slot_count(rules)
    runs = np.empty((slots, rules.cards), _RUN)
    return ColumnCache(np.zeros(slots, _SUMMARY), runs, np.zeros(MAX_COLUMNS, np.int64))


@kernel
def slot_of(columns: ColumnCache, column: int) -> int:
    return int(columns.slots[at(column)])


@kernel
def summary_of(columns: ColumnCache, column: int) -> Any:
    return columns.summaries[at(slot_of(columns, column))]


@kernel
def run_of(columns: ColumnCache, column: int, index: int) -> Any:
    return columns.runs[at(slot_of(columns, column)), at(index)]


@kernel
def find_column(
    columns: ColumnCache, rules: Rules, table: Table, column: int, unseen_faces: int
) -> bool:
    """Give a column its slot. Unless that holds it already, `describe_column` must follow."""
    key = pile_digest(table, column, np.uint64(1 + column_stock(rules, table)) * GOLDEN)
    place = int(np.int64(key)) & _SLOTS_PER_COLUMN - 1
    columns.slots[at(column)] = column * _SLOTS_PER_COLUMN + place
    summary = summary_of(columns, column)
    found = summary["key"] == key and summary["awaited"] == summary["own_parents"] & unseen_faces
    summary["key"] = key
    return bool(found)


@kernel
def _support(rules: Rules, lower: int, head: int) -> int:
    if lower == FLOOR:
        return ON_FLOOR
    if is_face_down(lower):
        return ON_FACE_DOWN
    if builds_on(rules, lower, head):
        return ON_PARENT
    return ON_HIGHER if rank_of(lower) > rank_of(head) else ON_LOWER


@kernel
def _extend_run(rules: Rules, run: Any, card: int) -> None:
    run["tail"] = card
    run["faces"] |= 1 << card
    run["kinds"] |= 1 << kind_of(rules, card)


@kernel
def _find_runs(columns: ColumnCache, rules: Rules, table: Table, column: int) -> None:
    found = hidden = beneath = 0
    lower = FLOOR
    for level in range(1, height(table, column) + 1):
        card = card_at(table, column, level)
        if rank_of(card) == UNSEEN:
            hidden += is_face_down(card)
        else:
            if not follows(run_match(rules), lower, card):
                run = run_of(columns, column, found)
                run["head"], run["lower"], run["beneath"] = card, lower, beneath
                run["support"], run["faces"], run["kinds"] = _support(rules, lower, card), 0, 0
                found += 1
            _extend_run(rules, run_of(columns, column, found - 1), card)
            beneath |= 1 << card
        lower = card
    summary = summary_of(columns, column)
    summary["runs"], summary["hidden"], summary["top"] = found, hidden, lower


@kernel
def _summarise_run(rules: Rules, summary: Any, run: Any) -> None:
    """Runs come from the top down."""
    head, tail = int(np.int64(run["head"])), int(np.int64(run["tail"]))
    cards, unburied = run["faces"], int(summary["breaks"] == 0)
    is_break = int(run["support"] != ON_PARENT)
    run["breaks_above"] = summary["breaks"]
    summary["breaks"] += is_break
    summary["own_parents"] |= parent_faces(run_match(rules), head)
    summary["in_sight"] |= cards
    summary["in_reach"] |= cards * unburied
    summary["kinds_in_reach"] |= run["kinds"] * unburied
    summary["seekers"] += (unburied & is_break) << RANK_BITS * rank_of(head)
    summary["offers"] += (run["depth"] == 0) << RANK_BITS * rank_of(tail)
    # To be dug out, a break needs a card to stay on, and a run on another suit one to wait on.
    summary["homes"] |= is_break << parent_kind(rules, head)
    summary["stepping_stones"] |= (1 - is_break) << parent_kind(rules, head)


@kernel
def _summarise_runs(columns: ColumnCache, rules: Rules, column: int, unseen_faces: int) -> None:
    summary = summary_of(columns, column)
    summary["breaks"] = summary["own_parents"] = summary["in_sight"] = summary["in_reach"] = 0
    summary["seekers"] = summary["offers"] = summary["homes"] = summary["stepping_stones"] = 0
    summary["kinds_in_reach"] = 0
    for depth in range(summary["runs"]):
        run = run_of(columns, column, summary["runs"] - 1 - depth)
        run["depth"] = depth
        _summarise_run(rules, summary, run)
    summary["awaited"] = summary["own_parents"] & unseen_faces


@kernel
def _describe_run(rules: Rules, summary: Any, run: Any, rows: Shorts, count: int) -> int:
    head, tail, depth, support = run["head"], run["tail"], run["depth"], run["support"]
    rank, beneath, hidden = rank_of(head), run["beneath"], summary["hidden"]
    parents = bit_count(beneath & parent_faces(rules.build_match, head))
    awaits = int(summary["awaited"] & parent_faces(run_match(rules), head) != 0)
    count = put(rows, count, RUN_SPAN, rank - 1, rank_of(tail) - 1, depth)
    count = put(rows, count, RUN_SUPPORT, rank - 1, support, depth)
    count = put(rows, count, RUN_OVER_HIDDEN, support, hidden, depth, parents, awaits)
    pairs = (rank - rank_of(tail) + 1) // 2
    count = put(rows, count, RUN_BURIAL, support, run["breaks_above"], depth, pairs, hidden)
    if support < ON_PARENT:
        return count
    if is_joined(rules, run["lower"], head):
        count = put(rows, count, RUN_JOINED, depth, run["breaks_above"])
    lower = bit_count(beneath & EVERY_SUIT * ((1 << rank) - 1))
    own_lower = bit_count(ranks_in_suit(beneath, suit_of(head)) & (1 << rank) - 1)
    return put(
        rows, count, RUN_OVER_LOWER, rank - 1, own_lower, (lower + 1) // 2, support - ON_PARENT
    )


@kernel
def _describe_ranks(
    summary: Any, run: Any, deals: int, dealt_on: int, rows: Shorts, count: int
) -> int:
    """Which ranks lie in the way and which lie buried, and how late in the game."""
    rank, support, above = rank_of(run["head"]), run["support"], run["breaks_above"]
    is_break = int(support != ON_PARENT)
    below = summary["breaks"] - above - is_break
    count = put(rows, count, RUN_IN_ROUND, rank - 1, support, deals, dealt_on, above)
    count = put(rows, count, RUN_BLOCKING, rank - 1, is_break, summary["hidden"], below, above)
    count = put(rows, count, RUN_TAIL, rank_of(run["tail"]) - 1, above, run["depth"], deals)
    if support <= ON_PARENT:
        return count
    same_suit = int(suit_of(run["lower"]) == suit_of(run["head"]))
    return put(rows, count, RUN_ON_CARD, rank - 1, rank_of(run["lower"]) - 1, same_suit, above)


@routine
def describe_column(
    columns: ColumnCache,
    rules: Rules,
    table: Table,
    column: int,
    unseen_faces: int,
    rows: Shorts,
    count: int,
) -> int:
    """Fill the column's slot, list its inputs from `count` on, and return the new count."""
    _find_runs(columns, rules, table, column)
    _summarise_runs(columns, rules, column, unseen_faces)
    summary = summary_of(columns, column)
    hidden, breaks, deals = summary["hidden"], summary["breaks"], column_deals(rules, table)
    dealt_on, showing = (
        int(column < column_stock(rules, table)),
        int(top_card(table, column) == UNSEEN),
    )
    for index in range(summary["runs"]):
        run = run_of(columns, column, index)
        count = _describe_run(rules, summary, run, rows, count)
        count = _describe_ranks(summary, run, deals, dealt_on, rows, count)
    count = put(rows, count, COLUMN_SHAPE, hidden, summary["runs"], breaks)
    return put(rows, count, COLUMN_OUTLOOK, deals, dealt_on, showing, hidden, breaks)
