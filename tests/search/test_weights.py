import pytest

from pauchok.engine.game.variants import SUIT_COUNTS, VARIANTS, Game
from pauchok.engine.search.families import family_of
from pauchok.engine.search.weights import has_fitted_weights
from tests.helpers import own_game


@pytest.mark.parametrize("suits", SUIT_COUNTS)
def test_the_first_five_games_keep_their_families(suits):
    for variant in ("spiderette", "will-o-the-wisp", "simple-simon"):
        assert family_of(Game.of(variant, suits)) == f"spiderette-{suits}"
    assert family_of(Game.of("spidike", suits)) == "spidike"
    assert family_of(Game.of("spider", suits)) == f"spider-{max(suits, 2)}"


def test_weights_go_by_a_games_keys_and_not_by_its_name():
    twin = own_game(**VARIANTS["wasp"].keys)
    assert family_of(twin) == "wasp"
    assert family_of(twin.with_keys({"empty_column": "kings"})) == "scorpion"
    assert has_fitted_weights("planner", own_game(2, **VARIANTS["spiderette"].keys))
    assert not has_fitted_weights("planner", Game.of("spiderette", 2, "face-down=none"))
