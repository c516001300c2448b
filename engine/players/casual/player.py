"""Choosing a move by lot: a multinomial logit over what a person notices about each move.

A short search gives a plan, and its next move is one choice among all. The plan is kept while the
player follows it. Given the plan, a logged move has an exact likelihood.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import KING
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import DEAL, FOUNDATION, MAX_MOVES, move_at, new_moves, target_of
from pauchok.engine.game.rules import Rules, apply_move, can_deal, deal_reveals, has_waste, is_won
from pauchok.engine.game.table import Table, empty_count
from pauchok.engine.kernels.jit import Longs, Shorts, Words, at, implements, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.casual.short_sight import (
    can_remember_more,
    forget_tables,
    new_short_planner,
    remember_table,
    rule_out_earlier_tables,
)
from pauchok.engine.players.planner import Planner, has_real_end, search, write_end
from pauchok.engine.players.referee import MOVE_LIMIT, RESIGN, choose_line
from pauchok.engine.search.facts import (
    empties_column,
    face_down,
    from_foundation,
    from_waste,
    goes_up,
    in_suit,
    leaves_parent,
    longer_run,
    opens_move,
    rank,
    to_empty,
    turns_up,
)
from pauchok.engine.search.keys import forget_all, is_new, key_after, position_key
from pauchok.engine.search.own_features import OwnFeatures
from pauchok.engine.search.pruning import is_idle_split, must_fill_columns
from pauchok.engine.search.scores import UNIT, Scores, move_gain

PLANNED = 0  # the place of the plan's move among the choices
_MOST_CHOICES = MAX_MOVES + 2
_STEPS = 256  # to a doubling of the odds
_BEST_ODDS = 2**20  # so that the sum over all choices is within reach of `draw_below`
_FALLING_ODDS = np.rint(_BEST_ODDS * 0.5 ** (np.arange(_STEPS) / _STEPS)).astype(np.int64)
_SETTLED = 8  # detours from the plan, after which its pull grows no more
_MOST_DETOURS = 16  # between one new card and the next, whatever the likings
_DEEPEST = 6  # face-down cards that are counted
_NEXT, _LENGTH, _DETOURS = range(3)


class Cue(IntEnum):
    """What is noticed about a choice. UNIT stands for yes, and for the most of a quantity."""

    PLAN = 0
    GAIN = 1
    TURNING_UP = 2
    SUIT = 3
    GOING_UP = 4
    EMPTYING = 5
    LONGER_RUNS = 6
    OPENING = 7
    HIGH_CARDS = 8
    DIGGING = 9
    FILLING = 10
    SHIFTING = 11
    SPLITTING = 12
    DEALING_EARLY = 13
    GIVING_UP = 14
    FILLING_TO_DEAL = 15
    SETTLING_DOWN = 16  # the plan again, and more so after each detour
    TURNING_STOCK = 17
    WASTE_CARDS = 18


_CUES = len(Cue)


class Casual(NamedTuple):
    planner: Planner
    likings: Longs  # by cue, in steps
    plan: Shorts
    progress: Longs  # through the plan, and the detours from it since the last new card
    legal: Shorts
    choices: Shorts
    cues: Shorts  # by choice and cue
    appeal: Longs  # by choice: the logarithm of its odds, in steps

    @property
    def own(self) -> OwnFeatures:
        return self.planner.own


class Style(NamedTuple):
    budget: float  # positions searched for a plan
    noise: float  # in the worth of each plan, as a share of the largest weight
    likings: NDArray[np.float64]  # by cue; 1 doubles the odds of the choices that have it


def new_casual(rules: Rules, scores: Scores, style: Style, own: OwnFeatures) -> Casual:
    return Casual(
        planner=new_short_planner(rules, scores, style.budget, round(style.noise * UNIT), own),
        likings=np.rint(style.likings * _STEPS).astype(np.int64),
        plan=new_moves(MOVE_LIMIT),
        progress=np.zeros(3, np.int64),
        legal=new_moves(),
        choices=new_moves(_MOST_CHOICES),
        cues=np.zeros((_MOST_CHOICES, _CUES), np.int16),
        appeal=np.zeros(_MOST_CHOICES, np.int64),
    )


@kernel
def start_afresh(state: Casual) -> None:
    """A new card ends the plan, and no table from before it can come again."""
    forget_tables(state.planner.evaluator)
    state.progress[_NEXT] = state.progress[_LENGTH] = state.progress[_DETOURS] = 0


@kernel
def _start_listing(state: Casual, rules: Rules, view: Table) -> np.uint64:
    """Returns the view's key, for `_leads_somewhere_new`."""
    forget_all(state.planner.tree.keys)
    rule_out_earlier_tables(state.planner.evaluator)
    return position_key(state.planner.tree.keys, rules, view, False)


