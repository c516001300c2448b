import runpy

import pytest

from tests.helpers import EXAMPLES

pytest.importorskip("torch")


def test_the_example_trains_an_agent_and_sets_it_beside_greedy(capsys):
    runpy.run_path(str(EXAMPLES / "learn.py"))["main"](suits=1, updates=2, test_deals=3)
    rates, pairs = capsys.readouterr().out.split("\n\n")
    assert all(player in rates for player in ("Agent", "greedy", "random"))
    assert any("Agent" in line and "greedy" in line for line in pairs.splitlines())
