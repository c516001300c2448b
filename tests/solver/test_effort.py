"""`--short` and `--time-limit`, and what stored runs make of them."""

import itertools
import types

import pandas as pd
import pytest

import pauchok
from pauchok.engine.running import tasks
from pauchok.engine.solver import attempts
from pauchok.engine.solver.verdicts import Solver
from tests.helpers import wins

ASKED = {"variants": "spiderette", "suits": 4, "deals": 3, "budget": 60_000, "jobs": 1}


@pytest.fixture
def clock(monkeypatch):
    """It moves on a second each time that it is read."""
    ticking = types.SimpleNamespace(monotonic=itertools.count().__next__)
    for module in (tasks, attempts):
        monkeypatch.setattr(module, "time", ticking)


@pytest.fixture
def solved(monkeypatch):
    numbers, work = [], tasks.Solve.work

    def noting(task, deals, stop):
        numbers.extend(deals.numbers)
        return work(task, deals, stop)

    monkeypatch.setattr(tasks.Solve, "work", noting)
    return numbers


def lengths(verdicts):
    return verdicts["moves"].map(len)


@pytest.mark.parametrize("variant", ["spiderette", "spidike", "spider", "yukon"])
def test_short_solutions_are_shorter_and_still_win(variant):
    asked = ASKED | {"variants": variant}
    plain, short = pauchok.solve(**asked), pauchok.solve(**asked, short=True)
    pd.testing.assert_frame_equal(plain.drop(columns="moves"), short.drop(columns="moves"))
    assert (lengths(short) <= lengths(plain)).all()
    assert lengths(short).sum() < lengths(plain).sum()
    for row in short[short["verdict"] == "winnable"].itertuples():
        assert wins(pauchok.Position.deal(row.deal, variant, 4), row.moves)


def test_a_stored_long_solution_is_shortened_once_and_then_kept(tmp_path, solved):
    fresh = pauchok.solve(**ASKED, short=True)
    plain = pauchok.solve(**ASKED, out=tmp_path)
    solved.clear()
    for short in (True, True, False):
        pd.testing.assert_frame_equal(pauchok.solve(**ASKED, short=short, out=tmp_path), fresh)
    assert solved == plain["deal"][plain["verdict"] == "winnable"].tolist()
    pd.testing.assert_frame_equal(pauchok.load(tmp_path), fresh)


@pytest.mark.usefixtures("clock")
def test_a_deal_cut_off_by_time_is_unknown_and_is_tried_again(tmp_path):
    cut = pauchok.solve(**ASKED | {"variants": "spider"}, time_limit=2, out=tmp_path)
    assert cut[["verdict", "timed_out"]].to_numpy().tolist() == [["unknown", True]] * 3
    pd.testing.assert_frame_equal(
        pauchok.solve(**ASKED | {"variants": "spider"}, out=tmp_path),
        pauchok.solve(**ASKED | {"variants": "spider"}),
    )


@pytest.mark.usefixtures("clock")
def test_shortening_cut_off_by_time_keeps_the_win_and_is_tried_again(tmp_path, monkeypatch):
    asked, settle = ASKED | {"suits": 1, "short": True}, Solver.settle
    monkeypatch.setattr(Solver, "settle", lambda solver, table, _: settle(solver, table))
    cut = pauchok.solve(**asked, time_limit=3, out=tmp_path)
    assert cut[["verdict", "timed_out"]].to_numpy().tolist() == [["winnable", True]] * 3
    pd.testing.assert_frame_equal(pauchok.solve(**asked, out=tmp_path), pauchok.solve(**asked))


def test_a_limit_that_is_not_reached_changes_nothing():
    asked = ASKED | {"deals": 8, "budget": 2_000}
    limited = pauchok.solve(**asked, time_limit=1000)
    assert set(limited["verdict"]) == {"winnable", "unknown"}
    assert not limited.pop("timed_out").any()
    pd.testing.assert_frame_equal(limited, pauchok.solve(**asked))


@pytest.mark.usefixtures("clock")
@pytest.mark.parametrize("where", ["1", "--board board.txt"])
def test_a_time_limit_says_that_its_result_depends_on_the_machine(cli, tmp_path, where):
    (tmp_path / "board.txt").write_text(cli("deal 1").out)
    assert "time ran out" in cli(f"solve {where} --time-limit 0.5").out
    as_json = cli(f"solve {where} --time-limit 0.5 --format json")
    assert as_json.json[0]["timed_out"] is True
    assert "depends on the machine" in as_json.err


@pytest.mark.parametrize("limit", ["0", "-1", "nan", "inf", "soon", "1,5"])
def test_a_time_limit_must_be_seconds(cli, limit):
    assert "--time-limit must be seconds" in cli.error(f"solve 1 --time-limit {limit}")
