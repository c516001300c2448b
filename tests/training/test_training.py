import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.assembly import judge_bytes, read_judge
from pauchok.engine.training import linear, ordering, selfplay

UNTRAINED_DEALS = np.arange(1, 601)


def test_a_fit_is_a_function_of_its_seed():
    game, sizes = Game.of("spidike", 2), linear.Sizes(2, 20)
    for fit in (
        lambda seed: linear.fit_from("greedy", game, None, sizes, seed),
        lambda seed: next(ordering.fit_ordering("spidike", seed)),
    ):
        first, again, other = map(fit, (0, 0, 1))
        assert first == again != other


def train(monkeypatch, course, seed=7):
    monkeypatch.setitem(selfplay.COURSES, "spiderette-2", course)
    return [*selfplay.train_network("spiderette-2", seed)][-1][0]


def test_a_network_is_a_function_of_its_seed_and_survives_its_file(monkeypatch):
    monkeypatch.setattr(selfplay, "_WARM_UP", 1)
    first, again = (train(monkeypatch, selfplay.Course(3, 30, 20, guided=1)) for _ in range(2))
    assert np.array_equal(first.weights, again.weights)
    stored = read_judge(judge_bytes(first))
    assert np.allclose(stored.weights, first.weights, atol=0.001)
    assert stored[1:] == first[1:]
