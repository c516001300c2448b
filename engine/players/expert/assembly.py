"""How hard the expert searches in a game, and the expert built from that and a network."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import MAX_CARDS, new_table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.expert.lookahead import RolloutSearch
from pauchok.engine.players.expert.network import NO_NETWORK, new_weights
from pauchok.engine.players.expert.network_files import ValueModel
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.racing import Stage, new_standings
from pauchok.engine.players.expert.shipped import has_network, network_of, shipped_model
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.families import family_of, nearest_family
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.tree import new_tree
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.solver.search import new_guide

DEFAULT_BUDGET = 10_000


class _TimeShares(NamedTuple):
    """How a family's expert shares out its time at the default budget. See `ExpertBudgets`."""

    planning: int
    variants: int
    contenders: int
    price: float
    rollout_budget: int
    final_budget: int = 0


# With one deck most plans run out of positions early, and samples take most of the time. Spider's
# plans gain by going on, and a short search after a sample misses much of what it offers.
_TIME_SHARES = {
    "spiderette-1": _TimeShares(10_000, 3, 14, 1.8e-5, 30),
    "spiderette-2": _TimeShares(25_000, 3, 18, 8e-6, 30),
    "spiderette-4": _TimeShares(30_000, 3, 24, 6e-6, 30),
    "spidike": _TimeShares(20_000, 3, 48, 3e-6, 60),
    "spider-2": _TimeShares(30_000, 2, 48, 1e-5, 45, 400),
    "spider-4": _TimeShares(300_000, 2, 48, 1e-6, 45, 2400),
    # An outline is of the columns alone, so it says too little in a game with a waste.
    "casino-klondike": _TimeShares(10_000, 0, 12, 5e-6, 30),
}
_SOLVER_PRICE = 6e-5
_MOST_PLANNING = 400_000  # positions, for the sake of memory
_MOST_CANDIDATES = 64
_MOST_SAMPLES = 4096
_LEAST_LOOKING_AHEAD = 450  # below this budget rollouts would triple the time, and gain nothing
_FINALISTS, _SOLVER_FINALISTS = 6, 16
_TRUST_IN_FIRST_ROUND = 3.0
_MOST_FINAL_SCALE = 4
_PLANNING_WITHOUT_NETWORK = 2000
_CANDIDATES_WITHOUT_NETWORK = 16
_LONGEST_DIVE = 200  # positions


class ExpertBudgets(NamedTuple):
    """How much the expert searches at each stage. Budgets count positions."""

    planning: int
    endgame_budget: int
    candidates: int  # the ends that planning keeps, all of which may meet the last three cards
    rollout_budget: int
    rollout_endgame_budget: int
    variants: int = 0  # the most candidates that differ only by reversible moves; 0 is any
    contenders: int = 0  # the best of the candidates, which race
    samples: int = 0  # for one end, at most; with none there is no look-ahead
    price: float = 0.0  # the chance of a win that one more sample must be expected to gain
    solver_price: float = 0.0  # the same, for a sample that the solver settles
    final_budget: int = 0  # after each sample of a final; with none, only the solver holds one

    @classmethod
    def of(cls, budget: int, game: Game) -> "ExpertBudgets":
        shares = _TIME_SHARES[nearest_family(game, _TIME_SHARES)]
        scale, decks = budget / DEFAULT_BUDGET, game.variant.decks
        more_planning = int((shares.planning - DEFAULT_BUDGET) * scale * min(scale, 1))
        looks_ahead = budget >= _LEAST_LOOKING_AHEAD
        return cls(
            planning=min(budget + more_planning * looks_ahead, _MOST_PLANNING),
            endgame_budget=20_000 + 8 * budget,
            candidates=min(4 + budget // 150, _MOST_CANDIDATES),
            rollout_budget=shares.rollout_budget + (budget - DEFAULT_BUDGET) // 2000,
            rollout_endgame_budget=(200 + budget // 5) * decks,
            variants=shares.variants,
            contenders=int(shares.contenders * max(scale, 1)),
            samples=min(budget // 16, _MOST_SAMPLES) * looks_ahead,
            price=shares.price / (scale * scale),
            solver_price=_SOLVER_PRICE / (scale * scale),
            final_budget=int(shares.final_budget * min(scale, _MOST_FINAL_SCALE)),
        )

    def without_network(self) -> "ExpertBudgets":
        """A longer search only finds the flaws of a linear score, so it plans as `planner` does."""
        planning = min(self.planning, _PLANNING_WITHOUT_NETWORK)
        return self._replace(planning=planning, candidates=_CANDIDATES_WITHOUT_NETWORK, variants=0)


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
        planner=_guided_planner(game.rules, model, budget, lines)._replace(variants=int(lines > 1)),
        guide=new_guide(to_points(shipped_weights("solver", family_of(game)))),
        tree=new_tree(game.rules, endgame_budget),
        solver_budget=endgame_budget,
        counts=np.zeros(FACES, np.uint8),
        unseen=np.zeros(MAX_CARDS, np.uint8),
        imagined=new_table(),
        shown=new_table(),
        stop=stop,
    )


def _final(game: Game, model: ValueModel, budgets: ExpertBudgets, first_round: Stage) -> Stage:
    """With no longer search to offer, the first round's winner is its only contender."""
    length = budgets.final_budget / budgets.rollout_budget
    if length < 2:
        return first_round._replace(contenders=1)
    planner = _guided_planner(game.rules, model, budgets.final_budget, 1)
    rollout = first_round.rollout._replace(planner=planner)
    # Most searches run out of positions well within their budget.
    return Stage(rollout, _FINALISTS, budgets.price * length / 2, _TRUST_IN_FIRST_ROUND)


def new_expert(
    game: Game, model: ValueModel, budgets: ExpertBudgets, noise: int, stop: Bytes
) -> Expert:
    if model.points_per_logit == NO_NETWORK:
        budgets = budgets.without_network()
    planner = _guided_planner(game.rules, model, budgets.planning, budgets.candidates, noise)
    # The real endgame is solved in the rollouts' tree, which therefore has room for it.
    rollout = new_rollout_search(game, model, budgets.rollout_budget, budgets.endgame_budget, stop)
    rollout = rollout._replace(solver_budget=budgets.rollout_endgame_budget)
    first_round = Stage(rollout, budgets.contenders, budgets.price)
    return Expert(
        planner=planner._replace(variants=budgets.variants),
        rollout=rollout,
        endgame_budget=budgets.endgame_budget,
        standings=new_standings(budgets.candidates, budgets.samples),
        first_round=first_round,
        final=_final(game, model, budgets, first_round),
        solver_final=Stage(rollout, _SOLVER_FINALISTS, budgets.solver_price, by_solver=True),
    )
