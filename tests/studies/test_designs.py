"""A stored comparison reads as it was made, and what is said beside results is true."""

import shlex

import pandas as pd
import pytest

import pauchok

GAME = "--variant spiderette --suits 1"
STORE = "--out kept --no-plot"


@pytest.mark.parametrize(
    "design",
    [
        "random greedy --until-decided",
        "random greedy --until-decided --adjust-luck",
        "random greedy --until-decided --deals-from list.txt",
        "greedy --ablate --deals 10",
        "random greedy greedy:noise=1 --deals 40",
    ],
)
def test_reading_a_comparison_again_gives_the_same_answer(cli, tmp_path, design):
    (tmp_path / "list.txt").write_text("\n".join(map(str, range(150, 50, -1))))
    first = cli(f"compare {design} {GAME} {STORE} --format json").json
    assert cli("compare kept --format json").json == first
    for stored in ("kept", pauchok.load("kept")):
        assert pauchok.compare(stored)["p_value"].tolist() == [pair["p_value"] for pair in first]
    players = ["--player", first[0]["first"], "--player", first[0]["second"]]
    assert cli("compare kept --format json", players).json == first[:1]


def test_later_games_never_turn_a_sequential_test_into_a_fixed_one(cli):
    (first,) = cli(f"compare random greedy --until-decided {GAME} {STORE} --format json").json
    cli(f"run --player greedy:noise=1 --deals 50 {GAME} {STORE}")
    again, *others = cli("compare kept --format json").json
    assert (again, len(others)) == (first, 2)
    cli(f"run --player random,greedy --deals 150 {GAME} {STORE}")
    assert cli("compare kept --format json").json[0]["games"] == 150
    assert "McNemar" not in cli("compare kept").out


def test_every_printed_command_runs(cli, tmp_path):
    (tmp_path / "own.toml").write_text("base = 'spiderette'\ndeal_on_empty = true")
    (tmp_path / "a list.txt").write_text("\n".join(map(str, range(1, 13))))
    (tmp_path / "mine.py").write_text(
        "import pauchok\n@pauchok.feature\ndef first(table):\n    return table.height(0)\n"
    )
    (tmp_path / "mine.toml").write_text(
        "base = 'greedy'\ninherit = true\nfeatures = ['mine.py']\n[weights]\nfirst = -0.01"
    )
    own = f"--variant own.toml --suits 1 {STORE} --player random,mine.toml"
    printed = cli(f"compare {own}", ["--deals-from", "a list.txt"]).out
    cli(f"run {own} --rule mixed-runs --deals 12")
    printed += cli("compare kept").out
    commands = [line for line in printed.splitlines() if "pauchok play" in line]
    assert {"--from" in command for command in commands} == {True, False}
    for command in commands:
        cli(shlex.split(command)[1:])


@pytest.mark.parametrize(("deals", "said"), [(2000, "within 1 point."), (100, "about 980")])
def test_the_deals_said_to_be_needed_are_more_than_were_played(cli, deals, said):
    players = "random random:stream=1 --variant spiderette --suits 4"
    assert said in cli(f"compare {players} --deals {deals}").out


def test_the_solver_is_asked_about_a_game_that_nobody_wins(cli, tmp_path, caplog):
    (tmp_path / "never.toml").write_text("base = 'scorpion'\nbuild = 'alternate-colours'")
    for command in ("run --player greedy", "compare greedy random --until-decided"):
        notes = cli(f"{command} --variant never.toml --deals 10").err
        assert "0 winnable" in notes
        assert "fitted" not in notes
    caplog.clear()
    assert not pauchok.run("spiderette", 1, "random", deals=10)["won"].any()
    assert "So the game can be won" in caplog.text
    assert "solver" not in cli(f"run --player greedy {GAME} --deals 10").err


def test_a_player_called_none_is_not_dropped_after_a_csv_round_trip(tmp_path):
    pauchok.run("spiderette", 1, {"None": "greedy"}, deals=2).to_csv(tmp_path / "games.csv")
    with pytest.raises(pauchok.InputError, match="keep_default_na"):
        pauchok.summary(pd.read_csv(tmp_path / "games.csv"))
