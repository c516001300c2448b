import gc
import time
import weakref

import numpy as np

from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.running import executors
from pauchok.engine.running.executors import Threads
from pauchok.engine.running.tasks import Request
from pauchok.engine.storage.tables import Series


class SlowFirstDeal:
    series = Series("slow", Game.of("spidike", 4))

    def work(self, deals, stop):
        time.sleep(0.3 if deals.numbers[0] == 1 else 0)
        return list(deals.numbers)


def test_every_deal_comes_back_in_order_behind_a_slow_one(monkeypatch):
    monkeypatch.setattr(executors, "_MOST_WAITING", 3)
    executor, requests = Threads(2), [Request(SlowFirstDeal(), deal_range(1, 30))]
    results = executors.run_in_order(executor, executors.Pacer(0), requests)
    assert [deal for _, _, deals in results for deal in deals] == list(range(1, 31))
    executor.close()


class Arrays:
    series = SlowFirstDeal.series

    def work(self, deals, stop):
        return np.array(deals.numbers)


def test_rows_that_were_handed_on_are_freed_without_the_garbage_collector():
    executor, requests = Threads(1), [Request(Arrays(), deal_range(1, 50))]
    gc.disable()
    try:
        results = executors.run_in_order(executor, executors.Pacer(0), requests)
        handed_on = [weakref.ref(rows) for _, _, rows in results]
        assert sum(rows() is not None for rows in handed_on) < 5
    finally:
        gc.enable()
        executor.close()
