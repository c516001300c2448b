import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import pauchok
from pauchok.engine.plugins.classes import pool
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


@pytest.mark.parametrize("line", ["import helper", "helper = __import__('helper')"])
def test_an_edit_to_a_helper_that_is_imported_during_play_is_noticed(cli, tmp_path, line):
    write_player(tmp_path, f"{line}; return helper.CHOICE")
    (tmp_path / "helper.py").write_text("from deeper import CHOICE")
    (tmp_path / "deeper.py").write_text("CHOICE = None")
    cli(SMALL, "--player my.py:Mine --out results --no-plot")
    (tmp_path / "deeper.py").write_text("CHOICE = 'deal'")
    assert "deeper.py" in cli.error(SMALL, "--player my.py:Mine --out results")


SCRIPT = """
import functools, pauchok
from random import choice
DEALS = {deals}
WORDS = {{"deal", "stop", "wait", "think"}}
@functools.cache
def left_after(deals):
    return left_after(deals - 1) - 7 if deals else 24
class Mine:
    def choose(self, view, moves, rng):
        return choice(["deal"]) if "deal" in WORDS and view.stock_size > left_after(DEALS) else None
try:
    print(pauchok.run("spidike", players=Mine, deals=2, jobs=1, out="results")["move_count"].sum())
except pauchok.InputError as error:
    print(error)
"""


def test_a_class_resumes_in_a_fresh_process_until_its_constant_is_edited(tmp_path):
    def run(deals, hash_seed):
        command = [sys.executable, "-c", "\n" * hash_seed + SCRIPT.format(deals=deals)]
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        return subprocess.check_output(command, text=True, cwd=tmp_path, env=environment)

    assert run(1, 1) == run(1, 2) == "2\n"
    assert "Mine, or something that it uses, was edited" in run(2, 1)


def dealer(times):
    class Dealer:
        def choose(self, view, moves, rng):
            return "deal" if view.stock_size > 24 - 7 * times else None

    return Dealer


def test_two_classes_from_one_factory_are_two_players():
    with pytest.raises(pauchok.InputError, match="two different players are called Dealer"):
        pauchok.run("spidike", players=[dealer(1), dealer(2)], deals=1)
    games = pauchok.run("spidike", players={"once": dealer(1), "twice": dealer(2)}, deals=1)
    assert games[["player", "move_count"]].to_numpy().tolist() == [["once", 1], ["twice", 2]]


def test_each_game_gets_a_fresh_copy_of_an_instance_and_its_state_is_its_identity(tmp_path):
    class Agent:
        def choose(self, view, moves, rng):
            return self.plan.pop()

    agent = Agent()
    agent.plan = [None, "deal", "deal"]
    asked = {"variants": "spidike", "players": agent, "deals": 3, "jobs": 1, "out": tmp_path}
    assert pauchok.run(**asked)["move_count"].tolist() == [2, 2, 2]
    agent.plan.pop()
    with pytest.raises(pauchok.InputError, match="Agent, or something that it uses"):
        pauchok.run(**asked)


def test_a_record_without_uses_resumes_and_notices_edits_from_then_on(cli, tmp_path):
    """Format 1 is read into such a record."""
    write_player(tmp_path, "import helper")
    (tmp_path / "helper.py").write_text("")
    cli(SMALL, "--player my.py:Mine --out results --no-plot")
    path = tmp_path / "results/manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["series"][0]["player"]["settings"]["uses"]
    path.write_text(json.dumps(manifest))
    assert "4 of 4 are stored" in cli(SMALL, "--player my.py:Mine --out results --no-plot").err
    (tmp_path / "helper.py").write_text("EDITED = True")
    assert "helper.py" in cli.error(SMALL, "--player my.py:Mine --out results")


def test_a_sweep_on_one_core_keeps_one_process(cli, tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(
        "class Mine:\n"
        "  def __init__(self, times): self.plan = [None] + ['deal'] * times\n"
        "  def choose(self, *_): return self.plan.pop()\n"
        "class Other(Mine): pass"
    )
    (tmp_path / "sweep.toml").write_text(
        "players = ['my.py:Mine:times=0', 'my.py:Other:times=0']\n[sweep]\ntimes = [1, 2, 3]"
    )
    pool.close_hosts()
    started, alive, start = [], [], subprocess.Popen

    def counting(*arguments, **options):
        started.append(start(*arguments, **options))
        alive.append(sum(each.poll() is None for each in started))
        return started[-1]

    monkeypatch.setattr(pool.subprocess, "Popen", counting)
    cli("run sweep.toml --variant spidike --deals 2 --jobs 1 --out results --no-plot")
    assert pauchok.load("results")["move_count"].tolist() == [1, 1, 2, 2, 3, 3] * 2
    assert max(alive) == 1


def test_a_player_can_be_given_a_short_name(cli):
    text = cli("compare dice=random:stream=1 random --variant spidike --deals 3 --format csv").out
    assert ",dice,random," in text


def test_a_results_folder_holds_none_of_a_players_text(cli, tmp_path):
    (tmp_path / "helper.py").write_text("KEY = 'secret of the helper'")
    (tmp_path / "my.py").write_text(
        "import helper  # secret of the file\n"
        "class Mine:\n"
        "  def __init__(self, key): pass\n"
        "  def choose(self, *_): return None"
    )

    class Typed:
        def choose(self, view, moves, rng):
            return None  # secret of the class

    players = {"file": "my.py:Mine:key=secret", "class": Typed}
    pauchok.run("spidike", players=players, deals=2, jobs=1, out="results")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "results").rglob("*.*"))
    assert b"helper.py" in stored
    assert b"secret" not in stored
    assert str(tmp_path).encode() not in stored
