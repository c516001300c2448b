"""Training games, and the positions in them with what the network should have said.

At each decision the chosen end and a few rivals meet the same imagined cards, which gives the
differences between them. The rest of the game gives their level, by TD(λ) with the luck taken out.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import Rules, apply_move, move_at, new_moves
from pauchok.engine.game.table import Table, new_packed, new_table, pack, unpack
from pauchok.engine.game.view import hide, is_all_known
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, entry, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.ends import end_deals, end_visit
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
from pauchok.engine.players.expert.race import samples_for
from pauchok.engine.players.planner import Planner, search, shows_a_card, write_end
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.search.tree import recall, visit_depth, visit_origin

RIVALS = 4
_DECIDED = 0.003  # a game this near a win or a loss teaches little
_BREAK_OFF_ONE_IN = 3  # of such a game's decisions
_RATE_DEALS_ONE_IN = 5  # of the decisions that turn a card up: a rival that deals is dear to rate
# What a deal brings varies far more between rivals than what one card does. So deals get more
# samples, and their differences still count less.
_DEAL_SAMPLES_PER_CARD_SAMPLE = 3
_DEAL_CONTRAST, _CARD_CONTRAST = 3, 8
_LAST_CARD_SAMPLES = 2  # the order of the last three cards seldom matters
# Rivals lie side by side. The first of them holds their number, and the others 0. Its `contrast`
# is how many times an error in their differences counts.
LABEL = np.dtype([("kind", "i1"), ("rivals", "i1"), ("contrast", "i1"), ("target", "f4")])
_DECISION = np.dtype(
    [("first_lesson", "i8"), ("opinion", "f8"), ("expected", "f8"), ("found", "f8")]
)


class Lessons(NamedTuple):
    positions: Bytes  # packed views
    labels: NDArray[Any]


class Notebook(NamedTuple):
    lessons: Lessons
    written: Longs
    decisions: NDArray[Any]  # of the game in hand
    samples: int  # for each rival that turns a card up, when the game is in the balance
    trust: float  # 1 − λ
    rivals: Longs  # their ranks
    table: Table
    shown: Table
    line: Shorts
    stream: Words


def new_notebook(rules: Rules, games: int, samples: int, trust: float, seed: int) -> Notebook:
    room = games * rules.cards * (RIVALS + 1)  # each decision shows at least one card
    return Notebook(
        Lessons(new_packed(room), np.zeros(room, LABEL)),
        np.zeros(1, np.int64),
        np.zeros(rules.cards, _DECISION),
        samples,
        trust,
        np.zeros(RIVALS, np.int64),
        new_table(),
        new_table(),
        new_moves(MOVE_LIMIT),
        np.array([seed], np.uint64),
    )


@kernel
def _note(notebook: Notebook, expert: Expert, rules: Rules, visit: int, kind: int) -> Any:
    """Add a position that the planner visited, and return its label."""
    recall(expert.planner.tree, rules, visit, notebook.shown)
    pack(notebook.shown, notebook.lessons.positions[notebook.written[0]], 0)
    label = notebook.lessons.labels[notebook.written[0]]
    label["kind"], label["rivals"], label["target"] = kind, 0, 0.0
    notebook.written[0] += 1
    return label


@kernel
def _pick_rivals(notebook: Notebook, planner: Planner, chosen: int) -> tuple[int, bool]:
    """The chosen end and one from each stretch of the rest. Returns how many, and if any deals."""
    ends = 0
    while shows_a_card(planner, ends):
        ends += 1
    notebook.rivals[0], rivals, deals = chosen, 1, end_deals(planner.ends, chosen)
    may_deal = deals or draw_below(notebook.stream, _RATE_DEALS_ONE_IN) == 0
    stretch = max(1, (ends - 1) // (RIVALS - 1))
    for place in range(min(ends, RIVALS) - 1):
        rank = 1 + place * stretch + draw_below(notebook.stream, stretch)
        rank = 0 if rank == chosen else rank
        if may_deal or not end_deals(planner.ends, rank):
            notebook.rivals[rivals] = rank
            rivals, deals = rivals + 1, deals or end_deals(planner.ends, rank)
    return rivals, deals


@routine
def _note_ends(notebook: Notebook, expert: Expert, rules: Rules, rivals: int, samples: int) -> None:
    """Add each rival, with its mean chance after the same imagined cards."""
    planner, scout, stream = expert.planner, expert.scout, notebook.stream
    unseen = shuffle_unseen(scout, rules, notebook.shown, stream)
    for place in range(rivals):
        rank, chances = notebook.rivals[place], 0.0
        for sample in range(samples):
            chances += chance_after(scout, rules, planner, rank, unseen, sample, stream)
        kind = DEALING if end_deals(planner.ends, rank) else SHOWING
        label = _note(notebook, expert, rules, end_visit(planner.ends, rank), kind)
        label["target"] = chances / max(samples, 1)


@kernel
def _rate_ends(
    notebook: Notebook, expert: Expert, rules: Rules, chosen: int, opinion: float
) -> int:
    """Returns the samples that each was given."""
    first = notebook.lessons.labels[notebook.written[0]]
    rivals, deals = _pick_rivals(notebook, expert.planner, chosen)
    samples = samples_for(
        notebook.samples * (_DEAL_SAMPLES_PER_CARD_SAMPLE if deals else 1), opinion
    )
    if is_before_last_cards(rules, notebook.shown, 0):
        samples = min(samples, _LAST_CARD_SAMPLES)
    rivals = rivals if samples else 1
    _note_ends(notebook, expert, rules, rivals, samples)
    first["rivals"], first["contrast"] = rivals, _DEAL_CONTRAST if deals else _CARD_CONTRAST
    return samples


@kernel
def _note_the_way(notebook: Notebook, expert: Expert, rules: Rules, rank: int, mean: float) -> None:
    """One position on the way to an end, for the output that guides the search."""
    tree, ends = expert.planner.tree, expert.planner.ends
    visit = end_visit(ends, rank)
    visit = visit if end_deals(ends, rank) else visit_origin(tree, visit)
    for _ in range(draw_below(notebook.stream, visit_depth(tree, visit) + 1)):
        visit = visit_origin(tree, visit)
    label = _note(notebook, expert, rules, visit, ONWARD)
    label["rivals"], label["target"] = 1, mean


@kernel
def _decide(notebook: Notebook, expert: Expert, rules: Rules, decision: Any) -> None:
    """Play the best end of the search just made."""
    chosen, stream = 0, notebook.stream
    if is_before_last_cards(rules, notebook.shown, 0):
        chosen = try_every_order(expert, rules, notebook.shown, stream)
    decision["first_lesson"] = notebook.written[0]
    samples = _rate_ends(notebook, expert, rules, chosen, decision["opinion"])
    decision["expected"] = notebook.lessons.labels[decision["first_lesson"]]["target"]
    _note_the_way(notebook, expert, rules, chosen, decision["expected"])
    for index in range(write_end(expert.planner, chosen, notebook.line)):
        apply_move(rules, notebook.table, move_at(notebook.line, index))
    hide(rules, notebook.table, notebook.shown)
    decision["found"] = chance_of(expert.scout, rules, notebook.shown, stream) if samples else 0.0


@kernel
def _play(notebook: Notebook, expert: Expert, rules: Rules) -> tuple[int, float]:
    """Returns the number of decisions, and the result."""
    planner, made = expert.planner, 0
    while not is_all_known(rules, notebook.table):
        hide(rules, notebook.table, notebook.shown)
        search(planner, rules, notebook.shown, notebook.stream)
        if not shows_a_card(planner, 0):
            return made, 0.0
        opinion = 0.5 if planner.judge.points_per_logit == NO_NETWORK else opinion_of(planner, 0)
        if (
            min(opinion, 1 - opinion) < _DECIDED
            and draw_below(notebook.stream, _BREAK_OFF_ONE_IN) == 0
        ):
            return made, opinion
        notebook.decisions[made]["opinion"] = opinion
        _decide(notebook, expert, rules, notebook.decisions[made])
        made += 1
    return made, solved(expert.scout, rules, notebook.table, expert.endgame_budget)


@kernel
def _work_back(notebook: Notebook, decisions: int, result: float) -> float:
    """Raise each decision's targets by how much better the game went than a short search foresaw.

    Returns the result less its luck.
    """
    worth, end = result, notebook.written[0]
    for index in range(decisions - 1, -1, -1):
        decision = notebook.decisions[index]
        for lesson in range(decision["first_lesson"], end):
            notebook.lessons.labels[lesson]["target"] += worth - decision["found"]
        luck, end = decision["found"] - decision["expected"], decision["first_lesson"]
        worth, result = worth - luck, result - luck
        worth += notebook.trust * (decision["opinion"] - worth)
    return result


@entry
def play_lessons(notebook: Notebook, expert: Expert, rules: Rules, openings: Bytes) -> float:
    """Returns the win rate, with much of the luck taken out."""
    wins = 0.0
    for game in range(len(openings)):
        unpack(openings[game], 0, notebook.table)
        decisions, result = _play(notebook, expert, rules)
        wins += _work_back(notebook, decisions, result)
    return wins / len(openings)
