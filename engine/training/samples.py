"""Training games, and the positions in them with the chance that the network should give.

At each decision the chosen end and a few rivals meet the same imagined cards, which gives the
differences between them. The rest of the game gives their level, by TD(λ) with the luck taken out.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.moves import move_at, new_moves
from pauchok.engine.game.rules import Rules, apply_move
from pauchok.engine.game.table import Table, new_packed, new_table, pack, unpack
from pauchok.engine.game.view import hide, is_all_known
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, entry, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.ends import end_deals, end_value, end_visit
from pauchok.engine.players.evaluators import corrections
from pauchok.engine.players.expert.lookahead import (
    chance_after,
    chance_of,
    is_before_last_cards,
    opinion_of,
    shuffle_unseen,
    solved,
)
from pauchok.engine.players.expert.network import DEALING, NO_NETWORK, ONWARD, SHOWING
from pauchok.engine.players.expert.player import Expert, try_every_order
from pauchok.engine.players.planner import Planner, search, shows_a_card, write_end
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.search.tree import recall, visit_depth, visit_origin, visit_score

RIVALS = 4
_DECIDED = 0.003  # a game this near a win or a loss teaches little
_BREAK_OFF_ONE_IN = 3  # of such a game's decisions
_RATE_DEALS_ONE_IN = 3  # of the decisions that turn a card up: a rival that deals is costly to rate
# What a deal brings varies far more between rivals than what one card does. So deals get more
# rollouts, and their differences still count less.
_DEAL_ROLLOUTS_PER_CARD_ROLLOUT = 3
_DEAL_CONTRAST, _CARD_CONTRAST = 3, 8
_LAST_CARD_ROLLOUTS = 2  # the order of the last three cards seldom matters
# Rivals lie side by side. The first of them holds their number, and the others 0. `contrast`
# is how many times an error in their differences counts. `score` is the linear one, in points.
LABEL = np.dtype(
    [(name, "i1") for name in ("kind", "rivals", "contrast")] + [("score", "f4"), ("target", "f4")]
)
_DECISION = np.dtype([("first_sample", "i8"), ("prior", "f8"), ("expected", "f8"), ("found", "f8")])


class Samples(NamedTuple):
    positions: Bytes  # packed views
    labels: NDArray[Any]


class Recorder(NamedTuple):
    """The samples of a batch of games, and the arrays that it takes to make them."""

    samples: Samples
    written: Longs
    decisions: NDArray[Any]  # of the game in hand
    rollouts: int  # for each rival that turns a card up, when the game is in the balance
    bootstrap: float  # 1 − λ
    rivals: Longs  # their ranks
    table: Table
    shown: Table
    line: Shorts
    stream: Words


def new_recorder(rules: Rules, games: int, rollouts: int, bootstrap: float, seed: int) -> Recorder:
    room = games * rules.cards * (RIVALS + 1)  # each decision shows at least one card
    return Recorder(
        Samples(new_packed(room), np.zeros(room, LABEL)),
        np.zeros(1, np.int64),
        np.zeros(rules.cards, _DECISION),
        rollouts,
        bootstrap,
        np.zeros(RIVALS, np.int64),
        new_table(),
        new_table(),
        new_moves(MOVE_LIMIT),
        np.array([seed], np.uint64),
    )


@kernel
def _add_sample(recorder: Recorder, expert: Expert, rules: Rules, visit: int, kind: int) -> Any:
    """Add a position that the planner visited, and return its label."""
    recall(expert.planner.tree, rules, visit, recorder.shown)
    pack(recorder.shown, recorder.samples.positions[recorder.written[0]], 0)
    label = recorder.samples.labels[recorder.written[0]]
    label["kind"], label["rivals"], label["target"] = kind, 0, 0.0
    recorder.written[0] += 1
    return label


@kernel
def _pick_rivals(recorder: Recorder, planner: Planner, chosen: int) -> tuple[int, bool]:
    """The chosen end and one from each stretch of the rest. Returns how many, and if any deals."""
    ends = 0
    while shows_a_card(planner, ends):
        ends += 1
    recorder.rivals[0], rivals, deals = chosen, 1, end_deals(planner.ends, chosen)
    may_deal = deals or draw_below(recorder.stream, _RATE_DEALS_ONE_IN) == 0
    stretch = max(1, (ends - 1) // (RIVALS - 1))
    for place in range(min(ends, RIVALS) - 1):
        rank = 1 + place * stretch + draw_below(recorder.stream, stretch)
        rank = 0 if rank == chosen else rank
        if may_deal or not end_deals(planner.ends, rank):
            recorder.rivals[rivals] = rank
            rivals, deals = rivals + 1, deals or end_deals(planner.ends, rank)
    return rivals, deals


@routine
def _add_ends(recorder: Recorder, expert: Expert, rules: Rules, rivals: int, rollouts: int) -> None:
    """Add each rival, with its mean chance after the same imagined cards."""
    planner, rollout, stream = expert.planner, expert.rollout, recorder.stream
    unseen = shuffle_unseen(rollout, rules, recorder.shown, stream)
    for place in range(rivals):
        rank, chances = recorder.rivals[place], 0.0
        for draw in range(rollouts):
            chances += chance_after(rollout, rules, planner, rank, unseen, draw, stream)
        kind = DEALING if end_deals(planner.ends, rank) else SHOWING
        label = _add_sample(recorder, expert, rules, end_visit(planner.ends, rank), kind)
        correction = corrections(planner.evaluator, rules, recorder.shown)[kind]
        label["score"] = end_value(planner.ends, rank) - correction
        label["target"] = chances / max(rollouts, 1)


@kernel
def _rollouts_for(most: int, chance: float) -> int:
    """Fewer in a game that is all but won or lost."""
    return int(0.5 + most * 2 * math.sqrt(chance * (1 - chance)))


@kernel
def _rate_ends(recorder: Recorder, expert: Expert, rules: Rules, chosen: int, prior: float) -> int:
    """Returns the rollouts that each was given."""
    first = recorder.written[0]
    rivals, deals = _pick_rivals(recorder, expert.planner, chosen)
    rollouts = _rollouts_for(
        recorder.rollouts * (_DEAL_ROLLOUTS_PER_CARD_ROLLOUT if deals else 1), prior
    )
    if is_before_last_cards(rules, recorder.shown, 0):
        rollouts = min(rollouts, _LAST_CARD_ROLLOUTS)
    rivals = rivals if rollouts else 1
    _add_ends(recorder, expert, rules, rivals, rollouts)
    recorder.samples.labels[first]["rivals"] = rivals
    for sample in range(first, first + rivals):
        recorder.samples.labels[sample]["contrast"] = _DEAL_CONTRAST if deals else _CARD_CONTRAST
    return rollouts


@kernel
def _add_earlier_position(
    recorder: Recorder, expert: Expert, rules: Rules, rank: int, mean: float
) -> None:
    """One position on the way to an end, for the output that guides the search."""
    tree, ends = expert.planner.tree, expert.planner.ends
    visit = end_visit(ends, rank)
    visit = visit if end_deals(ends, rank) else visit_origin(tree, visit)
    for _ in range(draw_below(recorder.stream, visit_depth(tree, visit) + 1)):
        visit = visit_origin(tree, visit)
    label = _add_sample(recorder, expert, rules, visit, ONWARD)
    label["rivals"], label["score"], label["target"] = 1, visit_score(tree, visit), mean


@kernel
def _decide(recorder: Recorder, expert: Expert, rules: Rules, decision: Any) -> None:
    """Play the best end of the search just made."""
    chosen, stream = 0, recorder.stream
    if is_before_last_cards(rules, recorder.shown, 0):
        chosen = try_every_order(expert, rules, recorder.shown, stream)
    decision["first_sample"] = recorder.written[0]
    rollouts = _rate_ends(recorder, expert, rules, chosen, decision["prior"])
    decision["expected"] = recorder.samples.labels[decision["first_sample"]]["target"]
    _add_earlier_position(recorder, expert, rules, chosen, decision["expected"])
    for index in range(write_end(expert.planner, chosen, recorder.line)):
        apply_move(rules, recorder.table, move_at(recorder.line, index))
    hide(rules, recorder.table, recorder.shown)
    decision["found"] = (
        chance_of(expert.rollout, rules, recorder.shown, stream) if rollouts else 0.0
    )


@kernel
def _play(recorder: Recorder, expert: Expert, rules: Rules) -> tuple[int, float]:
    """Returns the number of decisions, and the result."""
    planner, made = expert.planner, 0
    while not is_all_known(rules, recorder.table):
        hide(rules, recorder.table, recorder.shown)
        search(planner, rules, recorder.shown, recorder.stream)
        if not shows_a_card(planner, 0):
            return made, 0.0
        prior = 0.5 if planner.evaluator.points_per_logit == NO_NETWORK else opinion_of(planner, 0)
        if min(prior, 1 - prior) < _DECIDED and draw_below(recorder.stream, _BREAK_OFF_ONE_IN) == 0:
            return made, prior
        recorder.decisions[made]["prior"] = prior
        _decide(recorder, expert, rules, recorder.decisions[made])
        made += 1
    return made, solved(expert.rollout, rules, recorder.table, expert.endgame_budget)


@kernel
def _add_td_targets(recorder: Recorder, decisions: int, result: float) -> float:
    """Raise each decision's targets by how much better the game went than a short search foresaw.

    Returns the result less its luck.
    """
    worth, end = result, recorder.written[0]
    for index in range(decisions - 1, -1, -1):
        decision = recorder.decisions[index]
        for sample in range(decision["first_sample"], end):
            recorder.samples.labels[sample]["target"] += worth - decision["found"]
        luck, end = decision["found"] - decision["expected"], decision["first_sample"]
        worth, result = worth - luck, result - luck
        worth += recorder.bootstrap * (decision["prior"] - worth)
    return result


@entry
def play_training_games(recorder: Recorder, expert: Expert, rules: Rules, openings: Bytes) -> float:
    """Returns the win rate, with much of the luck taken out."""
    wins = 0.0
    for game in range(len(openings)):
        unpack(openings[game], 0, recorder.table)
        decisions, result = _play(recorder, expert, rules)
        wins += _add_td_targets(recorder, decisions, result)
    return wins / len(openings)