@kernel
def _leads_somewhere_new(state: Casual, view: Table, key: np.uint64, move: int) -> bool:
    """To no earlier table, nor to that of a move that was asked about before."""
    keys = state.planner.tree.keys
    return is_new(keys, key_after(keys, view, key, move))


@kernel
def _fills_to_deal(rules: Rules, view: Table, move: int) -> bool:
    fills = to_empty(rules, view, move) and not empties_column(rules, view, move)
    return fills and must_fill_columns(rules, view)


@routine
def _best_filler(state: Casual, rules: Rules, view: Table) -> int:
    """RESIGN if no move helps to allow a deal."""
    key, empties = _start_listing(state, rules, view), empty_count(view, rules.columns)
    best, best_gain = RESIGN, 0
    for index in range(table_moves(rules, view, state.legal)):
        move = move_at(state.legal, index)
        if _fills_to_deal(rules, view, move) and _leads_somewhere_new(state, view, key, move):
            gain = move_gain(state.planner.scores, rules, view, empties, move)
            if best == RESIGN or gain > best_gain:
                best, best_gain = move, gain
    return best


@kernel
def _make_plan(state: Casual, rules: Rules, view: Table, stream: Words) -> int:
    """Returns its length. Even a player who sees no way on knows to fill the columns and deal."""
    search(state.planner, rules, view, stream)
    # Where a deal must wait until no move is left, a filler would have to go straight back.
    wants_filler = not (has_real_end(state.planner) or rules.deal_when_stuck)
    filler = _best_filler(state, rules, view) if wants_filler else RESIGN
    state.plan[0] = filler
    return max(1, write_end(state.planner, 0, state.plan)) if filler == RESIGN else 1


@kernel
def _planned_move(state: Casual, rules: Rules, view: Table, stream: Words) -> int:
    if state.progress[_NEXT] == state.progress[_LENGTH]:
        state.progress[_NEXT], state.progress[_LENGTH] = 0, _make_plan(state, rules, view, stream)
    return move_at(state.plan, state.progress[_NEXT])


@kernel
def keep_or_drop_plan(state: Casual, move: int) -> None:
    if move == move_at(state.choices, PLANNED):
        state.progress[_NEXT] += 1
        return
    state.progress[_NEXT] = state.progress[_LENGTH]
    if target_of(move) != FOUNDATION:
        state.progress[_DETOURS] += 1


@kernel
def _notice(
    state: Casual, rules: Rules, view: Table, move: int, planned: bool, cues: Shorts
) -> None:
    """The drawbacks of a planned move are not held against it: the player knows what it is for."""
    empties = empty_count(view, rules.columns)
    gain = move_gain(state.planner.scores, rules, view, empties, move)
    cues[Cue.GAIN.value] = min(max(gain, 0 if planned else -UNIT), UNIT)
    cues[Cue.TURNING_UP.value] = UNIT * turns_up(rules, view, move)
    cues[Cue.SUIT.value] = UNIT * in_suit(rules, view, move)
    cues[Cue.GOING_UP.value] = UNIT * goes_up(rules, view, move)
    cues[Cue.EMPTYING.value] = UNIT * empties_column(rules, view, move)
    cues[Cue.LONGER_RUNS.value] = UNIT * longer_run(rules, view, move)
    cues[Cue.OPENING.value] = UNIT * opens_move(rules, view, move)
    cues[Cue.HIGH_CARDS.value] = UNIT * rank(rules, view, move) // KING
    cues[Cue.DIGGING.value] = UNIT * min(face_down(rules, view, move), _DEEPEST) // _DEEPEST
    cues[Cue.WASTE_CARDS.value] = UNIT * from_waste(rules, view, move)
    if planned:
        cues[Cue.FILLING_TO_DEAL.value] = UNIT * _fills_to_deal(rules, view, move)
        return
    shifts = leaves_parent(rules, view, move) and not goes_up(rules, view, move)
    cues[Cue.SHIFTING.value] = UNIT * shifts
    cues[Cue.FILLING.value] = UNIT * to_empty(rules, view, move)
    undoes_work = is_idle_split(rules, view, move) or from_foundation(rules, view, move)
    cues[Cue.SPLITTING.value] = UNIT * undoes_work


