"""Rollouts from an end: imagine the next cards, search on a little, and take the chance found.

Every end of one decision meets the same imagined cards, so luck cancels between them.
"""

import math
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN, RANKS, UNSEEN, make_card
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.rules import Rules, apply_move, has_waste
from pauchok.engine.game.table import (
    STOCK,
    Table,
    face_down_count,
    face_down_in,
    height,
    set_card,
    stock_size,
    top_card,
)
from pauchok.engine.game.view import count_unseen, hide, list_unseen, unseen_stock
from pauchok.engine.kernels.jit import Bytes, Words, at, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.ends import end_deals, end_value, end_visit
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.planner import Planner, has_real_end, search
from pauchok.engine.search.tree import Tree, recall
from pauchok.engine.solver.search import Guide, Outcome
from pauchok.engine.solver.search import search as solve

LAST_CARDS = 3  # so few that every order of them can be tried


class RolloutSearch(NamedTuple):
    """The short search that values a view, and the arrays that it imagines cards in."""

    planner: Planner
    guide: Guide
    tree: Tree
    solver_budget: int
    counts: Bytes
    unseen: Bytes
    imagined: Table
    shown: Table
    stop: Bytes


@routine
def shuffle_unseen(rollout: RolloutSearch, rules: Rules, view: Table, stream: Words) -> int:
    """Put the cards that a view does not show in a random order, and return their number."""
    count_unseen(rules, view, rollout.counts)
    count, cards = list_unseen(rollout.counts, rollout.unseen), rollout.unseen
    for place in range(1, count):
        pick = at(draw_below(stream, place + 1))
        cards[place], cards[pick] = cards[pick], cards[place]
    return count


@routine
def spread_unseen(rollout: RolloutSearch, count: int, stream: Words) -> None:
    """Reorder the cards just shuffled, so that any first few are a fair share of each rank.

    That suits samples of one card. A deal of such cards would hold too few pairs.
    """
    stride = count * 5 // 13  # near the golden section, which spreads them most evenly
    while math.gcd(stride, count) != 1:
        stride += 1
    place = draw_below(stream, count)
    for rank in range(1, RANKS + 1):
        for suit in range(4):
            for _ in range(rollout.counts[at(make_card(rank, suit))]):
                rollout.unseen[at(place)] = make_card(rank, suit)
                place = (place + stride) % count


@kernel
def _imagined_card(rollout: RolloutSearch, count: int, sample: int, place: int) -> int:
    """Each sample rotates the shuffled cards by one more; after `count`, their order is reversed.

    So each place gets each card once in `count` samples, and six samples are all six orders
    of three cards.
    """
    step = place if sample // count % 2 == 0 else count - place
    return int(np.int64(rollout.unseen[at((sample + step) % count)]))


@kernel
def first_to_show(rollout: RolloutSearch, count: int, sample: int) -> int:
    return _imagined_card(rollout, count, sample, 0)


@kernel
def needs_reshuffle(count: int, sample: int) -> bool:
    """Have the samples before this one used every rotation of the shuffled cards?"""
    return sample > 0 and sample % (2 * count) == 0


@kernel
def _imagine_cards(rollout: RolloutSearch, rules: Rules, count: int, sample: int) -> None:
    """Name the unknown cards, those about to show first."""
    table, place = rollout.imagined, 0
    for column in range(rules.columns):
        if top_card(table, column) == UNSEEN:
            set_card(
                table, column, height(table, column), _imagined_card(rollout, count, sample, place)
            )
            place += 1
    for level in range(unseen_stock(table), 0, -1):
        set_card(table, STOCK, level, _imagined_card(rollout, count, sample, place))
        place += 1
    for column in range(rules.columns):
        for level in range(1, face_down_in(table, column) + 1):
            set_card(
                table, column, level, FACE_DOWN | _imagined_card(rollout, count, sample, place)
            )
            place += 1


@kernel
def opinion_of(planner: Planner, rank: int) -> float:
    """The network's chance of a win after one of the planner's ends."""
    return win_chance(end_value(planner.ends, rank) / planner.evaluator.points_per_logit)


@kernel
def _names_every_card(rules: Rules, view: Table) -> bool:
    return top_card(view, STOCK) != UNSEEN and face_down_count(view, rules.columns) == 0


@kernel
def is_before_last_cards(rules: Rules, view: Table, deals: int) -> bool:
    """After so many deals, will the stock's last three cards be all that is hidden?"""
    left = 0 if has_waste(rules) else stock_size(view) - deals * rules.columns
    return 0 < left <= min(LAST_CARDS, rules.columns) and face_down_count(view, rules.columns) == 0


@kernel
def solved(rollout: RolloutSearch, rules: Rules, table: Table, budget: int) -> float:
    """As a chance: 1 if the solver finds a win, and else 0."""
    outcome, _ = solve(rollout.guide, rollout.tree, rules, table, budget, rollout.stop)
    return 1.0 if outcome == Outcome.WON else 0.0


@routine
def chance_of(rollout: RolloutSearch, rules: Rules, view: Table, stream: Words) -> float:
    """A view's chance of a win: by a short search with the network, or by the solver."""
    if _names_every_card(rules, view):
        return solved(rollout, rules, view, rollout.solver_budget)
    search(rollout.planner, rules, view, stream)
    return opinion_of(rollout.planner, 0) if has_real_end(rollout.planner) else 0.0


@routine
def _imagine_end(
    rollout: RolloutSearch, rules: Rules, planner: Planner, rank: int, count: int, sample: int
) -> None:
    recall(planner.tree, rules, end_visit(planner.ends, rank), rollout.imagined)
    _imagine_cards(rollout, rules, count, sample)
    if end_deals(planner.ends, rank):
        apply_move(rules, rollout.imagined, DEAL)


@kernel
def chance_after(
    rollout: RolloutSearch,
    rules: Rules,
    planner: Planner,
    rank: int,
    count: int,
    sample: int,
    stream: Words,
) -> float:
    """The chance of a win after one of `planner`'s ends, in one sample of the unseen cards."""
    _imagine_end(rollout, rules, planner, rank, count, sample)
    hide(rules, rollout.imagined, rollout.shown)
    return chance_of(rollout, rules, rollout.shown, stream)


@kernel
def solved_after(
    rollout: RolloutSearch, rules: Rules, planner: Planner, rank: int, count: int, sample: int
) -> float:
    """The same, if the whole sample were known. It flatters lines that need luck, so it will do
    only where no more than the last cards are left, whose order seldom matters.
    """
    _imagine_end(rollout, rules, planner, rank, count, sample)
    return solved(rollout, rules, rollout.imagined, rollout.solver_budget)
