"""What the network can be told about a position. No input names a suit.

Each input is a block of rows, and a position is a short list of rows. Network files hold each block
by its name, so adding one leaves them valid; changing what one means takes a new name.

A card's kind is all that building asks about it: its rank, with its colour or suit where those
count. A run is in one suit, or in alternate colours where groups are.
"""

from pauchok.engine.game.cards import ALTERNATE_COLOURS, ANY_SUIT, RANKS, SAME_SUIT, SUIT_STEP
from pauchok.engine.game.rules import Rules, deals_left, has_waste
from pauchok.engine.game.table import MAX_CARDS, Table, stock_size
from pauchok.engine.kernels.jit import kernel
from pauchok.engine.players.expert.blocks import Block, Shape, block_after, rows_in

MAX_INPUTS = 16 * MAX_CARDS
INPUTS: dict[str, Shape] = {}  # in the order of the rows


def _block(name: str, *shape: int) -> Block:
    block = block_after(INPUTS.values(), shape)
    INPUTS[name] = shape
    return block


# These stay the same until a card shows.
HOUSE_RULES = _block("house_rules", 2, 2, 2)
DECK = _block("deck", 3, 2)
UNSEEN_RANK = _block("unseen_rank", RANKS, 9)
# These look at one column.
RUN_SPAN = _block("run_span", RANKS, RANKS, 3)
RUN_SUPPORT = _block("run_seat", RANKS, 5, 4)  # network files hold it under this name
RUN_OVER_HIDDEN = _block("run_over_hidden", 5, 7, 4, 3, 2)
RUN_OVER_LOWER = _block("run_over_lower", RANKS, 3, 4, 3)
RUN_BURIAL = _block("run_burial", 5, 4, 5, 4, 2)
RUN_ON_CARD = _block("run_on_card", RANKS, RANKS, 2, 2)
RUN_IN_ROUND = _block("run_in_round", RANKS, 5, 5, 2, 2)
RUN_BLOCKING = _block("run_blocking", RANKS, 2, 4, 3, 3)
RUN_TAIL = _block("run_tail", RANKS, 4, 4, 2)
RUN_JOINED = _block("run_joined", 4, 3)
COLUMN_SHAPE = _block("column_shape", 7, 8, 5)
COLUMN_OUTLOOK = _block("column_outlook", 6, 2, 2, 4, 3)
# These look across the table.
RUN_PARENTS = _block("run_parents", 5, 3, 6, 6, 3)
RUN_TO_FOUNDATION = _block("run_to_foundation", 8, 6, 5, 2)
COLUMN_TOP = _block("column_top", 5, 2, 2, 2)
COLUMN_DIG = _block("column_dig", 3, 5, 4, 4, 3)
COLUMN_AWAITS = _block("column_awaits", 2, 4, 3, 5, 3)
FOUNDATION_TOP = _block("foundation_top", RANKS + 1, 5, 2)
ROOM = _block("room", 6, 4, 9)
HIDDEN = _block("hidden", 6, 23)
LANDING_ODDS = _block("landing_odds", 11, 4)
SUIT_IN_REACH = _block("suit_in_reach", RANKS + 1, RANKS + 1, 2)
RANK_IN_REACH = _block("rank_in_reach", RANKS, 4, 4)
# These are listed only in games without Spider's moves. They are small, and so quickly learned.
BUILDING = _block("building", 4, 2, 2)
BREAK_RELEASE = _block("break_release", 5, 2, 6, 4, 3)
BREAK_MOVE = _block("break_move", 5, 2)
BREAK_TRAP = _block("break_trap", 3, 2, 4, 3, 2)
BREAK_AWAITS_STOCK = _block("break_awaits_stock", 5, 2, 3, 3, 3)
KINGS = _block("kings", 3, 3, 3, 3, 3)
FOUNDATION_NEXT = _block("foundation_next", 6, 5, 4)
TALON = _block("talon", 13, 9, 2)
PASSES = _block("passes", 4, 4, 9)
TALON_RANK = _block("talon_rank", RANKS, 5, 3)
TALON_USE = _block("talon_use", 5, 3, 4, 3, 2)
TALON_ORDER = _block("talon_order", 3, 3, 3, 3, 3)
INPUT_ROWS = rows_in(INPUTS.values())


@kernel
def has_spider_moves(rules: Rules) -> bool:
    """Does any suit build, do groups descend in suit or more freely, and is there no waste?"""
    usual_groups = not rules.any_cards and rules.group_match != ALTERNATE_COLOURS
    return rules.build_match == ANY_SUIT and usual_groups and not has_waste(rules)


@kernel
def run_match(rules: Rules) -> int:
    return ALTERNATE_COLOURS if rules.group_match == ALTERNATE_COLOURS else SAME_SUIT


@kernel
def _kind(match: int, card: int) -> int:
    return card & (SUIT_STEP - 1 | match & SAME_SUIT)


@kernel
def kind_of(rules: Rules, card: int) -> int:
    return _kind(rules.build_match, card)


@kernel
def kind_above(match: int, card: int) -> int:
    """The kind of the cards that this one follows."""
    return _kind(match, card ^ match >> 8) + 1


@kernel
def parent_kind(rules: Rules, card: int) -> int:
    return kind_above(rules.build_match, card)


@kernel
def child_kind(rules: Rules, card: int) -> int:
    return parent_kind(rules, card) - 2


@kernel
def parent_faces(match: int, card: int) -> int:
    """The set of faces that a card follows."""
    colour = 1 if match & SUIT_STEP else 1 | 1 << SUIT_STEP
    suits = colour if match & 2 * SUIT_STEP else colour | colour << 2 * SUIT_STEP
    return suits << kind_above(match, card)


@kernel
def column_stock(rules: Rules, table: Table) -> int:
    """The cards that will be dealt onto the columns."""
    return 0 if has_waste(rules) else stock_size(table)


@kernel
def column_deals(rules: Rules, table: Table) -> int:
    return 0 if has_waste(rules) else deals_left(rules, table)
