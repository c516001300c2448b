"""A new build of a player or of the solver never strands a folder, and is never mixed in."""

import dataclasses

import pandas as pd
import pytest

import pauchok
from pauchok.engine.players import compiled
from pauchok.engine.players.registry import KINDS
from pauchok.engine.running import tasks
from pauchok.engine.storage import merging, parts

RUN = "run --variant spiderette --suits 1 --player greedy --out results --no-plot"


def counts():
    return pauchok.load("results").groupby("player", sort=False).size().to_dict()


def retrain(monkeypatch, change):
    inherited = compiled.CompiledPlayer._inherited
    monkeypatch.setattr(
        compiled.CompiledPlayer,
        "_inherited",
        lambda player, game: inherited(player, game) | change(game),
    )


def test_rows_of_an_older_revision_stay_beside_the_new_ones(cli, monkeypatch):
    cli(RUN, "--deals 5")
    before = pauchok.load("results")
    monkeypatch.setitem(KINDS, "greedy", dataclasses.replace(KINDS["greedy"], revision=2))
    assert "kept as greedy@1" in cli(RUN, "--deals 3").err
    assert counts() == {"greedy@1": 5, "greedy": 3}
    pd.testing.assert_frame_equal(pauchok.load("results")[:5], before.assign(player="greedy@1"))
    assert pd.read_parquet("results/games")["player"].value_counts().to_dict() == counts()
    assert cli("compare results --format json").json[0]["games"] == 3
    assert "revision was 1" in cli.error("play 1 --from results --player greedy@1")


def test_each_retraining_keeps_its_own_rows_even_when_it_is_taken_back(cli, monkeypatch):
    cli(RUN, "--deals 5")
    with monkeypatch.context() as patch:
        retrain(patch, lambda game: {"turn_up": 9.0})
        cli(RUN, "--deals 4")
    cli(RUN, "--deals 3")
    assert counts() == {"greedy@1": 5, "greedy@1.2": 4, "greedy": 3}


def test_retraining_another_game_changes_nothing(cli, monkeypatch, played):
    cli(RUN, "--deals 5")
    retrain(monkeypatch, lambda game: {"turn_up": 9.0} if game.variant.name == "spider" else {})
    cli(RUN, "--deals 5")
    assert (counts(), len(played)) == ({"greedy": 5}, 5)


@pytest.fixture
def solved(monkeypatch):
    log, work = [], tasks.Solve.work

    def noting(task, deals, stop):
        log.extend(deals.numbers)
        return work(task, deals, stop)

    monkeypatch.setattr(tasks.Solve, "work", noting)
    return log


def test_a_newer_solver_tries_the_unknown_deals_again_once(tmp_path, monkeypatch, solved):
    first = pauchok.solve("spidike", 4, deals=20, budget=5000, out=tmp_path)
    unknown = first["deal"][first["verdict"] == "unknown"].tolist()
    assert 0 < len(unknown) < 20
    solved.clear()
    monkeypatch.setattr(tasks, "REVISION", tasks.REVISION + 1)
    for _ in range(2):
        pauchok.solve("spidike", 4, deals=20, budget=4000, out=tmp_path)
    assert sorted(solved) == unknown
    assert len(pd.read_parquet(tmp_path / "verdicts")) == 20


def test_a_larger_budget_writes_a_few_parts_and_not_one_a_deal(tmp_path, monkeypatch):
    pauchok.solve("spidike", deals=300, budget=3, out=tmp_path)
    written, write = [], parts.write_part
    for module in (parts, merging):
        monkeypatch.setattr(module, "write_part", lambda *part: written.append(1) or write(*part))
    pauchok.solve("spidike", deals=300, budget=4, out=tmp_path)
    assert len(written) < 30
    assert pd.read_parquet(tmp_path / "verdicts")["budget"].tolist() == [4] * 300


def test_a_comparison_keeps_its_design_when_a_player_is_set_aside(cli, monkeypatch):
    command = RUN.replace("run", "compare random")
    (first,) = cli(command, "--until-decided --format json").json
    monkeypatch.setitem(KINDS, "greedy", dataclasses.replace(KINDS["greedy"], revision=2))
    cli(RUN, "--deals 1")
    assert cli("compare results --format json").json[0] == first | {
        "second": "greedy@1",
        "better": "greedy@1",
    }
