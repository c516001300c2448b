"""Which network plays a game, how hard the expert searches, and the expert built from the two."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.variants import FIRST_VARIANTS, HOUSE_RULES, SUIT_COUNTS, Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.expert.lookahead import new_scout
from pauchok.engine.players.expert.network import NO_NETWORK, Network, new_weights
from pauchok.engine.players.expert.network_files import Judge, NetworkFile
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.race import new_race
from pauchok.engine.players.planner import Planner, new_planner
from pauchok.engine.search.scores import build_scores, to_points
from pauchok.engine.search.weights import (
    DATA,
    FAMILIES,
    Traits,
    family_of,
    nearest_family,
    shipped_weights,
    traits_of,
)
from pauchok.engine.solver.search import new_guide


class _Plan(NamedTuple):
    """How a family's expert shares out its time."""

    most_racers: int
    budget_per_sample: int
    budget_per_plan: int  # planning gets one budget, and another for each time this fits in it


# With one deck most plans run out of positions early, so the few long ones cost little. In Spider
# they take most of the time, and gain the most.
_PLANS = {
    "spiderette-1": _Plan(28, 300, 3000),
    "spiderette-2": _Plan(32, 300, 3000),
    "spiderette-4": _Plan(48, 450, 3000),
    "spidike": _Plan(48, 900, 20_000),
    "spider-2": _Plan(24, 1250, 5000),
    "spider-4": _Plan(32, 1000, 1400),
}
NETWORKS = tuple(_PLANS)  # the families that have one
_PLANNER_BUDGET = 2000
_MOST_PLANNING = 200_000  # positions, for the sake of memory
_MOST_CANDIDATES = 64
_LEAST_LOOKING_AHEAD = 450  # below this budget a race would triple the time, and gain nothing
_CANDIDATES_WITHOUT_NETWORK = 16
_LONGEST_DIVE = 200  # positions


class Effort(NamedTuple):
    """How much the expert searches at each stage. Budgets count positions."""

    budget: int
    endgame_budget: int
    candidates: int  # the ends that planning keeps, all of which may meet the last three cards
    samples: int
    scout_budget: int
    scout_endgame_budget: int
    varied: bool = False
    racers: int = 0  # the best of the candidates

    @classmethod
    def of(cls, budget: int, game: Game) -> "Effort":
        """Many samples with a short search after each beat few samples with a long one."""
        plan, decks = _PLANS[network_of(game)], game.variant.decks
        effort = cls(
            min(budget * (1 + budget // plan.budget_per_plan), _MOST_PLANNING),
            endgame_budget=20_000 + 8 * budget,
            candidates=min(4 + budget // 150, _MOST_CANDIDATES),
            samples=budget // plan.budget_per_sample if budget >= _LEAST_LOOKING_AHEAD else 0,
            scout_budget=10 + 15 * decks + budget // 2000,
            scout_endgame_budget=(200 + budget // 5) * decks,
            racers=min(4 + budget // 200, plan.most_racers),
        )
        if has_network(game):
            return effort
        # A longer search only finds the flaws of a linear score, so it plans as `planner` does.
        planning = min(budget, _PLANNER_BUDGET)
        return effort._replace(budget=planning, candidates=_CANDIDATES_WITHOUT_NETWORK)


def network_of(game: Game) -> str:
    """The family whose network is nearest a game, whether or not it suits it."""
    return nearest_family(game, NETWORKS)


def own_game(family: str) -> Game:
    """A network's main game. It has standard rules, unlike that of Spider's linear weights."""
    game = FAMILIES[family]
    return Game.of(game.variant.name, game.suits)


def games_of_networks() -> list[Game]:
    """The games that the networks were trained for."""
    usual = [Game.of(variant, suits) for variant in FIRST_VARIANTS for suits in SUIT_COUNTS]
    return [*usual, *(game.switched(rule) for game in usual for rule in HOUSE_RULES)]


@functools.cache
def _traits_of_networks() -> frozenset[Traits]:
    return frozenset(map(traits_of, games_of_networks()))


def was_trained_on(game: Game) -> bool:
    return traits_of(game) in _traits_of_networks()


def has_network(game: Game) -> bool:
    """Does a shipped network judge this game well?

    They carry over to other layouts. But they know only building in any suit with groups that
    descend, and have never seen two decks with every card face up.
    """
    traits = traits_of(game)
    usual_moves = traits.build == "any-suit" and traits.groups != "alternate-colours"
    return usual_moves and not traits.any_cards and (traits.face_down or traits.decks == 1)


def network_path(family: str) -> Path:
    return DATA / f"expert-{family}.npz"


@functools.cache
def shipped_network(family: str) -> NetworkFile:
    """A family's own network, or else the nearest."""
    return NetworkFile.at(network_path(network_of(FAMILIES[family])))


@functools.lru_cache(16)
def judge_in(file: NetworkFile) -> Judge:
    return file.judge()


def shipped_judge(family: str) -> Judge:
    return judge_in(shipped_network(family))


def linear_judge(weights: Mapping[str, float]) -> Judge:
    return Judge.of(new_weights(0), to_points(weights), NO_NETWORK)


def judge_of(game: Game) -> Judge:
    """The game's network, or else the planner's score alone."""
    if has_network(game):
        return shipped_judge(network_of(game))
    return linear_judge(shipped_weights("planner", family_of(game)))


def aided_planner(
    rules: Rules, network: Network, judge: Judge, budget: int, lines: int, noise: int = 0
) -> Planner:
    """Planners of one thread may share a network, and so the sums that it keeps."""
    diving = budget <= _LONGEST_DIVE and judge.points_per_logit != NO_NETWORK
    scores, network = build_scores(judge.points), network._replace(diving=diving)
    planner = new_planner(rules, scores, budget, noise, judge=network, candidates=lines)
    return planner._replace(most_empties=0) if diving else planner


def new_expert(game: Game, judge: Judge, effort: Effort, noise: int, stop: Bytes) -> Expert:
    network = judge.network(game.rules)
    planner = aided_planner(game.rules, network, judge, effort.budget, effort.candidates, noise)
    scouting = aided_planner(game.rules, network, judge, effort.scout_budget, 1)
    guide = new_guide(to_points(shipped_weights("solver", family_of(game))))
    budgets = effort.scout_endgame_budget, effort.endgame_budget
    return Expert(
        planner._replace(varied=effort.varied),
        new_scout(game.rules, scouting, guide, *budgets, stop),
        effort.endgame_budget,
        new_race(effort.racers, effort.samples),
    )
