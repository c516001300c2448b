import json
import shutil
import tomllib

import pytest

import pauchok
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.running.tasks import Play
from pauchok.engine.studies.tune import tuning
from tests.helpers import ROOT

TUNE = "tune zero.toml --suits 1 --deals 100 --test-deals 400 --format json"


def test_tuning_gains_resumes_and_trains_on_training_deals_alone(cli, tmp_path, monkeypatch):
    (tmp_path / "zero.toml").write_text("base = 'greedy'\n[weights]\nin_suit = 0")
    used, work = set(), Play.work
    monkeypatch.setattr(
        Play,
        "work",
        lambda task, deals, stop: used.update(deals.numbers) or work(task, deals, stop),
    )
    (gain,) = cli(TUNE, "--generations 6 --out whole.toml").json
    assert gain["ci_low"] > 0
    trained_and_chosen_on = range(FIRST_TRAINING_DEAL, FIRST_TRAINING_DEAL + 600 + 500)
    assert used == {*range(1, 401), *trained_and_chosen_on}
    cli(TUNE, "--generations 4 --out parts.toml")
    used.clear()
    cli(TUNE, "--generations 6 --out parts.toml")
    assert len(used) == 400 + 200 + 500
    assert (tmp_path / "whole.toml").read_text() == (tmp_path / "parts.toml").read_text()
    assert cli(
        "compare whole.toml zero.toml --variant spiderette --suits 1 --deals 400 --format json"
    ).json == [gain]
    assert "seed was 0" in cli.error(TUNE, "--out parts.toml --seed 1")
    assert "already there" in cli.error(TUNE, "--out zero.toml")


def test_tuning_can_be_held_to_one_weight(cli, tmp_path):
    (tmp_path / "zero.toml").write_text("base = 'greedy'\n[weights]\nin_suit = 1")
    cli(TUNE, "--generations 2 --only turn_up")
    weights = tomllib.loads((tmp_path / "zero-tuned.toml").read_text())["weights"]
    assert set(weights) == {"in_suit", "turn_up"}
    assert weights["in_suit"] == 1


def test_an_edit_to_the_tuned_file_is_never_overwritten(cli, tmp_path):
    (tmp_path / "zero.toml").write_text("base = 'greedy'\n[weights]\nin_suit = 1")
    cli(TUNE, "--generations 1")
    tuned = tmp_path / "zero-tuned.toml"
    tuned.write_text(edited := tuned.read_text() + "# mine\n")
    assert "has been edited" in cli.error(TUNE, "--generations 2")
    assert tuned.read_text() == edited


def test_a_fit_that_shows_no_gain_leaves_the_player_as_it_was(cli):
    tune = "tune greedy --suits 1 --deals 5 --generations 3 --test-deals 300"
    assert "no gain on 300 fresh training deals" in cli(tune).out
    games = pauchok.run("spiderette", 1, ["greedy", "greedy-tuned.toml"], deals=100)
    start, saved = games["move_count"].to_numpy().reshape(2, -1).tolist()
    assert saved == start
    assert cli(tune, "--generations 4 --format json").json[0]["difference"] == 0


def test_a_python_player_that_gains_nothing_keeps_its_exact_options():
    class Idle:
        def __init__(self, nerve=0.1234567):
            pass

        def choose(self, view, moves, rng):
            return None

    tuned = pauchok.tune(Idle, generations=1, deals=1, test_deals=2, jobs=1)
    assert tuned.values == {"nerve": 0.1234567}


@pytest.mark.parametrize(
    ("release", "flags"), [("format-1", ""), ("format-2", "--only tall,in_suit,turn_up")]
)
def test_tuning_begun_in_an_older_format_goes_on_as_it_would_have(
    cli, tmp_path, monkeypatch, release, flags
):
    monkeypatch.setattr(tuning, "_shows_a_gain", lambda comparison: True)
    shutil.copytree(ROOT / f"tests/fixtures/{release}-tuning", tmp_path, dirs_exist_ok=True)
    cli("tune own.toml --suits 1 --test-deals 5 --generations 3", flags)
    now, then = ((tmp_path / name).read_text() for name in ("own-tuned.toml", "after-three.toml"))
    assert tomllib.loads(now)["weights"] == tomllib.loads(then)["weights"]


def test_a_python_players_older_progress_resumes_and_loses_its_source_text(cli, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format-2-tuning", tmp_path, dirs_exist_ok=True)
    progress = tmp_path / "mine-tuned.progress.json"
    before = progress.read_text()
    cli("tune mine.py:Mine --suits 1 --test-deals 2 --jobs 1 --generations 1 --out mine-tuned.toml")
    assert "not for publication" in before
    assert "not for publication" not in progress.read_text()
    assert json.loads(progress.read_text())["fitness"] == json.loads(before)["fitness"]
