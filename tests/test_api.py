"""The Python calls, as a notebook makes them."""

import random

import numpy as np
import pandas as pd
import pytest

import pauchok
from pauchok import Position
from tests.helpers import board

ENDGAME = "KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C/AC/-/-/-/-/-/foundations: KS KH KD"


@pytest.mark.parametrize("listed", [[9, 2, 5], np.array([9, 2, 5]), (n for n in (9, "#2", 5, 9))])
def test_a_list_of_numbers_gives_those_rows_of_a_range(listed):
    whole = pauchok.run("spidike", players="random", deals=9)
    picked = pauchok.run("spidike", players="random", deals=listed)
    pd.testing.assert_frame_equal(picked, whole.iloc[[8, 1, 4]].reset_index(drop=True))


def test_openings_bring_their_own_games_and_can_be_stored(tmp_path):
    positions = [Position.deal(3, "spidike", 4), Position.deal(4, "spiderette", 1)]
    games = pauchok.run(players="greedy", deals=positions, out=tmp_path)
    assert games["label"].tolist() == ["position 1", "position 2"]
    assert games["move_count"].tolist() == [len(pauchok.play(p, "greedy").moves) for p in positions]
    assert len(pauchok.load(tmp_path)) == 2


def test_games_in_progress_are_played_on_from_where_they_are(tmp_path):
    view = Position.deal(3).view()
    later = view.sample(random.Random(0))
    later.push("deal")
    positions = [board(ENDGAME), later]
    games = pauchok.run(players="greedy", deals=positions)
    assert games["move_count"].tolist() == [1, len(pauchok.play(later, "greedy").moves)]
    assert pauchok.compare(players=["greedy", "random"], deals=positions)["games"].tolist() == [
        1,
        1,
    ]
    with pytest.raises(pauchok.InputError, match="games in progress"):
        pauchok.run(players="greedy", deals=positions, out=tmp_path)


def test_solve_takes_a_position():
    (row,) = pauchok.solve(board(ENDGAME), budget=1000).itertuples()
    assert (row.verdict, row.moves) == ("winnable", ["2>1"])


def test_play_gives_the_game_that_the_command_and_a_run_give(cli):
    game = pauchok.play(7, "greedy:noise=0.5", variant="spidike", seed=3)
    printed = cli("play 7 --player greedy:noise=0.5 --variant spidike --seed 3 --format json").json
    assert {"won": game.won, "moves": list(map(str, game.moves))} == printed
    assert [game.end.pop() for _ in game.moves] == game.moves[::-1]
    assert game.end == game.start == Position.deal(7, "spidike", 4)


def test_hint_takes_a_position_a_view_or_text(cli):
    position = Position.deal(3)
    printed = cli("hint --board - --samples 4 --format json", stdin=str(position)).json
    for given in (position, position.view(), str(position.view())):
        moves, line = pauchok.hint(given, samples=4)
        assert {"moves": moves.to_dict("records"), "line": list(map(str, line))} == printed


def _empty_comparison():
    return pauchok.compare(players=["greedy", "random"], variants="spidike", deals=1)[:0]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: pauchok.run(players=5),
        lambda: pauchok.run(players=len),
        lambda: pauchok.run(players={1: "greedy"}),
        lambda: pauchok.run(players={"a": ["greedy"]}),
        lambda: pauchok.run(players={}),
        lambda: pauchok.run(variants=5),
        lambda: pauchok.run(deals=[]),
        lambda: pauchok.run(deals=[1.5]),
        lambda: pauchok.run(deals=[1, Position.deal(1)]),
        lambda: pauchok.run(deals=[1], first_deal=2),
        lambda: pauchok.run(deals=[Position.deal(1).view()]),
        lambda: pauchok.run(deals=[1, 2], adjust_luck=True),
        lambda: pauchok.run("spidike", deals=[Position.deal(1)]),
        lambda: pauchok.run(deals=1, out=5),
        lambda: pauchok.run(deals=1, scheduler=5),
        lambda: pauchok.run(deals=1, jobs=[2]),
        lambda: pauchok.run(deals=1, adjust_luck=np.ones(2)),
        lambda: pauchok.solve(Position.deal(1), deals=3),
        lambda: pauchok.solve(Position.deal(1).view()),
        lambda: pauchok.compare(5),
        lambda: pauchok.compare(pd.DataFrame()),
        lambda: pauchok.load(5),
        lambda: pauchok.summary(None),
        lambda: pauchok.summary(pd.DataFrame({"verdict": ["winnable"]})),
        lambda: pauchok.play([1]),
        lambda: pauchok.play(1, ["greedy", "random"]),
        lambda: pauchok.hint(3),
        lambda: pauchok.tune(None),
        lambda: pauchok.tune("greedy", out=5),
        lambda: pauchok.plot("results"),
        lambda: pauchok.plot(pd.DataFrame()),
        lambda: pauchok.plot(pd.DataFrame({"win_rate": [0.5]})),
        lambda: pauchok.plot(pauchok.run("spidike", players="greedy", deals=1)[:0]),
        lambda: pauchok.plot_differences(_empty_comparison()),
        lambda: pauchok.plot_head_to_head(_empty_comparison()),
    ],
)
def test_a_wrong_type_or_an_empty_frame_is_an_input_error(misuse):
    with pytest.raises(pauchok.InputError):
        misuse()
