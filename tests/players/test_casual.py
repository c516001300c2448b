import random

import numpy as np
import pytest

import pauchok
from pauchok.engine.errors import InputError
from pauchok.engine.game.position import numbered_position
from pauchok.engine.players.records import is_model
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from tests import naive
from tests.helpers import MAIN_GAMES, random_game, with_hidden_cards_shuffled
from tests.players.test_players import moves_until_the_tables_differ


def win_rate(player, deals=400, **game):
    return pauchok.run(players=player, deals=deals, jobs=1, **game)["won"].mean()


def test_changing_the_hidden_cards_changes_no_choice_in_random_games():
    rng, same = random.Random(3), 0
    for _ in range(40):
        game = random_game(rng, waste=rng.random() < 0.5, returns=True)
        player = parse_player(f"casual:skill={rng.uniform(0, 0.8)}")
        position = numbered_position(game, rng.randrange(1, 10**6))
        twin = with_hidden_cards_shuffled(position, game, rng, keep=rng.randrange(3))
        same += moves_until_the_tables_differ(player, position, twin)
    assert same > 200


def test_no_table_comes_twice_in_random_games():
    rng = random.Random(4)
    for game in [*MAIN_GAMES * 3, *(random_game(rng) for _ in range(25))]:
        position = numbered_position(game, rng.randrange(1, 10**6))
        player = parse_player(f"casual:skill={rng.uniform(0, 0.6)}")
        tables = [str(position)]
        for move in play_position(player, position, 0).moves:
            position.push(move)
            tables.append(str(position))
        assert len(set(map(naive.read, tables))) == len(tables)


def test_it_gives_up_when_stuck_in_random_games_with_a_waste_or_returns():
    rng = random.Random(5)
    for _ in range(25):
        game = random_game(rng, waste=rng.random() < 0.7, returns=True)
        player = parse_player(f"casual:skill={rng.uniform(0, 0.5)}:likes_giving_up=-30")
        record = play_position(player, numbered_position(game, rng.randrange(1, 10**6)), 0)
        assert record.ending != "move limit", game


def test_skill_wins_more_with_a_waste():
    rates = [win_rate(f"casual:skill={s}", 300, variants="klondike") for s in (0, 0.7)]
    assert np.all(np.diff(rates) > 0.1)


@pytest.mark.parametrize(
    "game", [{"variants": "spiderette", "suits": 2}, {"variants": "spidike"}], ids=str
)
def test_skill_runs_from_a_beginner_to_about_the_planner(game):
    rates = [win_rate(f"casual:skill={skill}", **game) for skill in (0, 0.3, 0.6, 1)]
    assert rates[0] < 0.02
    assert np.all(np.diff(rates) > 0.02)
    assert rates[-1] == pytest.approx(win_rate("planner", **game), abs=0.05)


@pytest.mark.parametrize("skill", [0.1, 0.3, 0.5])
def test_won_games_of_one_suit_are_little_longer_than_the_planners(skill):
    games = pauchok.run("spiderette", 1, f"casual:skill={skill}", deals=300, jobs=1)
    lengths = games.loc[games["won"], "move_count"]
    assert lengths.mean() < 90
    assert lengths.max() < 200


def test_streams_give_independent_games_of_one_deal():
    players = [f"casual:stream={stream}" for stream in range(40)]
    games = pauchok.run("spiderette", 1, players, deals=60, jobs=1)
    wins = games.pivot_table("won", "deal", "player").to_numpy(float)
    chances = wins.mean(axis=1, keepdims=True)
    assert np.mean((chances > 0.1) & (chances < 0.9)) > 0.4
    links = np.corrcoef((wins - chances).T)[np.triu_indices(40, 1)]
    assert links.std() < 0.2  # by chance alone, a little over 1 / sqrt(60)


def test_a_liking_changes_play():
    assert win_rate("casual:likes_dealing_early=8", suits=1, variants="spiderette") < 0.2


def test_a_file_needs_only_a_base_and_a_skill(tmp_path):
    path = tmp_path / "people.toml"
    path.write_text('base = "casual"\nskill = 0.3\n')
    games = pauchok.run("spidike", players=[path, "casual:skill=0.3"], deals=20, jobs=1)
    from_file, built_in = (own["move_count"].tolist() for _, own in games.groupby("player"))
    assert from_file == built_in
    player = parse_player(path)
    assert is_model(player)
    assert is_model(player.record(MAIN_GAMES[0]))
    assert not is_model(parse_player("planner"))


@pytest.mark.parametrize("skill", ["-0.1", "1.1", "nan", "high"])
def test_a_skill_outside_the_range_is_refused(skill):
    with pytest.raises(InputError, match="skill must be"):
        parse_player(f"casual:skill={skill}")
