import csv
import errno
import io
import json
import os
import shutil
import signal
import subprocess

import duckdb
import pandas as pd
import pytest

import pauchok
from pauchok.engine.players import compiled
from pauchok.engine.running.tasks import Play
from tests.helpers import COMMAND, ROOT, wait_for

RUN = "run --variant spiderette --suits 1 --out results --no-plot"
COLUMNS = "variant suits rules player mode deal label won ending move_count turned_up removed"


def unbroken(deals, players="greedy", **more):
    return pauchok.run("spiderette", 1, players, deals=deals, **more)


@pytest.fixture
def played(monkeypatch):
    """Each player and deal that is really played."""
    log, work = [], Play.work

    def noting(task, deals, stop):
        log.extend((task.player.name, deals.name(index)) for index in range(len(deals)))
        return work(task, deals, stop)

    monkeypatch.setattr(Play, "work", noting)
    return log


def test_pandas_and_duckdb_open_the_files_directly(cli):
    rows = cli(RUN, "--player greedy --deals 50 --format json").json
    assert pd.read_parquet("results/games")["won"].sum() == rows[0]["wins"]
    assert duckdb.sql(
        "select count(*), sum(won::int) from 'results/games/*.parquet'"
    ).fetchall() == [(50, rows[0]["wins"])]
    assert pd.read_csv("results/summary.csv")["wins"].tolist() == [rows[0]["wins"]]


def test_only_what_is_missing_is_played(cli, played):
    cli(RUN, "--player greedy --first-deal 11 --deals 10")
    cli(RUN, "--player greedy,random --deals 30")
    cli(RUN, "--player greedy,random --deals 30")
    assert len(played) == len(set(played)) == 60
    assert cli(RUN, "--player greedy --first-deal 15 --deals 2 --format json").json[0]["games"] == 2
    pd.testing.assert_frame_equal(pauchok.load("results"), unbroken(30, ["greedy", "random"]))


def test_a_changed_player_or_seed_is_never_mixed_in(cli, tmp_path, monkeypatch):
    (tmp_path / "my.toml").write_text("[weights]\nin_suit = 1")
    cli(RUN, "--player my.toml,greedy --deals 3")
    before = (tmp_path / "results/manifest.json").read_bytes()
    (tmp_path / "my.toml").write_text("[weights]\nin_suit = 2")
    assert "in_suit was 1.0 and is now 2.0" in cli.error(RUN, "--player random,my.toml")
    assert "--seed 0" in cli.error(RUN, "--player greedy --seed 1")
    fitted = compiled.shipped_weights
    monkeypatch.setattr(compiled, "shipped_weights", lambda *key: fitted(*key) | {"turn_up": 9.0})
    assert "built-in weights" in cli.error(RUN, "--player greedy")
    assert (tmp_path / "results/manifest.json").read_bytes() == before


def test_changed_rules_and_a_newer_format_are_refused(cli, tmp_path):
    cli(RUN, "--player greedy --deals 3")
    path = tmp_path / "results/manifest.json"
    path.write_text(path.read_text().replace('"kings_only": false', '"kings_only": true'))
    assert "kings_only was True" in cli.error(RUN, "--player greedy")
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 99'))
    assert "Upgrade" in cli.error("export results")


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_that_is_not_ours_is_left_alone(cli, tmp_path, name):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / name).write_text("{}")
    assert "folder" in cli.error(RUN)
    assert os.listdir("results") == [name]  # noqa: PTH208


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"gave up")] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("harm", [lambda p: p.unlink(), lambda p: os.truncate(p, 900), flip_a_byte])
def test_a_damaged_or_missing_part_is_noticed_and_played_again(cli, tmp_path, harm):
    for deals in (20, 40, 60):
        cli(RUN, f"--player greedy --deals {deals}")
    harm(next(tmp_path.glob("results/games/*-21-*")))
    assert "lacks" in cli("export results").err
    cli(RUN, "--player greedy --deals 60")
    pd.testing.assert_frame_equal(pauchok.load("results"), unbroken(60))


@pytest.mark.parametrize("writes", [0, 1, 2, 3, 4])
def test_a_full_disk_loses_nothing(cli, monkeypatch, writes):
    allowed = iter(range(writes))

    def fsync(_):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = cli.attempt(RUN, "--player greedy,random --deals 40")
    assert (result.status, "No space left" in result.err) == (2, True)
    cli(RUN, "--player greedy,random --deals 40")
    pd.testing.assert_frame_equal(pauchok.load("results"), unbroken(40, ["greedy", "random"]))


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_run_resumes_to_the_rows_of_an_unbroken_one(cli, tmp_path, blow, status):
    unbroken(1)
    command = [*COMMAND, *RUN.split(), "--player", "greedy", "--deals", "100000000", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: list(tmp_path.glob("results/games/*.parquet")))
            assert "another pauchok" in cli.error(RUN)
        finally:
            process.send_signal(blow)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    deals = len(pauchok.load("results")) + 500
    cli(RUN, f"--player greedy --deals {deals}")
    pd.testing.assert_frame_equal(pauchok.load("results"), unbroken(deals))


def test_export_keeps_a_formula_as_text_and_any_row_plays_again(cli, tmp_path):
    (tmp_path / "my.toml").write_text("name = '=1+1'\nbase = 'greedy'\ninherit = true\nnoise = 0.5")
    cli(RUN, "--player my.toml --deals 5 --seed 3")
    (tmp_path / "my.toml").unlink()
    assert {row["player"] for row in csv.DictReader(io.StringIO(cli("export results").out))} == {
        "'=1+1"
    }
    assert "'=1+1" in (tmp_path / "results/summary.csv").read_text()
    for row in cli("export results --format json").json:
        assert (list(row), row["player"]) == (COLUMNS.split(), "=1+1")
        again = cli(f"play {row['deal']} --from results --format json").json
        assert (again["won"], len(again["moves"])) == (row["won"], row["move_count"])


def test_the_last_deal_of_a_range_keeps_every_digit(tmp_path):
    unbroken(2, first_deal=2**63 - 2, out=tmp_path)
    assert pauchok.load(tmp_path)["deal"].tolist() == [2**63 - 2, 2**63 - 1]


def test_format_version_1_opens_whole(cli):
    fixtures = ROOT / "tests/fixtures"
    shutil.copytree(fixtures / "format-1", "old")
    for table, rows in json.loads((fixtures / "format-1.json").read_text()).items():
        exported = cli(f"export old --table {table} --format json")
        assert (exported.json, exported.err) == (rows, "")
        assert len(pauchok.load("old", table)) == len(rows) > 0
    assert cli("compare old --format json").json[0]["games"] == 8
