"""What a game with a waste adds to the score: the plays that could come next, and the pace."""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.moves import FOUNDATION, source_of, target_of
from pauchok.engine.game.rules import Rules, deal_reveals, has_waste
from pauchok.engine.game.table import WASTE, Table, card_at, face_down_in, height
from pauchok.engine.game.view import count_unseen, is_all_known
from pauchok.engine.kernels.jit import Bytes, Longs, kernel, rare_routine
from pauchok.engine.kernels.vectors import bit_count
from pauchok.engine.search.card_sets import (
    cards_with_room,
    children_of,
    next_to_go_up,
    set_of,
)
from pauchok.engine.search.features import OUTLOOK_FEATURES
from pauchok.engine.search.known_stock import seen_in_stock
from pauchok.engine.search.scores import UNIT, Scores
from pauchok.engine.search.stock_moves import (
    card_in_place,
    deals_are_free,
    deals_in,
    deals_in_reach,
    place_after,
    row_size,
)

(
    _STOCK_MOVE_IN_HAND,
    _MORE_STOCK_MOVES,
    _STOCK_TO_SHIFT,
    _TURN_IN_HAND,
    _TURN_BY_STOCK,
    _TURN_IN_PROSPECT,
    _ROOM_FOR_UNSEEN,
    _ROOM_BY_STOCK,
    _ROOM_IN_PROSPECT,
    _ROOM_FOR_STOCK,
) = range(len(OUTLOOK_FEATURES))

_SHIFTED_TO_A_WEIGHT = 16  # these two keep the weights near one size
_WHOLE_SHARE = 4
_DEAL_COST = 1  # of each deal in a stock move, so that the nearer of two like cards is played
_FINISHING_STEP = UNIT // 4
_FINISHING_DEAL_COST = UNIT // 32


class Unseen(NamedTuple):
    """The cards that a player's view does not show."""

    counts: Bytes
    cards: Longs  # one set


def new_unseen() -> Unseen:
    return Unseen(np.zeros(FACES, np.uint8), np.zeros(1, np.int64))


@kernel
def note_unseen(unseen: Unseen, rules: Rules, view: Table) -> None:
    if not has_waste(rules):
        return
    count_unseen(rules, view, unseen.counts)
    unseen.cards[0] = 0
    for face in range(FACES):
        unseen.cards[0] |= set_of(face) if unseen.counts[face] else 0


@kernel
def _points(scores: Scores, feature: int, count: int) -> int:
    return int(np.int64(scores.outlook[feature])) * count


@kernel
def _covers(rules: Rules, table: Table) -> tuple[int, int]:
    """The cards that lie directly on a face-down card, and those of them that are exposed."""
    covers = exposed = 0
    for column in range(rules.columns):
        hidden = face_down_in(table, column)
        cover = set_of(card_at(table, column, hidden + 1)) if hidden else 0
        covers |= cover
        exposed |= cover if hidden + 1 == height(table, column) else 0
    return covers, exposed


@kernel
def _playable_stock(rules: Rules, table: Table, wanted: int) -> tuple[int, int]:
    """The wanted cards within reach, and how many cards playing the first of them would shift."""
    if not wanted or (rules.draw == 1 and deals_are_free(rules) and not deal_reveals(rules, table)):
        return wanted, 0
    playable, first = 0, row_size(table)
    for deals in range(deals_in_reach(rules, table) + 1):
        place = place_after(rules.draw, table, deals)
        card = set_of(card_in_place(table, place)) & wanted
        playable |= card
        first = min(first, place) if card else first
    return playable, row_size(table) - first if rules.draw > 1 else 0


@rare_routine
def outlook_score(scores: Scores, unseen: Unseen, rules: Rules, table: Table) -> int:
    """The features of OUTLOOK_FEATURES. Cards that are alike count as one."""
    room, up = cards_with_room(rules, table), next_to_go_up(rules, table)
    stock = seen_in_stock(table)
    playable, behind = _playable_stock(rules, table, stock & (room | up))
    score = _points(scores, _STOCK_MOVE_IN_HAND, playable != 0)
    score += _points(scores, _MORE_STOCK_MOVES, max(bit_count(playable) - 1, 0))
    score += _points(scores, _STOCK_TO_SHIFT, behind) // _SHIFTED_TO_A_WEIGHT
    score += _points(scores, _ROOM_FOR_STOCK, bit_count(stock & (room | up) & ~playable))

    by_stock = children_of(rules, playable & room) | (playable & up) << 1
    in_prospect = children_of(rules, stock) & ~by_stock
    covers, exposed = _covers(rules, table)
    free = covers & room | exposed & up
    score += _points(scores, _TURN_IN_HAND, bit_count(free))
    score += _points(scores, _TURN_BY_STOCK, bit_count(covers & ~free & by_stock))
    score += _points(scores, _TURN_IN_PROSPECT, bit_count(covers & ~free & in_prospect))

    cards = unseen.cards[0]
    placeless = cards & ~(room | up)
    shares = _points(scores, _ROOM_FOR_UNSEEN, bit_count(cards & (room | up)))
    shares += _points(scores, _ROOM_BY_STOCK, bit_count(placeless & by_stock))
    shares += _points(scores, _ROOM_IN_PROSPECT, bit_count(placeless & in_prospect))
    return score + _WHOLE_SHARE * shares // max(bit_count(cards), 1)


@kernel
def is_finishing(rules: Rules, table: Table) -> bool:
    """Weights for a waste learn to hold moves back, which has no point once all is known."""
    return has_waste(rules) and rules.one_by_one and is_all_known(rules, table)


@kernel
def paced_gain(gain: int, move: int, finishing: bool) -> int:
    """A move's gain less a little for its deals. To finish, cards count for going the right way."""
    if not finishing:
        return gain - _DEAL_COST * deals_in(move)
    steps = (target_of(move) == FOUNDATION) + (source_of(move) == WASTE)
    steps -= source_of(move) == FOUNDATION
    return gain // 8 + _FINISHING_STEP * steps - _FINISHING_DEAL_COST * deals_in(move)
