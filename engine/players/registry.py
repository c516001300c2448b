"""The kinds of built-in player. A new one is a function that builds its state, and a `Kind`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.casual.player import Casual, new_casual
from pauchok.engine.players.casual.skills import LIKING_OPTIONS, USUAL_SKILL, style_of
from pauchok.engine.players.expert.assembly import (
    DEFAULT_BUDGET,
    ExpertBudgets,
    model_of,
    new_expert,
)
from pauchok.engine.players.expert.klondike.player import (
    KlondikeEffort,
    KlondikeExpert,
    klondike_expert_data,
    new_klondike_expert,
    suits_klondike_expert,
)
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.expert.shipped import (
    has_network,
    model_in,
    network_of,
    shipped_network,
    was_trained_on,
)
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.greedy import Greedy, new_greedy
from pauchok.engine.players.planner import Dealing, Planner, new_planner
from pauchok.engine.players.random_player import RandomPlayer
from pauchok.engine.players.records import CASUAL
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.players.tips.player import TipFollower, new_follower
from pauchok.engine.players.tips.shipped import BEST, USUAL_COUNT, has_own_tips
from pauchok.engine.search.families import family_of, is_main_game
from pauchok.engine.search.own_features import OwnFeatures
from pauchok.engine.search.scores import UNIT, Scores, build_scores, to_points
from pauchok.engine.search.tip_lists import Tips
from pauchok.engine.search.weights import has_fitted_weights, shipped_weights
from pauchok.engine.solver import search, verdicts


class Setup(NamedTuple):
    """What a player's kernel state is built from."""

    game: Game
    options: Mapping[str, Any]
    weights: Mapping[str, float]
    own: OwnFeatures
    network: NetworkFile | None
    fits: Fits
    tips: Tips
    own_words: Sequence[str]  # the names of `own`'s terms
    stop: Bytes

    @property
    def scores(self) -> Scores:
        return build_scores(to_points(self.weights))

    @property
    def noise(self) -> int:
        return round(float(self.options["noise"]) * UNIT)


@dataclass(frozen=True)
class Kind:
    summary: str
    new_state: Callable[[Setup], Any]  # its type picks the body of `choose_line`
    defaults: Mapping[str, Any]
    weighted: bool = False
    borrows_weights_of: str = ""  # another kind, if none are shipped for this one
    has_network: bool = False  # so that `network=FILE` gives it another
    follows_tips: bool = False
    revision: int = 1  # raise it when the same options and weights would play other games
    revised_elsewhere: int = 0  # further revisions, which left the main games as they were
    # What it plays with besides its weights, in a game and with any network of the user's.
    shipped_data: Callable[[Game, NetworkFile | None, Fits], dict[str, Any]] = lambda *_: {}
    is_fitted_to: Callable[[Game], bool] = lambda game: True

    def revision_in(self, game: Game) -> int:
        return self.revision + (0 if is_main_game(game) else self.revised_elsewhere)


def _solver_weights(game: Game) -> dict[str, Any]:
    return {"solver weights": shipped_weights("solver", family_of(game))}


def undo_data(game: Game) -> dict[str, Any]:
    """What decides the lines that a player with undo follows."""
    return {"undo solver revision": verdicts.REVISION} | _solver_weights(game)


def _expert_data(game: Game, candidate: NetworkFile | None, fits: Fits) -> dict[str, Any]:
    endgame = {"solver revision": search.REVISION} | _solver_weights(game)
    if candidate:
        return endgame
    if suits_klondike_expert(game):
        return klondike_expert_data(game)
    if has_network(game):
        return {"network": shipped_network(network_of(game)).digest} | endgame
    return {"planner weights": fits.weights("planner", game)} | endgame


def _suits_the_expert(game: Game) -> bool:
    """Without a network it plays by the planner's weights, which suit any game."""
    return was_trained_on(game) or has_fitted_weights("planner", game) or not has_network(game)


def _new_random(setup: Setup) -> RandomPlayer:
    return RandomPlayer(new_moves())


def _new_greedy(setup: Setup) -> Greedy:
    scores = setup.scores._replace(moves_in_hand=0) if is_main_game(setup.game) else setup.scores
    return new_greedy(setup.game.rules, scores, setup.noise, setup.own)


def _new_follower(setup: Setup) -> TipFollower:
    return new_follower(setup.tips, setup.own, setup.own_words, setup.options["patience"])


def _new_casual(setup: Setup) -> Casual:
    return new_casual(setup.game.rules, setup.scores, style_of(setup.options), setup.own)


def _new_planner(setup: Setup) -> Planner:
    dealing = Dealing[setup.options["deal"].upper()]
    budget = setup.options["budget"]
    rules, persistent = setup.game.rules, not is_main_game(setup.game)
    return new_planner(
        rules, setup.scores, budget, setup.noise, dealing, own=setup.own, persistent=persistent
    )


def _new_expert(setup: Setup) -> Expert | KlondikeExpert:
    if suits_klondike_expert(setup.game) and not setup.network:
        effort = KlondikeEffort.of(setup.options["budget"])
        return new_klondike_expert(setup.game, effort, setup.noise, setup.stop)
    budgets = ExpertBudgets.of(setup.options["budget"], setup.game)
    model = model_in(setup.network) if setup.network else model_of(setup.game, setup.fits)
    return new_expert(setup.game, model, budgets, setup.noise, setup.stop)


KINDS = {
    "random": Kind(
        "any legal move; gives up after 80 moves without progress",
        _new_random,
        {"stream": 0},
    ),
    "greedy": Kind(
        "the move that raises its score most, without search",
        _new_greedy,
        {"noise": 0.0, "stream": 0},
        revised_elsewhere=1,
        weighted=True,
    ),
    "tips": Kind(
        "a short list of tips that a person can learn by heart",
        _new_follower,
        {"count": USUAL_COUNT, "advice": BEST, "patience": MOVE_LIMIT, "stream": 0},
        follows_tips=True,
        is_fitted_to=has_own_tips,
    ),
    CASUAL: Kind(
        "a model of a person, who overlooks moves and looks little ahead",
        _new_casual,
        {"skill": USUAL_SKILL, **dict.fromkeys(LIKING_OPTIONS, 0.0), "stream": 0},
        weighted=True,
        borrows_weights_of="planner",
    ),
    "planner": Kind(
        "searches for the best line to the next new card",
        _new_planner,
        {"budget": 2000, "noise": 0.0, "deal": "best", "undos": 0, "back": "start", "stream": 0},
        revised_elsewhere=1,
        weighted=True,
    ),
    "expert": Kind(
        "the planner with a value network, look-ahead and exact endgames",
        _new_expert,
        {"budget": DEFAULT_BUDGET, "noise": 0.0, "undos": 0, "stream": 0},
        has_network=True,
        revision=4,
        shipped_data=_expert_data,
        is_fitted_to=_suits_the_expert,
    ),
}
