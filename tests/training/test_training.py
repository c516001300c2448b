import numpy as np
import pytest

from pauchok.engine.game.variants import FIRST_VARIANTS, HOUSE_RULES, VARIANTS, Game
from pauchok.engine.players.expert.assembly import (
    Effort,
    judge_bytes,
    linear_judge,
    new_expert,
    read_judge,
)
from pauchok.engine.players.expert.network import new_network
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.search.features import features_for
from pauchok.engine.search.scores import build_scores
from pauchok.engine.search.weights import (
    FAMILIES,
    has_fitted_weights,
    read_weights,
    shipped_weights,
    weights_path,
)
from pauchok.engine.training import linear, ordering, selfplay
from pauchok.engine.training.recipes import RECIPES, follow_recipe
from pauchok.engine.training.replay_buffer import new_replay_buffer, study_games
from tests.helpers import MAIN_GAMES

UNTRAINED_DEALS = np.arange(1, 301)


def test_every_new_game_and_each_house_rule_of_the_main_games_has_fitted_weights():
    games = [Game.of(name, 4) for name in VARIANTS if name not in FIRST_VARIANTS]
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


def train(monkeypatch, course, seed=7):
    monkeypatch.setitem(selfplay.COURSES, "spiderette-2", course)
    return [*selfplay.train_network("spiderette-2", seed)][-1][0]


def test_a_network_is_a_function_of_its_seed_and_survives_its_file(monkeypatch):
    monkeypatch.setattr(selfplay, "_WARM_UP", 1)
    first, again = (train(monkeypatch, selfplay.Course(3, 30, 20, guided=1)) for _ in range(2))
    assert np.array_equal(first.weights, again.weights)
    stored = read_judge(judge_bytes(first))
    assert np.allclose(stored.weights, first.weights, atol=0.001)
    assert stored[1:] == first[1:]


def forecast_error(judge, games):
    """The mean squared error of the judge's chances, against how the games ended."""
    rules, targets = FAMILIES["spiderette-2"].rules, []
    network = new_network(judge.weights, judge.points_per_logit)
    # With no trust, each target is the game's result. With full trust, it is the next forecast.
    for trust in (0.0, 1.0):
        buffer = new_replay_buffer(20_000, 0)
        study_games(buffer, network, build_scores(judge.points), rules, games, trust)
        targets.append(buffer.labels["target"][: buffer.written[0]])
    return np.mean((targets[0] - targets[1]) ** 2)


def test_a_short_training_forecasts_fresh_games_better_than_none(monkeypatch):
    """Playing better than the linear score takes far longer than a test can."""
    monkeypatch.setattr(selfplay, "_WARM_UP", 10)
    course = selfplay.Course(20, 60, 20, guided=20, trust=0.3, window=50_000)
    trained = train(monkeypatch, course)
    monkeypatch.setattr(selfplay, "_LAST_RATE", 0.0)
    untrained = train(monkeypatch, course._replace(generations=1, first_rate=0.0))
    game, teacher = (
        FAMILIES["spiderette-2"],
        linear_judge(shipped_weights("planner", "spiderette-2")),
    )
    expert = new_expert(game, teacher, Effort(20, 2000, 7, 0, 13, 500), 0, new_stop_flag())
    games = selfplay._play(game, expert, UNTRAINED_DEALS)
    errors = [forecast_error(judge, games) for judge in (trained, untrained)]
    assert errors[0] < 0.9 * errors[1]
