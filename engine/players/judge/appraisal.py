"""A view's chance of a win: by a short search with the network, or by the solver."""

from pauchok.engine.game.cards import UNSEEN
from pauchok.engine.game.rules import Rules, is_won
from pauchok.engine.game.table import STOCK, Table, face_down_count, top_card, unpack
from pauchok.engine.kernels.jit import Bytes, Floats, Words, entry, kernel
from pauchok.engine.players.ends import best_value
from pauchok.engine.players.expert.lookahead import Scout
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.planner import has_real_end, search
from pauchok.engine.solver.search import Outcome
from pauchok.engine.solver.search import search as solve


@kernel
def _names_every_card(rules: Rules, view: Table) -> bool:
    return top_card(view, STOCK) != UNSEEN and face_down_count(view, rules.columns) == 0


@kernel
def _chance(scout: Scout, rules: Rules, view: Table, stream: Words) -> float:
    if is_won(rules, view):
        return 1.0
    if _names_every_card(rules, view):
        budget = scout.solver_budget
        outcome, _ = solve(scout.guide, scout.tree, rules, view, budget, False, scout.stop)
        return 1.0 if outcome == Outcome.WON else 0.0
    search(scout.planner, rules, view, stream)
    if not has_real_end(scout.planner):
        return 0.0
    return win_chance(best_value(scout.planner.ends) / scout.planner.judge.points_per_logit)


@entry
def appraise(scout: Scout, rules: Rules, views: Bytes, stream: Words, chances: Floats) -> None:
    """Fill in each packed view's chance. The scout keeps the last view's search."""
    for index in range(len(views)):
        if scout.stop[0]:
            return
        unpack(views[index], 0, scout.shown)
        chances[index] = _chance(scout, rules, scout.shown, stream)
