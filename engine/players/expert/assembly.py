"""How hard the expert searches in a game, and the expert built from that and a network."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import MAX_CARDS, new_table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.expert.halving import new_halving
from pauchok.engine.players.expert.lookahead import RolloutSearch
from pauchok.engine.players.expert.network import NO_NETWORK, new_weights
from pauchok.engine.players.expert.network_files import ValueModel
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.shipped import has_network, network_of, shipped_model
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.families import family_of, nearest_family
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.tree import new_tree
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.solver.search import new_guide


class _TimeShares(NamedTuple):
    """How a family's expert shares out its time."""

    most_contenders: int
    budget_per_sample: int
    budget_per_plan: int  # planning gets one budget, and another for each time this fits in it


# With one deck most plans run out of positions early, so the few long ones cost little. In Spider
# they take most of the time, and gain the most.
_TIME_SHARES = {
    "spiderette-1": _TimeShares(28, 300, 3000),
    "spiderette-2": _TimeShares(32, 300, 3000),
    "spiderette-4": _TimeShares(48, 450, 3000),
    "spidike": _TimeShares(48, 900, 20_000),
    "spider-2": _TimeShares(24, 1250, 5000),
    "spider-4": _TimeShares(32, 1000, 1400),
}
_PLANNER_BUDGET = 2000
_MOST_PLANNING = 200_000  # positions, for the sake of memory
_MOST_CANDIDATES = 64
_LEAST_LOOKING_AHEAD = 450  # below this budget rollouts would triple the time, and gain nothing
_CANDIDATES_WITHOUT_NETWORK = 16
_LONGEST_DIVE = 200  # positions


class ExpertBudgets(NamedTuple):
    """How much the expert searches at each stage. Budgets count positions."""

    planning: int
    endgame_budget: int
    candidates: int  # the ends that planning keeps, all of which may meet the last three cards
    samples: int
    rollout_budget: int
    rollout_endgame_budget: int
    varied: bool = False
    contenders: int = 0  # the best of the candidates, which are sampled

    @classmethod
    def of(cls, budget: int, game: Game) -> "ExpertBudgets":
        """Many samples with a short search after each beat few samples with a long one."""
        shares, decks = _TIME_SHARES[nearest_family(game, _TIME_SHARES)], game.variant.decks
        budgets = cls(
            min(budget * (1 + budget // shares.budget_per_plan), _MOST_PLANNING),
            endgame_budget=20_000 + 8 * budget,
            candidates=min(4 + budget // 150, _MOST_CANDIDATES),
            samples=budget // shares.budget_per_sample if budget >= _LEAST_LOOKING_AHEAD else 0,
            rollout_budget=10 + 15 * decks + budget // 2000,
            rollout_endgame_budget=(200 + budget // 5) * decks,
            contenders=min(4 + budget // 200, shares.most_contenders),
        )
        if has_network(game):
            return budgets
        # A longer search only finds the flaws of a linear score, so it plans as `planner` does.
        planning = min(budget, _PLANNER_BUDGET)
        return budgets._replace(planning=planning, candidates=_CANDIDATES_WITHOUT_NETWORK)


def linear_model(weights: Mapping[str, float]) -> ValueModel:
    return ValueModel.of(new_weights(0), to_points(weights), NO_NETWORK)


def model_of(game: Game, fits: Fits) -> ValueModel:
    """The game's network, or else the planner's score alone."""
    if has_network(game):
        return shipped_model(network_of(game))
    return linear_model(fits.weights("planner", game))


def _guided_planner(
    rules: Rules, model: ValueModel, budget: int, lines: int, noise: int = 0
) -> Planner:
    diving = budget <= _LONGEST_DIVE and model.points_per_logit != NO_NETWORK
    scores, network = build_scores(model.points), model.network(rules)._replace(diving=diving)
    planner = new_planner(rules, scores, budget, noise, evaluator=network, candidates=lines)
    return planner._replace(most_empties=0) if diving else planner


def new_rollout_search(
    game: Game, model: ValueModel, budget: int, endgame_budget: int, stop: Bytes, lines: int = 1
) -> RolloutSearch:
    """It finds up to `lines` ends that differ by more than reversible moves."""
    return RolloutSearch(
        planner=_guided_planner(game.rules, model, budget, lines)._replace(varied=lines > 1),
        guide=new_guide(to_points(shipped_weights("solver", family_of(game)))),
        tree=new_tree(game.rules, endgame_budget),
        solver_budget=endgame_budget,
        counts=np.zeros(FACES, np.uint8),
        unseen=np.zeros(MAX_CARDS, np.uint8),
        imagined=new_table(),
        shown=new_table(),
        stop=stop,
    )


def new_expert(
    game: Game, model: ValueModel, budgets: ExpertBudgets, noise: int, stop: Bytes
) -> Expert:
    planner = _guided_planner(game.rules, model, budgets.planning, budgets.candidates, noise)
    # The real endgame is solved in the rollouts' tree, which therefore has room for it.
    rollout = new_rollout_search(game, model, budgets.rollout_budget, budgets.endgame_budget, stop)
    return Expert(
        planner._replace(varied=budgets.varied),
        rollout._replace(solver_budget=budgets.rollout_endgame_budget),
        budgets.endgame_budget,
        new_halving(budgets.contenders, budgets.samples),
    )
