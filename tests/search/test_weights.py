import pytest

from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.search.families import family_of
from pauchok.engine.search.weights import DATA, has_fitted_weights, read_weights
from tests.helpers import own_game


@pytest.mark.parametrize(
    ("game", "family"),
    [
        (Game.of("will-o-the-wisp", 1), "spiderette-1"),
        (Game.of("simple-simon", 4), "spiderette-4"),
        (Game.of("will-o-the-wisp", 2, "kings-only"), "spiderette-2-kings-only"),
        (Game.of("spidike", 1), "spidike"),
        (Game.of("spider", 1), "spider-2"),
        (Game.of("spider", 4), "spider-4"),
    ],
)
@pytest.mark.parametrize("kind", ["greedy", "planner"])
def test_a_game_without_weights_is_played_with_those_of_its_nearest_relative(kind, game, family):
    assert not has_fitted_weights(kind, game)
    assert parse_player(kind).weights_in(game) == read_weights(DATA / kind / f"{family}.toml")


def test_weights_go_by_a_games_keys_and_not_by_its_name():
    twin = own_game(**VARIANTS["wasp"].keys)
    assert family_of(twin) == "wasp"
    assert family_of(twin.with_keys({"empty_column": "kings"})) == "scorpion"
    assert has_fitted_weights("planner", own_game(2, **VARIANTS["spiderette"].keys))
    assert not has_fitted_weights("planner", Game.of("spiderette", 2, "face-down=none"))
