"""Against a real Dask scheduler and real workers, on the loopback address."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import distributed
import pandas as pd
import pytest

import pauchok
from pauchok.engine.running import cluster
from tests.helpers import COMMAND, EXAMPLES, ROOT, wait_for

LOOPBACK = "127.0.0.1"
LOCAL_ONLY = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]


@contextlib.contextmanager
def dask(*arguments, **environment):
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL_ONLY]
    with subprocess.Popen(
        command, stderr=subprocess.DEVNULL, env=os.environ | environment, cwd="/"
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def worker(address, **environment):
    with distributed.Client(address, set_as_default=False) as client:
        before = set(client.nthreads())
        with dask("worker", address, "--nthreads", 1, "--no-nanny", **environment) as process:
            (name,) = wait_for(lambda: set(client.nthreads()) - before)
            yield process
        wait_for(lambda: client.status != "running" or name not in client.nthreads())


@contextlib.contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file) as process:
        yield process, json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with scheduler(tmp_path_factory.mktemp("dask")) as (_, found), worker(found):
        yield found


def test_rows_equal_a_local_runs_with_house_rules_and_users_code(address):
    players = [
        "random",
        "greedy",
        f"{EXAMPLES}/tidy.py:Tidy",
        f"{EXAMPLES}/folk-advice.toml:budget=20",
    ]
    asked = {"suits": 2, "players": players, "rules": "mixed-runs", "deals": 12, "seed": 5}
    pd.testing.assert_frame_equal(pauchok.run(**asked, scheduler=address), pauchok.run(**asked))


def test_the_solver_runs_there_too(address):
    asked = {"variants": "spidike", "deals": 4, "budget": 5000}
    local = pauchok.solve(**asked)
    pd.testing.assert_frame_equal(pauchok.solve(**asked, scheduler=address), local)


def test_a_users_game_travels_without_its_file(cli, tmp_path, address):
    (tmp_path / "my.toml").write_text("base = 'spidike'\ncolumns = [1, 2, 3, 4, 5, 6, 7, 1]")
    asked = {"variants": "my.toml", "players": "greedy", "deals": 20}
    pd.testing.assert_frame_equal(pauchok.run(**asked, scheduler=address), pauchok.run(**asked))


def test_a_review_runs_there_too(address):
    asked = {"players": "greedy", "deals": 2, "budget": 2000}
    local = pauchok.review(**asked)
    pd.testing.assert_frame_equal(pauchok.review(**asked, scheduler=address), local)


def test_a_players_failure_comes_back_in_words(cli, tmp_path, address):
    (tmp_path / "my.py").write_text("class Mine:\n  def choose(self, *_): raise KeyError(1)")
    assert "step 1, player my.py:Mine raised KeyError" in cli.error(
        f"run --player my.py:Mine --scheduler {address}"
    )


def test_a_worker_killed_halfway_changes_no_row(tmp_path, address):
    asked = {"variants": "spidike", "players": "greedy", "deals": 300_000}
    with worker(address) as doomed, ThreadPoolExecutor(1) as pool:
        running = pool.submit(pauchok.run, **asked, scheduler=address, out=tmp_path)
        wait_for(lambda: list(tmp_path.glob("games/*.parquet")))
        doomed.kill()
        assert not running.done()
        pd.testing.assert_frame_equal(running.result(), pauchok.run(**asked))


def test_a_worker_with_another_version_is_refused(cli, tmp_path, address):
    shutil.copytree(ROOT / "pauchok", tmp_path / "other/pauchok")
    version = tmp_path / "other/pauchok/engine/__init__.py"
    version.write_text(version.read_text().replace(pauchok.__version__, "0.0.1"))
    with worker(address, PYTHONPATH=str(tmp_path / "other")):
        assert "has pauchok 0.0.1" in cli.error(f"run --scheduler {address}")


def test_another_python_is_refused_before_any_code_is_sent(cli, monkeypatch, address):
    monkeypatch.setattr(cluster, "PYTHON", "3.99")
    monkeypatch.delattr(distributed.Client, "run")
    monkeypatch.delattr(distributed.Client, "submit")
    assert "and this is Python 3.99" in cli.error(f"run --scheduler {address}")


def test_a_worker_that_joins_late_compares_builds_before_it_opens_a_chunk():
    other = cluster.build_name().replace(f"Python {cluster.PYTHON}", "Python 3.99")
    assert "Install the same" in str(cluster.work_remotely(other, b"not a pickle"))


def test_the_last_worker_and_then_the_scheduler_leave_with_a_line_each(tmp_path):
    command = "run --variant spidike --player random --deals 100000000 --quiet --out results"
    with scheduler(tmp_path) as (head, address), worker(address) as only:
        command = [*COMMAND, *command.split(), "--scheduler", address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as run:
            wait_for(lambda: list(tmp_path.glob("results/games/*.parquet")))
            only.kill()
            assert "the last worker has left" in run.stderr.readline()
            head.kill()
            (line,) = run.stderr
    assert line.startswith(f"Error: the scheduler at {address} has gone.")
    assert run.returncode == 2


def test_an_unreachable_scheduler_is_a_clear_error(cli):
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        assert "no Dask scheduler answers" in cli.error(
            f"run --scheduler {LOOPBACK}:{deaf.getsockname()[1]}"
        )


def test_a_campaign_is_the_same_there(address):
    asked = {"suits": 1, "player": "greedy:noise=0.3", "campaign": 2, "ramp": "70%:30%"}
    local = pauchok.grade(**asked)
    pd.testing.assert_frame_equal(pauchok.grade(**asked, scheduler=address), local)


def test_a_search_for_games_finds_the_same_there(address, tmp_path):
    def search(out, **where):
        asked = {"player": "greedy", "deals": 16, "budget": 500, "out": tmp_path / out}
        return pauchok.design(EXAMPLES / "house-rules.toml", "30%", **asked, **where)

    there, here = search("there", scheduler=address), search("here")
    pd.testing.assert_frame_equal(there.drop(columns="file"), here.drop(columns="file"))


def test_a_list_of_tips_is_measured_alike_there(address):
    there, here = (pauchok.tips(deals=50, scheduler=where) for where in (address, None))
    assert there.text == here.text
