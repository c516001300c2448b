"""Self-play, the PyTorch network, and `tune expert`."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pytest

import pauchok
from pauchok.engine.analysis.calibration import is_calibrated, with_odds_times
from pauchok.engine.game.position import has_unknown_cards, names_hidden_cards, unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.network import FIRST_BANK
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import NETWORKS, shipped_model, shipped_network
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.training import __main__ as command
from pauchok.engine.training import resuming, selfplay
from pauchok.engine.training.configs import NETWORK_RECIPES, NetworkRecipe, TrainingConfig
from pauchok.engine.training.odds import fit_odds
from pauchok.engine.training.selfplay import play_batch, train, untrained_model
from tests.players.test_network import plain_outputs

FAMILY = "spiderette-2"
GAME = FAMILIES[FAMILY]
TINY = TrainingConfig((GAME,), 7, batch_size=2, budget=20, rollout_budget=10, rollouts=2)
TUNE = "tune expert:budget=20 --suits 2 --deals 8 --budget 20 --test-deals 2 --jobs 1 --out my.npz"


@pytest.fixture
def learning():
    return pytest.importorskip("pauchok.engine.training.learning")


def trained(config, generations, jobs=1):
    *_, last = itertools.islice(train(config, untrained_model(config), 0, jobs), generations)
    return last.model


def record_in(name):
    return NetworkFile.at(Path(name)).model().training


def forecasts(learning, model, samples):
    """The minibatch of all these samples, and the logits that PyTorch gives it."""
    (batch,) = learning.minibatches(samples, np.random.default_rng(0))
    return batch, learning.ValueNetwork(model).to(learning.DEVICE)(batch)


def test_pytorch_gives_the_log_odds_that_the_kernels_play_by(learning):
    model = shipped_model(FAMILY)
    batch, logits = forecasts(learning, model, play_batch(TINY, model, 0).samples)
    assert len(logits) > 50
    for sample, rows in enumerate(np.split(batch.inputs.indices, batch.inputs.indptr[1:-1])):
        stage = batch.deals[sample], batch.hidden[sample]
        points = plain_outputs(model, rows, stage)[int(batch.kind[sample])]
        expected = (points + batch.score[sample].item()) / model.points_per_logit
        assert logits[sample].item() == pytest.approx(expected, abs=1e-3)
    assert np.array_equal(learning.ValueNetwork(model).model().weights, model.weights)


def test_the_first_layer_gets_the_gradient_of_a_dense_product(learning):
    torch, model = learning.torch, shipped_model(FAMILY)
    inputs = forecasts(learning, model, play_batch(TINY, model, 0).samples)[0].inputs
    embeddings = torch.tensor(model.weights[FIRST_BANK:-64], requires_grad=True)
    dense = torch.tensor(inputs.toarray(), dtype=torch.float32) @ embeddings
    sparse = learning._SumOfEmbeddings.apply(inputs, embeddings.to(learning.DEVICE))
    ours, theirs = (torch.autograd.grad(x.square().sum(), embeddings)[0] for x in (sparse, dense))
    assert torch.allclose(ours, theirs, rtol=1e-3, atol=1e-2)


def test_a_network_depends_on_its_seed_and_not_on_the_cores(learning):
    one, two = (trained(TINY, 3, jobs).weights for jobs in (1, 2))
    assert one == pytest.approx(two, abs=1e-5 * (learning.DEVICE.type != "cpu"))
    assert not np.array_equal(trained(TINY._replace(seed=8), 3).weights, one)


def test_a_short_training_from_nothing_forecasts_fresh_games_better_than_none(learning):
    config = TrainingConfig.of((Game.of("easthaven", 4),), 7)._replace(batch_size=5, budget=30)
    first = untrained_model(config)
    fresh = play_batch(config._replace(seed=8, batch_size=10, bootstrap=0.0), first, 0).samples
    errors = []
    for model in (first, trained(config, 8)):
        batch, logits = forecasts(learning, model, fresh)
        errors.append((logits.sigmoid() - batch.target).square().mean().item())
    assert errors[1] < 0.9 * errors[0]


def test_no_sample_names_a_hidden_card(monkeypatch):
    monkeypatch.setattr(selfplay, "encode", lambda samples, rules: samples)
    samples = play_batch(TINY._replace(batch_size=10), shipped_model(FAMILY), 0).samples
    tables = list(map(unpacked, samples.positions))
    assert sum(map(has_unknown_cards, tables)) > 100
    assert not any(map(names_hidden_cards, tables))


def test_without_rollouts_or_bootstrapping_every_target_is_its_games_result():
    config, results = TINY._replace(batch_size=1, rollouts=0, bootstrap=0.0), set()
    for number in range(20):
        samples, result = play_batch(config, shipped_model(FAMILY), number)
        assert samples.labels["target"] == pytest.approx(result, abs=1e-6)
        results.add(round(result, 2))
    assert results == {0, 1}


def test_taking_the_luck_out_leaves_the_win_rate_about_the_same():
    configs = (TINY._replace(batch_size=200, rollouts=count, bootstrap=0.0) for count in (0, 8))
    plain, luckless = (play_batch(each, shipped_model(FAMILY), 0) for each in configs)
    assert 0.2 < plain.win_rate < 0.5
    assert luckless.win_rate == pytest.approx(plain.win_rate, abs=0.1)


def test_calibration_finds_the_factors_that_results_were_made_with():
    rng = np.random.default_rng(0)
    rounds, chances = rng.integers(0, 5, 20_000), rng.random(20_000)
    results = rng.random(20_000) < with_odds_times(2 * 0.8**rounds, chances)
    factors = fit_odds(GAME, np.column_stack([rounds, chances, results]))
    assert factors == pytest.approx(2 * 0.8 ** np.arange(5), rel=0.1)


@pytest.mark.usefixtures("learning")
def test_tune_expert_writes_a_player_resumes_and_calibrates_it(cli):
    (row,) = cli(TUNE, "--generations 1 --format json").json
    assert (row["first"], row["games"]) == ("expert:budget=20 tuned", 2)
    first = NetworkFile.at(Path("my.npz"))
    assert not is_calibrated(GAME, first)  # two games are too few
    cli(TUNE, "--generations 1")
    assert NetworkFile.at(Path("my.npz")) == first

    cli(TUNE, "--generations 2 --test-deals 50")
    assert record_in("my.npz")["generations"] == 2
    assert is_calibrated(GAME, NetworkFile.at(Path("my.npz")))
    assert not is_calibrated(GAME.with_suits(4), NetworkFile.at(Path("my.npz")))
    assert len(pauchok.run("spiderette", 2, "my.npz:budget=20", deals=3)) == 3
    assert "seed was 0 and is now 1" in cli.error(TUNE, "--generations 3 --seed 1")


@pytest.mark.usefixtures("learning")
def test_a_time_limit_ends_training_and_no_file_is_needed():
    tuned = pauchok.tune("expert:budget=20", suits=2, deals=8, test_deals=2, time_limit=0.001)
    assert tuned.player.network.model().training["generations"] == 1


@pytest.mark.usefixtures("learning")
@pytest.mark.parametrize("data", [b"", b"notes", shipped_network(FAMILY).data], ids=len)
def test_tune_expert_leaves_a_file_that_it_did_not_write(cli, data):
    Path("my.npz").write_bytes(data)
    assert "this training did not make it" in cli.error(TUNE, "--generations 1")
    assert Path("my.npz").read_bytes() == data


@pytest.mark.usefixtures("learning")
def test_a_file_that_appears_during_training_is_left_too(cli, monkeypatch):
    def train_and_meddle(*arguments):
        Path("my.npz").write_bytes(b"notes")
        return train(*arguments)

    monkeypatch.setattr(resuming, "train", train_and_meddle)
    assert "changed by something else" in cli.error(TUNE, "--generations 1")
    assert Path("my.npz").read_bytes() == b"notes"


def test_without_pytorch_the_error_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "pip install 'pauchok[train]'" in cli.error(TUNE)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("expert --variant simple-simon", "needs no network"),
        ("expert --only in_suit", "trained whole"),
        ("expert:undos=1", "honest play"),
        ("expert --out my.toml", "ending in .npz"),
        ("expert --time-limit 0", "must be seconds"),
        ("planner --time-limit 5", "Use --generations"),
    ],
)
def test_what_cannot_be_trained_is_refused_at_once(cli, words, message):
    assert message in cli.error("tune", words)


@pytest.mark.usefixtures("learning")
def test_a_recipe_makes_a_candidate_and_leaves_the_shipped_network(tmp_path, monkeypatch):
    assert set(NETWORK_RECIPES) == set(NETWORKS)
    monkeypatch.setitem(NETWORK_RECIPES, "spiderette-1", NetworkRecipe(FAMILY, 1))
    monkeypatch.setattr(TrainingConfig, "of", lambda games, seed: TINY._replace(games=games))
    shipped = NetworkFile.at(command.network_path("spiderette-1"))
    words = f"--owner expert judge --family spiderette-1 --out {tmp_path} --scale 0.01"
    assert command.main(words.split()) == 0
    assert NetworkFile.at(command.network_path("spiderette-1")) == shipped
    made = NetworkFile.at(tmp_path / "expert-spiderette-1.npz")
    assert 0 < np.abs(made.model().weights - shipped_model(FAMILY).weights).max() < 0.05
    assert is_calibrated(FAMILIES["spiderette-1"], made)
