import numpy as np
import pytest

from pauchok.engine.game.variants import HOUSE_RULES, VARIANTS, Game
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.features import features_for
from pauchok.engine.search.weights import (
    has_fitted_weights,
    read_weights,
    shipped_weights,
    weights_path,
)
from pauchok.engine.training import linear, ordering
from pauchok.engine.training.recipes import RECIPES, follow_recipe
from tests.helpers import MAIN_GAMES

BORROWING = ("will-o-the-wisp", "simple-simon", "spider")
UNTRAINED_DEALS = np.arange(1, 301)


def test_the_shipped_games_and_each_house_rule_of_the_main_games_has_fitted_weights():
    games = [Game.of(name, 4) for name in VARIANTS if name not in BORROWING]
    games += [game.switched(rule) for game in MAIN_GAMES for rule in HOUSE_RULES]
    assert all(has_fitted_weights(kind, game) for kind in ("greedy", "planner") for game in games)
    assert set(RECIPES) == set(FAMILIES)
    for family, game in FAMILIES.items():
        assert set(shipped_weights("planner", family)) == set(features_for(game))


def test_following_a_recipe_gives_the_shipped_weights():
    family = "spiderette-4-kings-only"  # the quickest to fit
    shipped = read_weights(weights_path("greedy", family))
    assert follow_recipe("greedy", family, seed=0) == pytest.approx(shipped, abs=0.001)


@pytest.mark.parametrize("family", ["spidike", "yukon", "spiderette-1-kings-only"])
def test_the_shipped_weights_beat_the_tips_that_fitting_began_with(family):
    game = FAMILIES[family]
    trials = [shipped_weights("planner", family), linear.first_guess(game)]
    shipped, tips = linear.measure_fitness("planner", game, trials, UNTRAINED_DEALS, 50, 0)
    assert shipped > tips + 0.05


def test_a_fit_is_a_function_of_its_seed():
    game, sizes = Game.of("spidike", 2), linear.Sizes(2, 20)
    for fit in (
        lambda seed: linear.fit_from("greedy", game, None, sizes, seed),
        lambda seed: next(ordering.fit_ordering("spidike", seed)),
    ):
        first, again, other = map(fit, (0, 0, 1))
        assert first == again != other
