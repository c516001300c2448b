import json

import numpy as np
import pytest

import pauchok
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.plans import Plan
from pauchok.engine.studies.imitate.logged import read_sample
from pauchok.engine.studies.imitate.moves import agreement_on, fit_to_moves
from tests.simulated_people import TIPS_WITH_LAPSES, Person, chances, log_rows

ONE_SUIT, TWO_SUITS = Game.of("spiderette", 1), Game.of("spiderette", 2)
QUICKLY = "--suits 1 --jobs 1 --quiet --deals 400"


def write_log(folder, rows):
    path = folder / "log.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def results(count, share, first=1, **cells):
    """The wins fall on deals without regard to their cards."""
    return [
        {"player": f"p{deal}", "deal": deal, "won": deal % 100 < 100 * share, **cells}
        for deal in range(first, first + count)
    ]


def rows_with_moves(folder, game, person, games):
    log = write_log(folder, log_rows([person], game, range(1, games + 1), with_moves=True))
    return read_sample([log], Plan.of(suits=game.suits), False, False).rows


def test_the_file_wins_the_share_asked_for_on_fresh_deals(cli):
    found = cli("imitate --win-rate 5% --out ours.toml --format json --jobs 1").json
    games = pauchok.run("spiderette", 2, "ours.toml", deals=10_000, first_deal=50_001, jobs=1)
    assert games["won"].mean() == pytest.approx(0.05, abs=0.01)
    assert found["ci_low"] < found["win_rate"] < found["ci_high"]
    assert found["model"]


def test_the_player_depends_on_the_seed_and_not_on_the_workers():
    first, second, reseeded = (
        pauchok.imitate("30%", suits=1, deals=400, **how).figures
        for how in ({"jobs": 1}, {"jobs": 2}, {"jobs": 1, "seed": 1})
    )
    assert first == second != reseeded


@pytest.mark.parametrize("share", ["95%", "0.001"])
def test_a_share_out_of_reach_is_refused_with_the_range(cli, tmp_path, share):
    error = cli.error(f"imitate --win-rate {share} {QUICKLY} --deals 1000")
    low, high = (float(word[:-1]) for word in error.split() if word.endswith("%"))
    assert 2 < low < 15
    assert 60 < high < 80
    assert not list(tmp_path.glob("*.toml"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "either --win-rate"),
        ("--win-rate 30% --games log.csv", "either --win-rate"),
        ("--win-rate 35", "written as 35% or 0.35"),
        ("--win-rate 35% --with-undo", "are for a log"),
        ("--win-rate 35% --out ours.txt", "ending in .toml"),
        ("--win-rate 35% --suits 1,2", "one game"),
    ],
)
def test_flags_that_cannot_be_used_are_refused(cli, flags, cause):
    assert cause in cli.error(f"imitate {flags}")


def test_only_its_own_unedited_file_is_replaced(cli, tmp_path):
    path = tmp_path / "ours.toml"
    for share in ("50%", "20%"):
        assert "model of people" in cli(f"imitate --win-rate {share} --out ours.toml", QUICKLY).out
    assert parse_player(path).option("skill") < 0.25
    for text in (path.read_text() + "# for the spring campaign\n", 'base = "casual"\n', ""):
        path.write_text(text)
        assert "already there" in cli.error("imitate --win-rate 30% --out ours.toml")
        assert path.read_text() == text


def test_easy_deals_in_a_log_do_not_make_the_player_stronger(tmp_path):
    crowd, deals = [Person("planner:budget=10:noise=1")], deal_range(1, 1500)
    by_deal = chances(crowd, TWO_SUITS, deals, 6)
    easy = np.array(deals.numbers)[by_deal >= 0.5].tolist()
    rows = [row for n in range(10, 14) for row in log_rows(crowd, TWO_SUITS, easy, visit=n)]
    found = pauchok.imitate(games=write_log(tmp_path, rows), deals=3000, jobs=1).figures
    assert found["observed"] > by_deal.mean() + 0.3
    assert found["expected"] == pytest.approx(found["observed"], abs=0.05)
    assert found["win_rate"] == pytest.approx(by_deal.mean(), abs=0.07)


def test_results_that_owe_little_to_the_deal_give_a_player_that_gives_up(tmp_path):
    log = write_log(tmp_path, results(1000, 0.3))
    imitation = pauchok.imitate(games=log, suits=1, deals=3000, jobs=1)
    assert imitation.player.option("likes_giving_up") > 3
    assert imitation.rate_on_log.value == pytest.approx(0.3, abs=0.03)
    assert not imitation.figures["too_small"]


