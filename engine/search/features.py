"""The named features of a position. A player is a weight for each.

Most look at two cards of one column. They are written over arrays of cards and evaluated once,
for every pair, into the tables that the kernels read: adding one needs no kernel code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import ACE, FACE_DOWN, FLOOR, KING, SUIT_STEP, UNSEEN
from pauchok.engine.game.rules import UNLIMITED
from pauchok.engine.game.variants import Game

Values = NDArray[Any]


class Cards:
    """What can be asked about an array of card codes. An unseen card has no rank."""

    def __init__(self, codes: Values) -> None:
        self.floor = codes == FLOOR
        self.face_down = codes >= FACE_DOWN
        self.face_up = ~self.floor & ~self.face_down
        self.unseen = codes % SUIT_STEP == UNSEEN
        self.known = ~self.floor & ~self.unseen
        self.rank = codes % SUIT_STEP * self.known
        self.suit = codes % FACE_DOWN // SUIT_STEP
        self.red = self.suit >= 2
        self.king = self.rank == KING
        self.highness = (self.rank - ACE) / (KING - ACE) * self.known
        self.lowness = (1 - self.highness) * self.known


PairFeature = Callable[[Cards, Cards], Values]

# A link is a card and what lies directly under it.
LINKS: dict[str, PairFeature] = {}
# A cover is the head of a movable group and any card below it in the column.
COVERS: dict[str, PairFeature] = {}
# Covers by a group that lies in sequence, on another suit.
LIGHT_COVERS: dict[str, PairFeature] = {}
# A card of the waste or the stock, and the one before it in dealing order.
STOCK_LINKS: dict[str, PairFeature] = {}
# For the solver, which knows the stock: a column's top card and the next to be dealt on it,
LANDINGS: dict[str, PairFeature] = {}
# and any card of a column with any card still to be dealt there.
PROSPECTS: dict[str, PairFeature] = {}
# These belong to the whole table, and `scores.py` counts them.
TABLE_FEATURES = {
    "empty_column": "The first empty column.",
    "more_empty": "Each further empty column.",
    "removed": "A card that has left the table, on top of its `in_suit` link.",
    "wait_to_deal": "Taken off a deal for each one-way move still to be made.",
    "not_dealing": "Taken off every deal.",
    "room_to_turn": "Turning a card up while a column is empty.",
    "slow_turn": "Taken off turning a card up, for each move of the line that leads to it.",
    "moves_in_hand": "Turning a card up (for greedy, any move), for each one-way move then left.",
    "empty_before_deal": "Each empty column while stock remains.",
    "still_to_turn": "Each 16 cards still to turn, in this pass and in any counted ones after it.",
}
# With a waste, what could come next. `outlook.py` counts them where a line ends.
OUTLOOK_FEATURES = {
    "stock_move_in_hand": "A card of the waste or the stock is within reach and has a place.",
    "more_stock_moves": "Each further one.",
    "stock_to_shift": "Each 16 cards behind the first of those, where several are turned at once.",
    "turn_in_hand": "Each face-down card that one move would turn up.",
    "turn_by_stock": "Each other that one card from the stock would let turn up.",
    "turn_in_prospect": "Each other whose cover has a parent in the waste or the stock.",
    "room_for_unseen": "Each quarter of the unseen cards that would have a place.",
    "room_by_stock": "The same, for others that one card from the stock would give a place.",
    "room_in_prospect": "The same, for others that have a parent in the waste or the stock.",
    "room_for_stock": "Each card of the waste or the stock that has a place, but is out of reach.",
}


def _into(family: dict[str, PairFeature]) -> Callable[[PairFeature], PairFeature]:
    return lambda feature: family.setdefault(feature.__name__, feature)


def _is_parent(lower: Cards, upper: Cards) -> Values:
    return np.asarray(upper.known & (lower.rank == upper.rank + 1))


def _in_sequence(lower: Cards, upper: Cards) -> Values:
    return np.asarray(lower.face_up & _is_parent(lower, upper))


def _out_of_sequence(lower: Cards, upper: Cards) -> Values:
    return np.asarray(lower.face_up & upper.known & ~_is_parent(lower, upper))


def _same_suit(lower: Cards, upper: Cards) -> Values:
    return np.asarray(lower.known & upper.known & (lower.suit == upper.suit))


def _other_colour(lower: Cards, upper: Cards) -> Values:
    return np.asarray(lower.known & upper.known & (lower.red != upper.red))


@_into(LINKS)
def turn_up(lower: Cards, upper: Cards) -> Values:
    """Taken off for each card still face down."""
    return -1.0 * upper.face_down


@_into(LINKS)
def in_suit(lower: Cards, upper: Cards) -> Values:
    """A card on the next higher card of its own suit."""
    return np.asarray(_in_sequence(lower, upper) & _same_suit(lower, upper))


@_into(LINKS)
def in_suit_high(lower: Cards, upper: Cards) -> Values:
    """The same, from 0 for an ace to 1 for a king."""
    return np.asarray(in_suit(lower, upper) * upper.highness)


@_into(LINKS)
def off_suit(lower: Cards, upper: Cards) -> Values:
    """A card on the next higher card of another suit."""
    return np.asarray(_in_sequence(lower, upper) & ~_same_suit(lower, upper))


@_into(LINKS)
def off_suit_high(lower: Cards, upper: Cards) -> Values:
    """The same, from 0 for an ace to 1 for a king."""
    return np.asarray(off_suit(lower, upper) * upper.highness)


@_into(LINKS)
def rising(lower: Cards, upper: Cards) -> Values:
    """A card on one of the same or a lower rank."""
    return np.asarray(_out_of_sequence(lower, upper) & (upper.rank >= lower.rank))


@_into(LINKS)
def loose_high(lower: Cards, upper: Cards) -> Values:
    """A card out of sequence, from 0 for an ace to 1 for a king."""
    return np.asarray(~lower.floor * ~_in_sequence(lower, upper) * upper.highness)


@_into(LINKS)
def king_space(lower: Cards, upper: Cards) -> Values:
    """A king at the foot of a column."""
    return np.asarray(lower.floor & upper.face_up & upper.king)


@_into(LINKS)
def high_foot(lower: Cards, upper: Cards) -> Values:
    """The card at the foot of a column, from 0 for an ace to 1 for a king."""
    return np.asarray(lower.floor * upper.face_up * upper.highness)


@_into(LINKS)
def open_column(lower: Cards, upper: Cards) -> Values:
    """A column with no face-down card."""
    return np.asarray(lower.floor * -1.0 * upper.face_down)


@_into(LINKS)
def other_colour(lower: Cards, upper: Cards) -> Values:
    """A card on the next higher card of the other colour, on top of `off_suit`."""
    return np.asarray(_in_sequence(lower, upper) & _other_colour(lower, upper))


@_into(LINKS)
def other_colour_high(lower: Cards, upper: Cards) -> Values:
    """The same, from 0 for an ace to 1 for a king."""
    return np.asarray(other_colour(lower, upper) * upper.highness)


@_into(LINKS)
def low_card_left(lower: Cards, upper: Cards) -> Values:
    """Taken off for each card on the table, from 1 for an ace to 0 for a king."""
    return np.asarray(-upper.lowness)


@_into(COVERS)
def dig_face_down(buried: Cards, head: Cards) -> Values:
    """Taken off for each group out of sequence over each face-down card."""
    return np.asarray(-0.25 * buried.face_down * head.known)


@_into(COVERS)
def turn_up_deep(buried: Cards, head: Cards) -> Values:
    """Turning a card up, for each face-down card beneath it."""
    return np.asarray(0.25 * buried.face_down * head.unseen)


@_into(COVERS)
def dig_low(buried: Cards, head: Cards) -> Values:
    """Taken off for each group out of sequence over each ace or two."""
    return np.asarray(-0.25 * buried.known * (buried.rank <= 2) * head.known)


@_into(COVERS)
def dig_by_rank(buried: Cards, head: Cards) -> Values:
    """The same over any card, from 1 for an ace to 0 for a king."""
    return np.asarray(-0.25 * buried.lowness * head.known)


@_into(COVERS)
def cover(buried: Cards, head: Cards) -> Values:
    """A group out of sequence, for each face-up card beneath it."""
    return np.asarray(0.25 * buried.face_up * head.known)


@_into(COVERS)
def cover_lower(buried: Cards, head: Cards) -> Values:
    """The same, for each lower card beneath it."""
    return np.asarray(0.25 * buried.known * (head.rank > buried.rank))


@_into(COVERS)
def cover_own_lower(buried: Cards, head: Cards) -> Values:
    """The same, for each lower card of its own suit."""
    return np.asarray(cover_lower(buried, head) * _same_suit(buried, head))


@_into(COVERS)
def cover_parent(buried: Cards, head: Cards) -> Values:
    """A group out of sequence, for each card beneath it that is one rank higher."""
    return np.asarray(0.5 * _is_parent(buried, head))


@_into(COVERS)
def king_cover(buried: Cards, head: Cards) -> Values:
    """A king, for each card beneath it."""
    return np.asarray(0.25 * ~buried.floor * head.king)


@_into(COVERS)
def cover_own_parent(buried: Cards, head: Cards) -> Values:
    """A group out of sequence, over the next higher card of its own suit."""
    return np.asarray(cover_parent(buried, head) * _same_suit(buried, head))


@_into(COVERS)
def cover_other_colour_parent(buried: Cards, head: Cards) -> Values:
    """The same, for each next higher card of the other colour."""
    return np.asarray(cover_parent(buried, head) * _other_colour(buried, head))


@_into(LIGHT_COVERS)
def off_suit_over_face_down(buried: Cards, head: Cards) -> Values:
    """A group on another suit, for each face-down card beneath it."""
    return np.asarray(0.25 * buried.face_down * head.known)


@_into(LIGHT_COVERS)
def off_suit_over_lower(buried: Cards, head: Cards) -> Values:
    """A group on another suit, for each lower card beneath it."""
    return cover_lower(buried, head)


@_into(LIGHT_COVERS)
def off_suit_over_own_lower(buried: Cards, head: Cards) -> Values:
    """The same, for each lower card of its own suit."""
    return cover_own_lower(buried, head)


@_into(STOCK_LINKS)
def stock_card(before: Cards, card: Cards) -> Values:
    """Taken off for each card in the waste or the stock."""
    return np.asarray(-1.0 * ~card.floor)


@_into(STOCK_LINKS)
def stock_low(before: Cards, card: Cards) -> Values:
    """The same, from 1 for an ace to 0 for a king."""
    return np.asarray(-card.lowness)


@_into(STOCK_LINKS)
def stock_ace(before: Cards, card: Cards) -> Values:
    """The same, for an ace or a two."""
    return np.asarray(-1.0 * card.known * (card.rank <= 2))


@_into(STOCK_LINKS)
def stock_king(before: Cards, card: Cards) -> Values:
    """The same, for a king."""
    return np.asarray(-1.0 * card.king)


@_into(STOCK_LINKS)
def stock_on_lower(before: Cards, card: Cards) -> Values:
    """A card that is turned onto a lower one, from 0 to 1 by the gap in rank."""
    return np.asarray(before.known * np.maximum(card.highness - before.highness, 0))


@_into(LINKS)
def hidden_parent(lower: Cards, upper: Cards) -> Values:
    """A card on a face-down card known to be one rank higher. Only the solver knows one."""
    return np.asarray(lower.face_down & _is_parent(lower, upper))


@_into(LANDINGS)
def lands_in_suit(top: Cards, dealt: Cards) -> Values:
    return in_suit(top, dealt)


@_into(LANDINGS)
def lands_off_suit(top: Cards, dealt: Cards) -> Values:
    return off_suit(top, dealt)


@_into(LANDINGS)
def lands_on_other_colour(top: Cards, dealt: Cards) -> Values:
    return other_colour(top, dealt)


@_into(LANDINGS)
def lands_on_floor(top: Cards, dealt: Cards) -> Values:
    return np.asarray(top.floor * dealt.highness)


@_into(PROSPECTS)
def will_cover_lower(buried: Cards, dealt: Cards) -> Values:
    return cover_lower(buried, dealt)


@_into(PROSPECTS)
def will_cover_own_lower(buried: Cards, dealt: Cards) -> Values:
    return cover_own_lower(buried, dealt)


@_into(PROSPECTS)
def will_cover_parent(buried: Cards, dealt: Cards) -> Values:
    return cover_parent(buried, dealt)


@_into(PROSPECTS)
def king_will_cover(buried: Cards, dealt: Cards) -> Values:
    return king_cover(buried, dealt)


_PAIR_MEANINGS = {
    name: feature.__doc__ or ""
    for name, feature in (LINKS | COVERS | LIGHT_COVERS | STOCK_LINKS).items()
    if feature is not hidden_parent
}
FEATURES = _PAIR_MEANINGS | TABLE_FEATURES | OUTLOOK_FEATURES
# These price the end of a planner's line, not a position.
END_FEATURES = (
    *("wait_to_deal", "not_dealing", "room_to_turn", "slow_turn", "moves_in_hand"),
    *OUTLOOK_FEATURES,
)
_SOLVER_FEATURES = [
    name
    for name in (
        *LINKS,
        *COVERS,
        *LIGHT_COVERS,
        *STOCK_LINKS,
        *TABLE_FEATURES,
        *LANDINGS,
        *PROSPECTS,
    )
    if name not in (*END_FEATURES, "turn_up_deep")
]


_OF_DISORDER = (
    *("rising", "dig_low", "dig_by_rank", "cover", "cover_lower", "cover_own_lower"),
    *("cover_parent", "cover_own_parent", "cover_other_colour_parent"),
)
_OF_FACE_DOWN_CARDS = (
    *("turn_up", "open_column", "dig_face_down", "turn_up_deep", "off_suit_over_face_down"),
    *("room_to_turn", "turn_in_hand", "turn_by_stock", "turn_in_prospect"),
)


def _left_out_with_waste(game: Game) -> set[str]:
    """No deal falls on the columns, so many features never change, or only repeat another."""
    rules, variant = game.rules, game.variant
    face_up = np.subtract(variant.heights, variant.face_down_counts)
    needed = {
        _OF_DISORDER: face_up.max() > 1,
        _OF_FACE_DOWN_CARDS: variant.face_down,
        tuple(LIGHT_COVERS): not rules.any_cards and rules.groups != rules.build,
        ("in_suit", "in_suit_high", "off_suit", "off_suit_high"): rules.build
        != "alternate-colours",
        ("other_colour", "other_colour_high"): rules.build != "same-colour",
        ("wait_to_deal", "not_dealing"): rules.passes != UNLIMITED or rules.deal_when_stuck,
        ("still_to_turn",): rules.passes != 1 or rules.draw > 1,
        ("stock_to_shift",): rules.draw > 1 and rules.passes != 1,
        ("more_stock_moves",): rules.passes != 1,
        ("room_for_stock",): rules.draw > 1 or rules.passes != UNLIMITED,
        ("high_foot", "more_empty"): not rules.kings_only,
        ("empty_before_deal", *LANDINGS, *PROSPECTS): False,
    }
    return {name for names, wanted in needed.items() if not wanted for name in names}


def _left_out(game: Game) -> set[str]:
    """The features for special rules that this game does not have."""
    rules = game.rules
    alternates = "alternate-colours" in (rules.build, rules.groups)
    colours = alternates or rules.groups == "same-colour"
    strict = rules.any_cards or rules.build != "any-suit"  # so that each move closes others
    needed = {
        "other_colour": colours,
        "other_colour_high": colours,
        "lands_on_other_colour": colours,
        "cover_other_colour_parent": alternates,
        "cover_own_parent": rules.build == "same-suit",
        "low_card_left": rules.one_by_one and rules.build != "any-suit",
        "slow_turn": strict and game.variant.face_down,
        "moves_in_hand": strict and game.variant.face_down,
        "empty_before_deal": game.empty_column_blocks_stock
        or (rules.any_cards and game.variant.stock > 0),
    }
    left_out = {name for name, wanted in needed.items() if not wanted}
    if game.variant.has_waste and game.variant.stock > 0:
        return left_out | _left_out_with_waste(game)
    return left_out | {*STOCK_LINKS, "still_to_turn", *OUTLOOK_FEATURES}


def features_for(game: Game) -> list[str]:
    """Those worth fitting in a game. Any other would only add noise to the fit."""
    return [name for name in FEATURES if name not in _left_out(game)]


def solver_features_for(game: Game) -> list[str]:
    return [name for name in _SOLVER_FEATURES if name not in _left_out(game)]
