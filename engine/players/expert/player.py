"""The expert's turn: solve once nothing is hidden; until then plan, and race the best ends."""

from typing import NamedTuple

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.game.view import is_all_known
from pauchok.engine.kernels.jit import Shorts, Words, at, implements, kernel, routine
from pauchok.engine.players.expert.lookahead import (
    RolloutSearch,
    chance_after,
    is_before_last_cards,
    shuffle_unseen,
)
from pauchok.engine.players.expert.network import NO_NETWORK
from pauchok.engine.players.expert.racing import (
    Stage,
    Standings,
    enter_close_ends,
    most_samples,
    race,
)
from pauchok.engine.players.planner import Planner, search, shows_a_card, write_end
from pauchok.engine.players.referee import RESIGN, choose_line
from pauchok.engine.search.compound_moves import spell_out
from pauchok.engine.search.tree import ROOT, recall, visit_count, write_line
from pauchok.engine.solver.search import Outcome
from pauchok.engine.solver.search import search as solve

_ORDERS_OF_THREE = 6


class Expert(NamedTuple):
    planner: Planner
    rollout: RolloutSearch
    endgame_budget: int
    standings: Standings
    first_round: Stage  # many ends, with a short search after each sample
    final: Stage  # the best few again, with a long one
    solver_final: Stage  # in its place, where a deal will leave only the last cards


@routine
def try_every_order(expert: Expert, rules: Rules, view: Table, stream: Words) -> int:
    """Before the last three cards: the end that the solver wins in most of their orders."""
    unseen = shuffle_unseen(expert.rollout, rules, view, stream)
    best, fewest_losses = 0, float(_ORDERS_OF_THREE)
    for rank in range(len(expert.planner.ends)):
        if fewest_losses == 0 or not shows_a_card(expert.planner, rank):
            break
        losses, order = 0.0, 0
        while order < _ORDERS_OF_THREE and losses < fewest_losses:
            losses += 1 - chance_after(
                expert.rollout, rules, expert.planner, rank, unseen, order, stream
            )
            order += 1
        if losses < fewest_losses:
            best, fewest_losses = rank, losses
    return best


@kernel
def _pick_end(expert: Expert, rules: Rules, view: Table, stream: Words) -> int:
    if most_samples(expert.standings) == 0 or not (
        shows_a_card(expert.planner, 0) and shows_a_card(expert.planner, 1)
    ):
        return 0
    if is_before_last_cards(rules, view, 0):
        return try_every_order(expert, rules, view, stream)
    if expert.planner.evaluator.points_per_logit == NO_NETWORK:
        return 0
    enter_close_ends(expert.standings, expert.planner, rules)
    race(expert.standings, expert.first_round, expert.planner, rules, view, stream)
    final = expert.solver_final if is_before_last_cards(rules, view, 1) else expert.final
    return race(expert.standings, final, expert.planner, rules, view, stream)


@kernel
def write_plain_end(planner: Planner, rules: Rules, rank: int, line: Shorts) -> int:
    """The line to one of the ends found, with its compound moves spelled out."""
    recall(planner.tree, rules, ROOT, planner.tree.table)
    return spell_out(rules, planner.tree.table, line, write_end(planner, rank, line))


@implements(choose_line, Expert)
def _take_turn(expert: Expert, rules: Rules, view: Table, stream: Words, line: Shorts) -> int:
    rollout, hopeless = expert.rollout, False
    if is_all_known(rules, view):
        outcome, _ = solve(
            rollout.guide, rollout.tree, rules, view, expert.endgame_budget, rollout.stop
        )
        if outcome == Outcome.WON:
            return write_line(rollout.tree, visit_count(rollout.tree) - 1, line)
        hopeless = outcome == Outcome.EXHAUSTED
    search(expert.planner, rules, view, stream)
    length = write_plain_end(expert.planner, rules, _pick_end(expert, rules, view, stream), line)
    if not hopeless or length == len(line):
        return length
    line[at(length)] = RESIGN  # with no win to find, this line is the last
    return length + 1
