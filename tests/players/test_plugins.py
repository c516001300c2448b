import pandas as pd
import pytest

import pauchok
from tests.helpers import EXAMPLES

SMALL = "run --variant spiderette --suits 1 --deals 4 --first-deal 7 --jobs 1"
TEMPLATE = """
import os, time
class Mine:
    steps = 0
    def choose(self, view, moves, rng):
        self.steps += 1
        if self.steps < 3:
            return "deal"
        {action}
"""


def write_player(folder, action):
    (folder / "my.py").write_text(TEMPLATE.format(action=action))


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero (my.py, line 9)"),
        ("raise SystemExit", "raised SystemExit"),
        ("os._exit(3)", "ended its process with status 3"),
        ("time.sleep(60)", "hung"),
        ("return '1>1'", "1>1 is illegal"),
        ("return 17", "not a move"),
    ],
)
def test_a_failure_names_the_player_the_deal_and_the_step(cli, tmp_path, action, complaint):
    write_player(tmp_path, action)
    message = cli.error(SMALL, "--player my.py:Mine --move-timeout 1")
    assert all(part in message for part in ("my.py:Mine", "deal 7", "step 3", complaint))


def test_what_a_player_prints_stays_out_of_the_results(cli, tmp_path):
    write_player(tmp_path, "print('hello'); os.write(1, b'raw')")
    (row,) = cli(SMALL, "--player my.py:Mine --format json").json
    assert (row["games"], row["wins"]) == (4, 0)


def test_a_player_that_never_stops_meets_the_move_limit(cli, tmp_path):
    (tmp_path / "my.py").write_text(
        "class Mine:\n  def choose(self, view, moves, rng): return rng.choice(moves[:-1] or moves)"
    )
    assert "move limit" in set(pauchok.run("spiderette", 1, "my.py:Mine", deals=3)["ending"])


@pytest.mark.parametrize(
    ("source", "spec", "complaint"),
    [
        ("class Mine(:", "my.py:Mine", "SyntaxError"),
        (TEMPLATE.format(action="pass"), "my.py:Mien", "Did you mean Mine?"),
        (TEMPLATE.format(action="pass"), "my.py", "name the class"),
        (TEMPLATE.format(action="pass"), "my.py:Mine:depth=2", "TypeError"),
    ],
)
def test_a_broken_player_is_refused_before_anything_is_stored(
    cli, tmp_path, source, spec, complaint
):
    (tmp_path / "my.py").write_text(source)
    assert complaint in cli.error(SMALL, f"--player {spec} --out results")
    assert not (tmp_path / "results").exists()


def test_the_examples_play_the_same_on_one_core_and_on_two():
    players = [f"{EXAMPLES}/tidy.py:Tidy", f"{EXAMPLES}/rollout.py:Rollout:samples=1"]
    one, two = (pauchok.run(suits=1, players=players, deals=4, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    assert one["turned_up"].sum() > 0
    assert "move limit" not in set(one["ending"])


def test_a_class_can_be_given_from_python():
    class Dealer(pauchok.Player):
        def choose(self, view, moves, rng):
            return "deal" if view.stock_size else None

    assert pauchok.run("spidike", players=Dealer, deals=3)["move_count"].tolist() == [4, 4, 4]


def test_an_entry_point_is_a_player(cli, tmp_path, monkeypatch):
    write_player(tmp_path, "pass")
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pauchok.players]\nhasty = my:Mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "hasty" in cli("players").out
    assert cli("play 1 --player Hasty --format json").json["moves"] == ["deal", "deal"]


def test_an_edit_to_a_file_that_the_player_imports_is_noticed(cli, tmp_path):
    (tmp_path / "my.py").write_text("from helper import Mine")
    (tmp_path / "helper.py").write_text(TEMPLATE.format(action="pass"))
    cli(SMALL, "--player my.py:Mine --out results --no-plot")
    assert cli("play 8 --from results --player my.py:Mine --format json").json["moves"] == [
        "deal",
        "deal",
    ]
    (tmp_path / "helper.py").write_text(TEMPLATE.format(action="return None"))
    assert "helper.py was edited" in cli.error(SMALL, "--player my.py:Mine --out results")
