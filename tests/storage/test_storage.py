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
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.definitions import define
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.storage.manifest import Manifest
from tests.helpers import COMMAND, ROOT, wait_for

GAME = Game.of("spiderette", 1)
RUN = "run --variant spiderette --suits 1 --out results --no-plot"
COLUMNS = "variant suits rules player mode deal label won ending move_count turned_up removed"


def unbroken(deals, players="greedy", **more):
    return pauchok.run("spiderette", 1, players, deals=deals, **more)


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


def test_a_changed_player_or_seed_is_never_mixed_in(cli, tmp_path):
    (tmp_path / "my.toml").write_text("[weights]\nin_suit = 1")
    cli(RUN, "--player my.toml,greedy --deals 3")
    before = (tmp_path / "results/manifest.json").read_bytes()
    (tmp_path / "my.toml").write_text("[weights]\nin_suit = 2")
    assert "in_suit was 1.0 and is now 2.0" in cli.error(RUN, "--player random,my.toml")
    assert "--seed 0" in cli.error(RUN, "--player greedy --seed 1")
    assert (tmp_path / "results/manifest.json").read_bytes() == before


def test_an_edited_game_is_never_mixed_in(tmp_path):
    usual = Game.of("spidike", 4)
    edited = Game.of(define({"name": "spidike", "build": "same-suit"}, usual.variant), 4)
    with Runner(out=tmp_path) as runner:
        for game in (usual, usual.switched("kings-only")):
            runner.admit([Request(Solve(game, 9), deal_range(1, 1))])
        with pytest.raises(pauchok.InputError, match="spidike changed: build was any-suit"):
            runner.admit([Request(Solve(edited, 9), deal_range(1, 1))])


def test_a_newer_format_is_refused(cli, tmp_path):
    cli(RUN, "--player greedy --deals 3")
    path = tmp_path / "results/manifest.json"
    path.write_text(path.read_text().replace('"format_version": 3', '"format_version": 99', 1))
    assert "Upgrade" in cli.error("export results")


def spoilt_copies(value):
    """With one key taken out, or one value of another type, near the top."""
    for key in list(value)[:12] if isinstance(value, dict) else ():
        yield {other: kept for other, kept in value.items() if other != key}
        yield from (value | {key: spoilt} for spoilt in (None, [7], *spoilt_copies(value[key])))
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield from ([spoilt, *value[1:]] for spoilt in spoilt_copies(value[0]))


@pytest.mark.parametrize("version", [1, 3])
def test_a_damaged_manifest_is_refused_in_words(tmp_path, version):
    if version == 1:
        shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path, dirs_exist_ok=True)
    else:
        unbroken(1, out=tmp_path)
    path, refusals = tmp_path / "manifest.json", 0
    for spoilt in spoilt_copies(json.loads(path.read_text())):
        path.write_text(json.dumps(spoilt))
        try:
            Manifest.read(tmp_path).admit([Play(GAME, parse_player("greedy"), 0).series])
        except pauchok.InputError:
            refusals += 1
    assert refusals > 30


def test_a_folder_with_only_a_file_managers_litter_is_empty(cli, tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/.DS_Store").touch()
    assert cli(RUN, "--player greedy --deals 3 --format json").json[0]["games"] == 3


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_that_is_not_ours_is_left_alone(cli, tmp_path, name):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / name).write_text("{}")
    assert "folder" in cli.error(RUN)
    assert os.listdir("results") == [name]  # noqa: PTH208


def flip_a_bit_in(text):
    def flip(path):
        data = bytearray(path.read_bytes())
        data[data.index(text)] ^= 1
        path.write_bytes(data)

    return flip


@pytest.mark.parametrize(
    "harm",
    [
        lambda p: p.unlink(),
        lambda p: os.truncate(p, 900),
        flip_a_bit_in(b"gave up"),
        flip_a_bit_in(b"parquet-cpp"),
    ],
)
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
