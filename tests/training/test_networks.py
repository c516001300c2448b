import itertools

import numpy as np
import pytest

from pauchok.engine.players.expert.assembly import shipped_judge, shipped_network
from pauchok.engine.players.expert.network import OUTPUT_BIAS, OUTPUTS, bank_count, widened
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.search.weights import FAMILIES
from pauchok.engine.training import __main__ as command
from pauchok.engine.training.courses import COURSES, Course
from pauchok.engine.training.examples import examples_of
from pauchok.engine.training.learning import errors_on, learn, new_learner
from pauchok.engine.training.selfplay import Training, play_batch

FAMILY = "spiderette-2"
GAME = FAMILIES[FAMILY]
TINY = Course(4, 3, budget=20, scout_budget=10, samples=2, window=2)


def trained(folder, course=TINY, seed=7, jobs=2, stop_after=None, start=None):
    training = Training(FAMILY, course, start, seed, folder)
    list(itertools.islice(training.run(jobs), stop_after))
    return training


def fresh_examples(course, judge):
    lessons = play_batch(GAME, shipped_judge(FAMILY), course, seed=99, number=1).lessons
    return examples_of(lessons, GAME.rules, judge)


def test_a_network_depends_on_its_seed_and_not_on_the_cores_or_an_interruption(tmp_path):
    whole = trained(tmp_path / "whole")
    assert len(trained(tmp_path / "broken", jobs=1, stop_after=4).win_rates) == 4
    resumed = trained(tmp_path / "broken", jobs=1)
    assert np.array_equal(resumed.judge.weights, whole.judge.weights)
    assert resumed.win_rates == whole.win_rates
    assert not np.array_equal(
        trained(tmp_path / "other", seed=8).judge.weights, whole.judge.weights
    )
    assert sorted(path.name for path in (tmp_path / "whole").iterdir()) == [
        "network.npz",
        "progress.npz",
    ]


def test_a_short_training_from_nothing_forecasts_fresh_games_better_than_none(tmp_path):
    course = TINY._replace(generations=12, games=15, rate=2e-3, window=12)
    judge = trained(tmp_path / "long", course).judge
    levels_only = trained(tmp_path / "none", course._replace(generations=2, rate=0.0)).judge
    examples = fresh_examples(course._replace(games=100), judge)
    errors = [errors_on(each.weights, examples).level for each in (judge, levels_only)]
    assert errors[0] < 0.9 * errors[1]


def test_a_new_bank_changes_nothing_until_it_has_learned_and_then_helps():
    judge = shipped_judge(FAMILY)
    examples, wider = fresh_examples(TINY._replace(games=30), judge), widened(judge.weights, 3, 0)
    assert bank_count(wider) == 3
    assert errors_on(wider, examples) == errors_on(judge.weights, examples)
    learner = new_learner(wider)
    for _ in range(10):
        learn(learner, examples, 3e-4, np.random.default_rng(0))
    narrowed = learner.weights[: len(judge.weights)]
    assert errors_on(learner.weights, examples).level < errors_on(narrowed, examples).level


def test_lessons_hold_the_games_results_and_no_hidden_card():
    """With no samples and no trust in the network, every target is its game's result."""
    course = TINY._replace(games=200, samples=0, trust=0.0)
    plain = play_batch(GAME, shipped_judge(FAMILY), course, 99, 0)
    targets = plain.lessons.labels["target"]
    assert np.minimum(targets, 1 - targets).max() < 0.004
    assert {*plain.lessons.positions[0, 24:76].tolist()} & {
        *range(65, 79),
        *range(80, 128),
    } == set()
    luckless = play_batch(GAME, shipped_judge(FAMILY), course._replace(samples=8), 99, 0)
    assert 0.2 < plain.win_rate < 0.5
    assert luckless.win_rate == pytest.approx(plain.win_rate, abs=0.1)


def test_the_command_makes_a_candidate_that_plays(cli, tmp_path, monkeypatch, capfd):
    monkeypatch.setitem(COURSES, "spiderette-1", TINY._replace(teacher=FAMILY))
    shipped = NetworkFile.at(command.network_path("spiderette-1"))
    words = f"--owner expert --family spiderette-1 --out {tmp_path}/mine --scale 0.5".split()
    assert command.main(words) == 0
    assert NetworkFile.at(command.network_path("spiderette-1")) == shipped
    made = NetworkFile.at(tmp_path / "mine/expert-spiderette-1.npz").judge()
    outputs = [judge.weights[OUTPUTS:OUTPUT_BIAS] for judge in (made, shipped_judge(FAMILY))]
    assert 0 < np.abs(outputs[0] - outputs[1]).max() < 0.05
    assert made.points == shipped_network(FAMILY).judge().points
    assert cli(
        "run --suits 1 --deals 2 --player expert:budget=20:network=mine/spiderette-1/network.npz"
    )

    assert command.main([*words, "--seed", "1"]) == 2
    assert "holds a training with other settings" in capfd.readouterr().err
