import numpy as np
import pytest

import pauchok
from tests.helpers import EXAMPLES

ADJUSTED = ["adjusted", "adjusted_low", "adjusted_high"]
GAME = "--variant spiderette --suits 2 --quiet"


def width(row, low="ci_low", high="ci_high"):
    return row[high] - row[low]


@pytest.mark.parametrize("player", ["random", "planner", f"{EXAMPLES}/tidy.py:Tidy"])
def test_measuring_luck_leaves_the_games_as_they_are(player):
    games = pauchok.run("spiderette", 1, player, deals=3, adjust_luck=True)
    assert games.drop(columns="luck").equals(pauchok.run("spiderette", 1, player, deals=3))
    assert games["luck"].notna().all()


def test_luck_averages_zero_on_fair_shuffles_and_not_on_the_deals_that_were_won():
    games = pauchok.run("spiderette", 2, "greedy", deals=200, adjust_luck=True)
    tolerance = 3 * games["luck"].sem()
    assert abs(games["luck"].mean()) < tolerance < 0.1
    assert games.loc[games["won"], "luck"].mean() > 3 * tolerance


def test_the_flag_adds_three_keys_and_a_narrower_interval(cli):
    (plain,) = cli(f"run {GAME} --deals 60 --format json --out out --no-plot").json
    assert "luck" not in cli("export out").out
    (row,) = cli(f"run {GAME} --deals 60 --format json --out out --no-plot --adjust-luck").json
    assert list(row) == [*plain, *ADJUSTED]
    assert {name: row[name] for name in plain} == plain
    assert width(row, *ADJUSTED[1:]) < 0.65 * width(row)

    stored = cli("export out --format json").json
    assert len(stored) == 60
    assert all(isinstance(game["luck"], float) for game in stored)
    assert pauchok.summary(pauchok.load("out"))[ADJUSTED].iloc[0].tolist() == pytest.approx(
        [row[name] for name in ADJUSTED]
    )
    assert cli(f"run {GAME} --deals 60 --format json --out out --no-plot").json == [plain]
    assert "luck taken out" in cli(f"run {GAME} --deals 60 --out out --no-plot --adjust-luck").out


def test_a_precision_is_reached_on_fewer_deals(cli):
    (plain,) = cli(f"run {GAME} --precision 6% --format json").json
    (row,) = cli(f"run {GAME} --precision 6% --format json --adjust-luck").json
    assert width(row, *ADJUSTED[1:]) <= 0.12
    assert row["games"] < plain["games"] / 2


def test_stored_games_get_the_same_comparison_as_fresh_ones(cli):
    players = "greedy planner"
    cli(f"compare {players} {GAME} --deals 20 --out out --no-plot")
    (stored,) = cli("compare out --adjust-luck --format json --quiet").json
    games = pauchok.run("spiderette", 2, players.split(), deals=20, adjust_luck=True)
    fresh, plain = pauchok.compare(games, adjust_luck=True), pauchok.compare(games)
    assert list(stored) == list(fresh) == [*plain, *ADJUSTED]
    assert np.allclose([stored[name] for name in ADJUSTED], fresh[ADJUSTED].iloc[0])
    assert fresh[list(plain)].equals(plain)
    with pytest.raises(pauchok.InputError, match="no luck measured"):
        pauchok.compare(games.drop(columns="luck"), adjust_luck=True)


def test_a_sequential_comparison_stops_by_the_adjusted_test(cli):
    flags = "--variant spiderette --suits 1 --quiet --until-decided --adjust-luck"
    flags += " --deals 40 --out out --no-plot"
    (pair,) = cli(f"compare random planner {flags} --format json").json
    assert (pair["better"], pair["games"] < 40) == ("planner", True)
    assert pair["adjusted_high"] < 0
    assert (
        "With the luck taken out, planner is better" in cli(f"compare random planner {flags}").out
    )


def test_undo_and_deals_that_may_be_picked_are_refused(cli, tmp_path):
    (tmp_path / "deals.txt").write_text("3\n5\n8\n")
    own = f"{GAME} --deals-from deals.txt --player random,greedy"
    assert "undo" in cli.error("run --adjust-luck --undos 1")
    assert "--fair-shuffles" in cli.error(f"run {own} --adjust-luck")
    assert "belongs to" in cli.error(f"run {own} --fair-shuffles")
    cli(f"run {own} --adjust-luck --fair-shuffles --out out --no-plot")
    assert "--fair-shuffles" in cli.error("compare out --adjust-luck")
    assert cli("compare out --adjust-luck --fair-shuffles --format json").json[0]["games"] == 3
