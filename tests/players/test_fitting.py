import hashlib
import json
import pickle
from pathlib import Path

import pytest

import pauchok
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.players.fitting import fits
from pauchok.engine.players.fitting.fits import FitBudget, Fits
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.search.families import family_of, plainest_game, traits_of
from pauchok.engine.search.weights import DATA, read_weights, weights_text
from pauchok.engine.studies.difficulty.changes import changed_games
from tests.helpers import MAIN_GAMES, REAL_EFFORTS, own_game

NEW_GAME = Game.of("spiderette", 2, "mixed-runs,deal-on-empty")
SMALL = FitBudget(500_000, 500_000)


@pytest.fixture
def effort(monkeypatch, tmp_path):
    """Sets the effort of each fit, and gives the fits an empty cache."""
    monkeypatch.setattr(fits, "cache_folder", lambda: tmp_path / "kernels")
    fits._kept_or_fitted.cache_clear()
    return lambda efforts: monkeypatch.setattr(fits, "FULL", efforts)


def win_rate(game, player, deals):
    rows = pauchok.run(game.unchanged, game.suits, player, rules=game.labels, deals=deals, jobs=1)
    return rows["won"].mean()


@pytest.mark.parametrize("kind", ["greedy", "planner"])
def test_shipped_weights_go_by_a_games_keys_and_not_by_its_name(kind):
    twin = own_game(**VARIANTS["wasp"].keys)
    assert parse_player(kind).weights_in(twin) == read_weights(DATA / kind / "wasp.toml")
    assert family_of(twin.with_keys({"empty_column": "kings"})) == "scorpion"


def test_the_revision_is_raised_only_outside_the_main_games():
    for player in map(parse_player, ("greedy", "planner")):
        assert {player.record(game).build["revision"] for game in MAIN_GAMES} == {1}
        assert player.record(NEW_GAME).build["revision"] == 2


@pytest.mark.parametrize("game", [NEW_GAME, *(Game.of(name, 2) for name in VARIANTS)])
def test_the_game_that_a_fit_plays_has_the_traits_that_it_stands_for(game):
    assert traits_of(plainest_game(traits_of(game))) == traits_of(game)


def test_a_fit_is_the_same_on_every_machine():
    """If a change to the players or the search is meant to fail this, raise `fits.REVISION`."""
    found = [fits.fit_weights(kind, NEW_GAME, SMALL) for kind in ("greedy", "planner")]
    digest = hashlib.sha256("".join(map(weights_text, found)).encode()).hexdigest()[:12]
    assert (fits.REVISION, digest) == (2, "ea3986b47699")


def test_every_shipped_fit_is_one_that_the_default_report_asks_for():
    games = [other for game in MAIN_GAMES for other in changed_games(game).values()]
    plain = [plainest_game(traits_of(game)) for game in games]
    asked = {fits._file_name("planner", game, REAL_EFFORTS["planner"]) for game in plain}
    shipped = {file.name.split(".", 1)[1] for file in fits.SHIPPED.rglob("*.toml")}
    assert set() < shipped <= asked


def test_a_fit_is_kept_and_a_damaged_one_is_made_again(effort, tmp_path, monkeypatch):
    effort({"greedy": SMALL})
    first = Fits().weights("greedy", NEW_GAME)
    (file,) = (tmp_path / "fits").iterdir()
    for damage in (b"", b"\xff", b"[weights]\nin_suit = 1"):
        file.write_bytes(damage)
        fits._kept_or_fitted.cache_clear()
        assert Fits().weights("greedy", NEW_GAME) == first == read_weights(file)
    fits._kept_or_fitted.cache_clear()
    monkeypatch.delattr(fits, "fit_weights")
    assert Fits().weights("greedy", NEW_GAME) == first


def test_a_record_holds_the_fit_and_a_worker_does_not_repeat_it(effort, monkeypatch):
    effort({"planner": SMALL})
    player = parse_player("casual")
    weights = player.record(NEW_GAME).build["built-in weights"]
    assert weights == fits.fit_weights("planner", plainest_game(traits_of(NEW_GAME)), SMALL)
    monkeypatch.delattr(fits, "_kept_or_fitted")
    assert pickle.loads(pickle.dumps(player)).weights_in(NEW_GAME) == weights


def test_a_tuning_goes_on_from_its_saved_start_when_the_built_in_weights_change(cli, effort):
    tune = "tune greedy --suits 2 --rule face-down=none --deals 5 --test-deals 5 --generations"
    progress = Path("greedy-tuned.progress.json")
    cli(tune, "1")
    before = json.loads(progress.read_text())["fitness"]
    effort({"greedy": SMALL})
    cli(tune, "2")
    assert json.loads(progress.read_text())["fitness"][:-1] == before


@pytest.mark.parametrize(
    ("rules", "more"),
    [
        ("mixed-runs", {"deal_on_empty": True}),
        ("mixed-runs,kings-only", {"empty_column": "any"}),
        ("deal-on-empty", {"groups": "any-suit"}),
    ],
)
def test_allowing_more_costs_greedy_no_more_than_three_points(effort, rules, more):
    effort({"greedy": REAL_EFFORTS["greedy"]._replace(climbing=0)})
    strict = Game.of("spiderette", 2, rules)
    rates = [win_rate(game, "greedy", 4000) for game in (strict, strict.with_keys(more))]
    assert rates[1] > rates[0] - 0.03


def test_the_planner_does_not_give_up_in_a_game_that_greedy_always_wins():
    keys = {"groups": "any-cards", "leave": "one-by-one", "deal_on_empty": True}
    easy = own_game(1, decks=2, columns=[1] * 14, **keys)
    assert win_rate(easy, "planner:budget=200", 15) == win_rate(easy, "greedy", 15) == 1


def test_greedy_wins_more_of_easthaven_than_the_demo_player_of_pysolfc():
    assert win_rate(Game.of("easthaven", 4), "greedy", 1500) > 495 / 1500


def test_tips_takes_a_list_that_wins_more_than_that_of_the_nearest_game(effort):
    effort(REAL_EFFORTS)
    game = Game.of("spidike", 1, "face-down=all-but-top,no-kings-only")
    chosen = win_rate(game, "tips", 500)
    effort({"tips": FitBudget(0, 0)})
    assert chosen > win_rate(game, "tips", 500)
