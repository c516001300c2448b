import shlex

import pandas as pd
import pytest
from matplotlib.figure import Figure

import pauchok

GAME = "--variant spiderette --suits 2"
QUICK = "planner:budget=30"
KEYS = (
    "variant suits rules first second games only_first only_second difference ci_low ci_high "
    "p_value better"
)


def sentences(text):
    return [
        line
        for line in text.splitlines()
        if " is better than " in line or line.startswith("No clear")
    ]


def test_the_counts_are_those_of_the_games(cli):
    (pair,) = cli(f"compare {GAME} --player greedy,{QUICK} --deals 300 --format json").json
    won = pauchok.run("spiderette", 2, ["greedy", QUICK], deals=300).pivot(
        index="deal", columns="player", values="won"
    )
    assert list(pair) == KEYS.split()
    assert pair["only_first"] == (won["greedy"] & ~won[QUICK]).sum()
    assert pair["difference"] == pytest.approx(won["greedy"].mean() - won[QUICK].mean())
    assert pair["better"] == QUICK


def test_the_sentence_is_the_same_in_either_order(cli):
    one, other = (
        sentences(cli(f"compare {GAME} {names} --deals 200").out)
        for names in (f"greedy {QUICK}", f"{QUICK} greedy")
    )
    assert one == other
    assert one[0].startswith(f"{QUICK} is better than greedy")


def test_no_clear_difference_says_how_many_deals_would_settle_it(cli):
    (sentence,) = sentences(cli(f"compare {GAME} {QUICK} planner:budget=31 --deals 30").out)
    assert sentence.startswith("No clear difference")
    assert "deals would" in sentence


def test_the_play_commands_show_the_deals_where_they_part(cli):
    played = cli(
        f"compare {GAME} greedy:noise=0.3 {QUICK}:noise=1 --deals 150 --seed 4 --out results "
        "--no-plot"
    ).out
    for text in (played, cli("compare results").out):
        commands = [shlex.split(line)[1:] for line in text.splitlines() if "pauchok play" in line]
        assert [cli(command, "--format json").json["won"] for command in commands] == [
            True,
            False,
        ] * 4


def test_four_suits_also_compare_progress_and_figures_are_saved(cli, tmp_path):
    assert (
        "cards turned up"
        in cli(f"compare random greedy {QUICK} --suits 4 --deals 20 --out results").out
    )
    assert {path.name for path in (tmp_path / "results/figures").iterdir()} == {
        "differences.png",
        "head-to-head.png",
    }


def test_a_frame_a_folder_and_fresh_play_give_the_same_comparison(tmp_path):
    games = pauchok.run("spidike", players=["greedy", QUICK], deals=60, out=tmp_path)
    fresh = pauchok.compare(variants="spidike", players=["greedy", QUICK], deals=60)
    pd.testing.assert_frame_equal(pauchok.compare(games), fresh)
    pd.testing.assert_frame_equal(pauchok.compare(tmp_path), fresh)
    drawn = [pauchok.plot(games), pauchok.plot_differences(fresh), pauchok.plot_head_to_head(fresh)]
    assert all(isinstance(figure, Figure) and figure.axes for figure in drawn)


def test_runs_under_different_rules_are_not_paired(cli):
    cli(f"run {GAME} --deals 9 --player greedy --out a --no-plot")
    cli(f"run {GAME} --deals 9 --player random --rule mixed-runs --out b --no-plot")
    assert "different rules" in cli.error("compare a b")


def test_undo_is_never_paired_with_honest_play_in_silence(cli):
    result = cli(f"compare {GAME} {QUICK} {QUICK}:undos=1 --deals 10 --quiet")
    assert "(with undo)" in result.out
    assert "undo against honest play" in result.err


def test_until_decided_stops_at_a_winner_a_margin_or_the_cap(cli):
    command = f"compare {GAME} --until-decided"
    (one,), (two,) = (
        cli(command, f"greedy {QUICK} --jobs {jobs} --format json").json for jobs in (1, 2)
    )
    assert one == two
    assert one["games"] < 400
    assert one["better"] == QUICK
    assert "within 2 points" in cli(command, "greedy greedy:stream=1 --margin 2%").out
    assert "ran out" in cli(command, "greedy greedy:stream=1 --deals 20").out


def test_precision_plays_until_the_interval_is_that_narrow(cli):
    (row,) = cli(
        "run --variant spiderette --suits 1 --player greedy --precision 1% --format json"
    ).json
    assert 0.009 < (row["ci_high"] - row["ci_low"]) / 2 <= 0.01
    assert pauchok.run("spiderette", 1, "greedy", precision=0.01)["deal"].tolist() == list(
        range(1, row["games"] + 1)
    )