@routine
def _add_choice(state: Casual, rules: Rules, view: Table, move: int, count: int) -> int:
    cues, planned = state.cues[at(count)], count == PLANNED
    for cue in range(_CUES):
        cues[cue] = 0
    if move not in (DEAL, RESIGN):
        _notice(state, rules, view, move, planned, cues)
    cues[Cue.PLAN.value] = UNIT * planned
    cues[Cue.SETTLING_DOWN.value] = (
        UNIT * planned * min(state.progress[_DETOURS], _SETTLED) // _SETTLED
    )
    cues[Cue.TURNING_STOCK.value] = UNIT * (move == DEAL and planned and has_waste(rules))
    cues[Cue.DEALING_EARLY.value] = UNIT * (move == DEAL and not planned)
    cues[Cue.GIVING_UP.value] = UNIT * (move == RESIGN and not planned)
    appeal = 0
    for cue in range(_CUES):
        appeal += state.likings[cue] * cues[cue]
    state.choices[at(count)], state.appeal[at(count)] = move, appeal // UNIT
    return count + 1


@routine
def list_choices(state: Casual, rules: Rules, view: Table, stream: Words) -> int:
    """One move to each new table, the deal and giving up. Returns how many there are."""
    planner = state.planner
    remember_table(planner.evaluator, position_key(planner.tree.keys, rules, view, False))
    planned = _planned_move(state, rules, view, stream)
    count = _add_choice(state, rules, view, planned, PLANNED)
    key = _start_listing(state, rules, view)
    if planned not in (DEAL, RESIGN):
        _leads_somewhere_new(state, view, key, planned)
    for index in range(table_moves(rules, view, state.legal)):
        move = move_at(state.legal, index)
        if _leads_somewhere_new(state, view, key, move):
            count = _add_choice(state, rules, view, move, count)
    if planned != DEAL and can_deal(rules, view):
        count = _add_choice(state, rules, view, DEAL, count)
    return count if planned == RESIGN else _add_choice(state, rules, view, RESIGN, count)


@kernel
def _odds(shortfall: int) -> int:
    """Of a choice whose appeal is this far below the best."""
    return int(_FALLING_ODDS[at(shortfall % _STEPS)] >> min(shortfall // _STEPS, 62))


@kernel
def _draw_move(state: Casual, count: int, stream: Words) -> int:
    if state.progress[_DETOURS] >= _MOST_DETOURS:
        return move_at(state.choices, PLANNED)
    best, total = state.appeal[PLANNED], 0
    for choice in range(count):
        best = max(best, state.appeal[at(choice)])
    for choice in range(count):
        total += _odds(best - state.appeal[at(choice)])
    lot, choice = draw_below(stream, total), -1
    while lot >= 0:
        choice += 1
        lot -= _odds(best - state.appeal[at(choice)])
    return move_at(state.choices, choice)


@implements(choose_line, Casual)
def _play(state: Casual, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    start_afresh(state)
    length = 0
    while can_remember_more(state.planner.evaluator) and length + 1 < len(line):
        move = _draw_move(state, list_choices(state, rules, view, stream), stream)
        line[at(length)] = move
        length += 1
        if move == RESIGN or (move == DEAL and deal_reveals(rules, view)):
            return length
        if apply_move(rules, view, move) or is_won(rules, view):
            return length
        keep_or_drop_plan(state, move)
    line[at(length)] = RESIGN
    return length + 1
