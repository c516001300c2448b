"""A position's score under a set of weights, and the change that a move makes to it."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import (
    CODES,
    FACE_DOWN,
    FLOOR,
    UNSEEN,
    face_of,
    is_face_down,
)
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import (
    FOUNDATION,
    from_column,
    head_card,
    head_level,
    move_at,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    builds_on,
    empty_column_takes,
    has_waste,
    is_joined,
)
from pauchok.engine.game.table import (
    WASTE,
    Table,
    card_at,
    empty_count,
    height,
    redeals,
    removed_count,
    stock_size,
    waste_size,
)
from pauchok.engine.kernels.jit import Shorts, at, kernel, rare_routine, routine
from pauchok.engine.search.features import (
    COVERS,
    LIGHT_COVERS,
    LINKS,
    OUTLOOK_FEATURES,
    STOCK_LINKS,
    Cards,
    PairFeature,
)
from pauchok.engine.search.pruning import empties_after
from pauchok.engine.search.stock_moves import (
    card_in_place,
    deals_in,
    moved_card,
    place_after,
    row_size,
    turns_waste_over,
)

UNIT = 1024  # what the largest weight is worth, so only the weights' ratios matter
_CARDS_TO_A_WEIGHT = 16  # for `still_to_turn`, which keeps its weight near the others' size

_FAMILIES = (LINKS, COVERS, LIGHT_COVERS, STOCK_LINKS)
LINK, COVER, LIGHT_COVER, STOCK_LINK = range(len(_FAMILIES))


class Scores(NamedTuple):
    pairs: Shorts  # by family, upper card and lower card
    outlook: Shorts  # in the order of OUTLOOK_FEATURES
    empty_column: int
    more_empty: int
    empty_before_deal: int
    removed: int
    wait_to_deal: int
    not_dealing: int
    room_to_turn: int
    slow_turn: int
    moves_in_hand: int
    still_to_turn: int


@functools.cache
def _pair_values(feature: PairFeature) -> Shorts:
    """A feature's value for every pair of cards, in 1/UNIT."""
    codes = np.arange(CODES)
    values = feature(Cards(codes[None, :]), Cards(codes[:, None])) * np.ones((CODES, CODES))
    return np.asarray(np.rint(values * UNIT), np.int16).ravel()


