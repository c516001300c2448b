import itertools

import numpy as np
import pytest

from pauchok.engine.game.position import has_unknown_cards, names_hidden_cards, unpacked
from pauchok.engine.players.expert.assembly import shipped_model, shipped_network
from pauchok.engine.players.expert.network import OUTPUT_BIAS, OUTPUTS, bank_count, widened
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.training import __main__ as command
from pauchok.engine.training.configs import CONFIGS, TrainingConfig
from pauchok.engine.training.encoding import encode
from pauchok.engine.training.learning import errors_on, learn, new_learner
from pauchok.engine.training.selfplay import Training, play_batch

FAMILY = "spiderette-2"
GAME = FAMILIES[FAMILY]
TINY = TrainingConfig(4, 3, budget=20, rollout_budget=10, rollouts=2, window=2)


def trained(folder, config=TINY, seed=7, jobs=2, stop_after=None, start=None):
    training = Training(FAMILY, config, start, seed, folder)
    list(itertools.islice(training.run(jobs), stop_after))
    return training


def fresh_samples(config, model):
    samples = play_batch(GAME, shipped_model(FAMILY), config, seed=99, number=1).samples
    return encode(samples, GAME.rules, model)


def test_a_network_depends_on_its_seed_and_not_on_the_cores_or_an_interruption(tmp_path):
    whole = trained(tmp_path / "whole")
    assert len(trained(tmp_path / "broken", jobs=1, stop_after=4).win_rates) == 4
    resumed = trained(tmp_path / "broken", jobs=1)
    assert np.array_equal(resumed.model.weights, whole.model.weights)
    assert resumed.win_rates == whole.win_rates
    assert not np.array_equal(
        trained(tmp_path / "other", seed=8).model.weights, whole.model.weights
    )
    assert sorted(path.name for path in (tmp_path / "whole").iterdir()) == [
        "network.npz",
        "progress.npz",
    ]


def test_a_short_training_from_nothing_forecasts_fresh_games_better_than_none(tmp_path):
    config = TINY._replace(generations=12, games=15, rate=2e-3, window=12)
    model = trained(tmp_path / "long", config).model
    levels_only = trained(tmp_path / "none", config._replace(generations=2, rate=0.0)).model
    encoded = fresh_samples(config._replace(games=100), model)
    errors = [errors_on(each.weights, encoded).level for each in (model, levels_only)]
    assert errors[0] < 0.9 * errors[1]


def test_a_new_bank_changes_nothing_until_it_has_learned_and_then_helps():
    model = shipped_model(FAMILY)
    encoded, wider = fresh_samples(TINY._replace(games=30), model), widened(model.weights, 3, 0)
    assert bank_count(wider) == 3
    assert errors_on(wider, encoded) == errors_on(model.weights, encoded)
    learner = new_learner(wider)
    for _ in range(10):
        learn(learner, encoded, 3e-4, np.random.default_rng(0))
    narrowed = learner.weights[: len(model.weights)]
    assert errors_on(learner.weights, encoded).level < errors_on(narrowed, encoded).level


def test_no_sample_names_a_hidden_card():
    samples = play_batch(GAME, shipped_model(FAMILY), TINY._replace(games=10), 99, 0).samples
    tables = list(map(unpacked, samples.positions))
    assert sum(map(has_unknown_cards, tables)) > 100
    assert not any(map(names_hidden_cards, tables))


def test_without_rollouts_or_bootstrapping_every_target_is_its_games_result():
    config, results = TINY._replace(games=1, rollouts=0, bootstrap=0.0), set()
    for number in range(20):
        samples, result = play_batch(GAME, shipped_model(FAMILY), config, 99, number)
        assert samples.labels["target"] == pytest.approx(result, abs=1e-6)
        results.add(round(result, 2))
    assert results == {0, 1}


def test_taking_the_luck_out_leaves_the_win_rate_about_the_same():
    configs = (TINY._replace(games=200, rollouts=count, bootstrap=0.0) for count in (0, 8))
    plain, luckless = (play_batch(GAME, shipped_model(FAMILY), each, 99, 0) for each in configs)
    assert 0.2 < plain.win_rate < 0.5
    assert luckless.win_rate == pytest.approx(plain.win_rate, abs=0.1)


def test_a_training_folder_is_written_with_the_names_of_format_1(tmp_path):
    trained(tmp_path, stop_after=2)
    with np.load(tmp_path / "progress.npz") as saved:
        assert saved["settings"] == (
            '{"family": "spiderette-2", "seed": 7, "start": null, "generations": 4, "games": 3, '
            '"teacher": null, "budget": 20, "scout_budget": 10, "samples": 2, "trust": 0.4, '
            '"banks": 1, "rate": 0.0004, "window": 2, "reuse": 3}'
        )
    assert (tmp_path / "lessons-1.npz").exists()


def test_the_command_makes_a_candidate_that_plays(cli, tmp_path, monkeypatch, capfd):
    monkeypatch.setitem(CONFIGS, "spiderette-1", TINY._replace(parent=FAMILY))
    shipped = NetworkFile.at(command.network_path("spiderette-1"))
    words = f"--owner expert --family spiderette-1 --out {tmp_path}/mine --scale 0.5".split()
    assert command.main(words) == 0
    assert NetworkFile.at(command.network_path("spiderette-1")) == shipped
    made = NetworkFile.at(tmp_path / "mine/expert-spiderette-1.npz").model()
    outputs = [model.weights[OUTPUTS:OUTPUT_BIAS] for model in (made, shipped_model(FAMILY))]
    assert 0 < np.abs(outputs[0] - outputs[1]).max() < 0.05
    assert made.points == shipped_network(FAMILY).model().points
    assert cli(
        "run --suits 1 --deals 2 --player expert:budget=20:network=mine/spiderette-1/network.npz"
    )

    assert command.main([*words, "--seed", "1"]) == 2
    assert "holds a training with other settings" in capfd.readouterr().err