def test_games_with_undo_are_kept_apart(cli, tmp_path):
    write_log(tmp_path, results(300, 0.2) + results(200, 0.6, first=301, undos=2))
    honest = cli("imitate --games log.jsonl --format json", QUICKLY)
    assert (honest.json["observed"], honest.json["games"]) == (0.2, 300)
    assert "played with undo: 200" in honest.err
    with_undo = cli("imitate --games log.jsonl --with-undo --format json", QUICKLY)
    assert (with_undo.json["observed"], with_undo.json["mode"]) == (0.6, "undo")
    assert "never undoes" in with_undo.err


def test_a_log_that_no_honest_player_could_match_is_refused(cli, tmp_path):
    write_log(tmp_path, results(300, 0.99))
    assert "abandoned games" in cli.error("imitate --games log.jsonl", QUICKLY)


@pytest.mark.parametrize(("count", "share"), [(1, 0), (1, 1), (30, 0.1)])
def test_a_small_log_is_called_too_small(cli, tmp_path, count, share):
    write_log(tmp_path, results(count, share))
    assert "too small" in cli("imitate --games log.jsonl", QUICKLY).out
    assert "слишком мал" in cli("imitate --games log.jsonl --lang ru", QUICKLY).out


def test_one_game_is_chosen_from_a_log_of_several(cli, tmp_path):
    write_log(tmp_path, results(100, 0.4, suits=1) + results(200, 0.1, suits=2))
    assert "--suits 1" in cli.error("imitate --games log.jsonl --quiet")
    found = cli("imitate --games log.jsonl --format json", QUICKLY)
    assert (found.json["observed"], found.json["suits"]) == (0.4, 1)
    assert "another patience: 200" in found.err


def test_a_sites_own_cards_and_long_numbers_are_played(tmp_path):
    (cards,) = deck_texts(deal_range(7, 1).decks(ONE_SUIT))
    rows = [
        {"player": "ann", "id": "monday", "cards": cards, "won": True},
        {"player": "bob", "id": "monday", "won": False},
        {"player": "bob", "id": "tuesday", "won": False},
        {"player": "bob", "deal": str(10**20), "won": False},
        {"player": "bob", "deal": str(10**20), "won": True},
    ]
    sample = read_sample([write_log(tmp_path, rows)], Plan.of(suits=1), False, False)
    assert (sample.left_out.unknown_deals, sample.left_out.repeats) == (1, 1)
    assert deck_texts(sample.deals_at(range(6)).cards).count(cards) == 4


def test_ids_without_cards_are_taken_for_fair_shuffles(cli, tmp_path):
    write_log(tmp_path, [{"player": "ann", "id": f"d{n}", "won": n % 3 == 0} for n in range(90)])
    assert "taken to be fair shuffles" in cli("imitate --games log.jsonl", QUICKLY).out


def test_moves_give_back_the_likings_that_made_them(tmp_path):
    person = Person("casual:skill=0.35:likes_high_cards=3:likes_turning_up=-2")
    fitted = fit_to_moves(
        parse_player("casual"), TWO_SUITS, rows_with_moves(tmp_path, TWO_SUITS, person, 200)
    )
    assert fitted.option("likes_high_cards") == pytest.approx(3, abs=1)
    assert fitted.option("likes_turning_up") == pytest.approx(-2, abs=1)


def test_greedy_foretells_its_own_moves_and_nobody_foretells_random_ones(tmp_path):
    casual = parse_player("casual")
    own, blind = (
        agreement_on(casual, TWO_SUITS, rows_with_moves(tmp_path, TWO_SUITS, Person(name), 40))
        for name in ("greedy", "random")
    )
    assert own.greedy.value > 0.95
    assert blind.greedy.value < blind.chance.value + 0.03
    assert blind.casual.value < blind.chance.value + 0.03


def test_a_fit_to_moves_foretells_more_of_another_kind_of_player_than_greedy(cli, tmp_path):
    write_log(tmp_path, log_rows(TIPS_WITH_LAPSES, TWO_SUITS, range(1, 200), with_moves=True))
    found = cli("imitate --games log.jsonl --format json --deals 400 --jobs 1").json
    assert found["agreement"] > found["agreement_greedy"] > found["agreement_chance"]