def pair_table(family: Mapping[str, PairFeature], points: Mapping[str, int]) -> Shorts:
    table = np.zeros(CODES * CODES, np.int32)
    for name, feature in family.items():
        if points.get(name):
            table += _pair_values(feature) * np.int32(points[name])
    return (table // UNIT).astype(np.int16)


def to_points(weights: Mapping[str, float]) -> dict[str, int]:
    largest = max(map(abs, weights.values()), default=0) or 1
    return {name: round(weight / largest * UNIT) for name, weight in weights.items()}


def build_scores(points: Mapping[str, int]) -> Scores:
    whole_table = {name: points.get(name, 0) for name in Scores._fields[2:]}
    whole_table["removed"] += points.get("in_suit", 0)
    pairs = np.concatenate([pair_table(family, points) for family in _FAMILIES])
    outlook = np.array([points.get(name, 0) for name in OUTLOOK_FEATURES], np.int16)
    return Scores(pairs, outlook, **whole_table)


@kernel
def pair_score(pairs: Shorts, family: int, lower: int, upper: int) -> int:
    return int(np.int64(pairs[at((family * CODES + upper) * CODES + lower)]))


@kernel
def _cover_family(rules: Rules, lower: int, head: int) -> int:
    return LIGHT_COVER if builds_on(rules, lower, head) else COVER


@kernel
def _covering(scores: Scores, family: int, table: Table, column: int, level: int, card: int) -> int:
    """What `card` scores for lying over a column's cards from `level` down."""
    score, lower = 0, card_at(table, column, level)
    while lower != FLOOR:
        score += pair_score(scores.pairs, family, lower, card)
        level -= 1
        lower = card_at(table, column, level)
    return score


@kernel
def _placement(
    scores: Scores, rules: Rules, table: Table, column: int, level: int, card: int
) -> int:
    """What `card` scores at this level of a column, given the cards beneath."""
    lower = card_at(table, column, level - 1)
    score = pair_score(scores.pairs, LINK, lower, card)
    if card == FACE_DOWN | UNSEEN or is_joined(rules, lower, card):
        return score
    return score + _covering(
        scores, _cover_family(rules, lower, card), table, column, level - 1, card
    )


@kernel
def _empties_score(scores: Scores, rules: Rules, table: Table, empties: int) -> int:
    if empties == 0:
        return 0
    will_be_dealt_on = stock_size(table) > 0 and not has_waste(rules)
    before_deal = empties * scores.empty_before_deal if will_be_dealt_on else 0
    return scores.empty_column + (empties - 1) * scores.more_empty + before_deal


@kernel
def _empties_gain(scores: Scores, rules: Rules, table: Table, empties: int, move: int) -> int:
    room = empties_after(table, empties, move)
    if room == empties:
        return 0
    after = _empties_score(scores, rules, table, room)
    return after - _empties_score(scores, rules, table, empties)


@kernel
def _still_to_turn(rules: Rules, row: int, turned: int, passes_made: int) -> int:
    later_passes = 0 if rules.passes == UNLIMITED else rules.passes - 1 - passes_made
    return row - turned + later_passes * row


@kernel
def _stock_link(scores: Scores, table: Table, before: int, place: int) -> int:
    card = card_in_place(table, place)
    return pair_score(scores.pairs, STOCK_LINK, card_in_place(table, before), card)


@kernel
def _stock_score(scores: Scores, rules: Rules, table: Table) -> int:
    to_turn = _still_to_turn(rules, row_size(table), waste_size(table), redeals(table))
    score = to_turn * (scores.still_to_turn // _CARDS_TO_A_WEIGHT)
    for place in range(1, row_size(table) + 1):
        score += _stock_link(scores, table, place - 1, place)
    return score


@kernel
def _stock_gain(scores: Scores, rules: Rules, table: Table, deals: int) -> int:
    """From making some deals, and taking the card that is then on top of the waste."""
    row, place = row_size(table), place_after(rules.draw, table, deals)
    passes_made = redeals(table) + turns_waste_over(rules.draw, table, deals)
    to_turn = _still_to_turn(rules, row - 1, place - 1, passes_made)
    to_turn -= _still_to_turn(rules, row, waste_size(table), redeals(table))
    gain = to_turn * (scores.still_to_turn // _CARDS_TO_A_WEIGHT)
    gain += _stock_link(scores, table, place - 1, place + 1)
    gain -= _stock_link(scores, table, place, place + 1)
    return gain - _stock_link(scores, table, place - 1, place)


@routine
def score_table(scores: Scores, rules: Rules, table: Table) -> int:
    score = _empties_score(scores, rules, table, empty_count(table, rules.columns))
    for column in range(rules.columns):
        for level in range(1, height(table, column) + 1):
            score += _placement(scores, rules, table, column, level, card_at(table, column, level))
    if has_waste(rules):
        score += _stock_score(scores, rules, table)
    return score + scores.removed * removed_count(table)


@rare_routine
def carried_gain(scores: Scores, rules: Rules, table: Table, move: int) -> int:
    """Groups that ride on the one that moves now cover another column's cards."""
    source, target, head = source_of(move), target_of(move), head_level(table, move)
    gain = 0
    for level in range(head + 1, height(table, source) + 1):
        lower, card = card_at(table, source, level - 1), card_at(table, source, level)
        if not is_joined(rules, lower, card):
            family = _cover_family(rules, lower, card)
            gain += _covering(scores, family, table, target, height(table, target), card)
            gain -= _covering(scores, family, table, source, head - 1, card)
    return gain


@rare_routine
def _arrival_gain(scores: Scores, rules: Rules, table: Table, empties: int, move: int) -> int:
    """Of a move from the waste, the stock or a foundation."""
    target, gain = target_of(move), -scores.removed
    if source_of(move) == WASTE:
        gain = _stock_gain(scores, rules, table, deals_in(move))
    if target == FOUNDATION:
        return gain + scores.removed
    card = moved_card(rules, table, move)
    gain += _placement(scores, rules, table, target, height(table, target) + 1, card)
    return gain + _empties_gain(scores, rules, table, empties, move)


@kernel
def move_gain(scores: Scores, rules: Rules, table: Table, empties: int, move: int) -> int:
    """The change in score, without making the move. It does not foresee a whole run leaving."""
    if not from_column(move):
        return _arrival_gain(scores, rules, table, empties, move)
    source, target, level = source_of(move), target_of(move), head_level(table, move)
    head, uncovered = head_card(table, move), uncovered_card(table, move)
    gain = -_placement(scores, rules, table, source, level, head)
    if is_face_down(uncovered):
        gain += _placement(scores, rules, table, source, level - 1, face_of(uncovered))
        gain -= _placement(scores, rules, table, source, level - 1, uncovered)
    if target == FOUNDATION:
        gain += scores.removed
    else:
        gain += _placement(scores, rules, table, target, height(table, target) + 1, head)
        if rules.any_cards:
            gain += carried_gain(scores, rules, table, move)
    return gain + _empties_gain(scores, rules, table, empties, move)


@kernel
def is_one_way(rules: Rules, table: Table, move: int) -> bool:
    """Can the move not be taken straight back? A game holds only so many of these.

    A move to a foundation always counts. So where cards return, the count is limited only for a
    player that takes none back without a gain that lasts.
    """
    if not from_column(move):
        return source_of(move) == WASTE
    head, uncovered = head_card(table, move), uncovered_card(table, move)
    if target_of(move) == FOUNDATION:
        return True
    if uncovered == FLOOR:
        return not empty_column_takes(rules, head)
    return not builds_on(rules, uncovered, head)


@routine
def count_one_way_moves(rules: Rules, table: Table, moves: Shorts) -> int:
    count = 0
    for index in range(table_moves(rules, table, moves)):
        count += is_one_way(rules, table, move_at(moves, index))
    return count
