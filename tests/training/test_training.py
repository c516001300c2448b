import itertools

import numpy as np

from pauchok.engine.players.expert.assembly import judge_bytes, read_judge
from pauchok.engine.training import selfplay
from pauchok.engine.training.learning import first_weights


def test_a_network_is_a_function_of_its_seed_and_survives_its_file(monkeypatch):
    monkeypatch.setattr(selfplay, "_WARM_UP", 1)
    monkeypatch.setitem(selfplay.COURSES, "spiderette-2", selfplay.Course(3, 30, 20, guided=1))
    first, again = (
        [*itertools.islice(selfplay.train_network("spiderette-2", 7), 3)][-1][0] for _ in range(2)
    )
    assert np.array_equal(first.weights, again.weights)
    assert not np.array_equal(first.weights, first_weights(7))
    stored = read_judge(judge_bytes(first))
    assert np.allclose(stored.weights, first.weights, atol=0.001)
    assert stored[1:] == first[1:]
