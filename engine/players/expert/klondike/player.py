"""The Klondike expert's turn: look through the stock, plan, and try the best ends on each card."""

import hashlib
from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACE_DOWN, FACES, UNSEEN, face_of
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.rules import UNLIMITED, Rules, movable_count
from pauchok.engine.game.table import Table, card_at, height, set_card
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import count_unseen, list_unseen, unseen_stock
from pauchok.engine.kernels.jit import Bytes, Floats, Shorts, Words, at, implements, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.expert.klondike.network import patterns_of, shipped_patterns
from pauchok.engine.players.expert.klondike.planning import (
    SetPlanner,
    new_set_planner,
    plan,
    spell_end,
)
from pauchok.engine.players.expert.klondike.rollouts import (
    chance_from,
    is_deduced,
    shuffle_face_down,
    turn_up,
    wins_endgame,
)
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.referee import choose_line
from pauchok.engine.solver.klondike.search import spell_win
from pauchok.engine.solver.klondike.state import State, has_klondike_rules, new_layout, read_state

REVISION = 1  # raise it when the same budget and network would play other games
_CLOSE = 1.0  # an end contends if its logit is within this much of the best
_LEAST_LOOKING_AHEAD = 1000  # budget
_POINTS_PER_CHANCE = 12_000  # so that `noise` moves it about as much as it does the usual expert
_TRUST = 0.25  # the weight of an end's own value, beside that of its rollouts


class KlondikeEffort(NamedTuple):
    positions: int  # of a plan
    contenders: int
    rollout_positions: int
    turns: int  # the plans of one rollout
    shuffles: int  # each gives a rollout for every card that may turn up

    @classmethod
    def of(cls, budget: int) -> "KlondikeEffort":
        return cls(
            positions=min(100 + budget // 5, 20_000),
            contenders=min(3 + budget // 4_000, 8),
            rollout_positions=100,
            turns=1 + min(budget // 20_000, 3),
            shuffles=(budget >= _LEAST_LOOKING_AHEAD) + budget // 50_000,
        )


class KlondikeExpert(NamedTuple):
    planner: SetPlanner
    rollout_planner: SetPlanner
    effort: KlondikeEffort
    noise: int  # in points
    chances: Floats  # by contender
    counts: Bytes
    unseen: Bytes
    stop: Bytes


def suits_klondike_expert(game: Game) -> bool:
    """It needs the stock to be known before it moves, and no face-up card under another."""
    variant = game.variant
    one_face_up = all(
        down == cards - 1
        for cards, down in zip(variant.heights, variant.face_down_counts, strict=True)
    )
    return has_klondike_rules(game.rules) and game.rules.passes == UNLIMITED and one_face_up


def klondike_expert_data(game: Game) -> dict[str, Any]:
    """What decides its games, besides the budget."""
    network = shipped_patterns(patterns_of(game.rules))
    digest = hashlib.sha256(b"".join(layer.tobytes() for layer in network)).hexdigest()[:16]
    return {"klondike revision": REVISION, "network": digest}


def new_klondike_expert(
    game: Game, effort: KlondikeEffort, noise: int, stop: Bytes
) -> KlondikeExpert:
    network, layout = shipped_patterns(patterns_of(game.rules)), new_layout()
    return KlondikeExpert(
        new_set_planner(network, layout, effort.positions, effort.contenders),
        new_set_planner(network, layout, effort.rollout_positions, 1),
        effort,
        noise,
        np.zeros(effort.contenders, np.float32),
        np.zeros(FACES, np.uint8),
        np.zeros(FACES, np.uint8),
        stop,
    )


@kernel
def _fill_in(expert: KlondikeExpert, rules: Rules, view: Table) -> None:
    """Put the unseen cards face down in a fixed order, since a state needs only their set.

    A board may have face-up cards out of sequence, which are then taken to be face down too.
    """
    count_unseen(rules, view, expert.counts)
    left = list_unseen(expert.counts, expert.unseen)
    for column in range(rules.columns):
        for level in range(1, height(view, column) - movable_count(rules, view, column) + 1):
            card = face_of(card_at(view, column, level))
            if card == UNSEEN:
                left -= 1
                card = int(np.int64(expert.unseen[at(left)]))
            set_card(view, column, level, card | FACE_DOWN)


@routine
def _best_end(expert: KlondikeExpert, rules: Rules, state: State, ends: int, stream: Words) -> int:
    """All contenders meet the same cards in the same order."""
    planner, effort, chances = expert.planner, expert.effort, expert.chances
    while planner.ends[at(ends - 1)]["logit"] < planner.ends[0]["logit"] - _CLOSE:
        ends -= 1
    for rank in range(ends):
        chances[at(rank)] = _TRUST * win_chance(planner.ends[at(rank)]["logit"])
        if expert.noise:
            chances[at(rank)] += draw_below(stream, expert.noise) / _POINTS_PER_CHANCE
    for _ in range(effort.shuffles if ends > 1 else 0):
        count = shuffle_face_down(state, expert.unseen, stream)
        weight = (1 - _TRUST) / (count * effort.shuffles)
        for shown in range(0 if expert.stop[0] else count):
            for rank in range(ends):
                after = turn_up(planner, rules, rank, int(expert.unseen[at(shown)]))
                chances[at(rank)] += weight * chance_from(
                    expert.rollout_planner, rules, after, expert.unseen, shown, effort.turns
                )
    best = 0
    for rank in range(ends):
        best = rank if chances[at(rank)] > chances[at(best)] else best
    return best


@implements(choose_line, KlondikeExpert)
def _take_turn(
    expert: KlondikeExpert, rules: Rules, view: Table, stream: Words, line: Shorts
) -> int:
    if unseen_stock(view):
        line[0] = DEAL
        return 1
    _fill_in(expert, rules, view)
    planner = expert.planner
    state = read_state(planner.layout, rules, view)
    if is_deduced(state) and wins_endgame(planner, rules, state):
        return spell_win(planner.dive, rules, view, state, line)
    ends = plan(planner, rules, state)
    if ends == 0:
        return 0
    best = 0 if is_deduced(state) else _best_end(expert, rules, state, ends, stream)
    return spell_end(planner, rules, view, state, best, line)
