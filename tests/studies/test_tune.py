import tomllib

from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.running.tasks import Play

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
    assert used == {*range(1, 401), *range(FIRST_TRAINING_DEAL, FIRST_TRAINING_DEAL + 600)}
    cli(TUNE, "--generations 4 --out parts.toml")
    used.clear()
    cli(TUNE, "--generations 6 --out parts.toml")
    assert len(used) == 400 + 200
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
