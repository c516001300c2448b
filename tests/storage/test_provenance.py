import json
import platform
import shutil
from pathlib import Path

import numba
import numpy as np
import pytest

import pauchok
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.storage.provenance import published_call, published_text
from tests.helpers import ROOT

RUN = "run --variant spidike --player greedy --deals 3 --out results --no-plot"


def recorded():
    return json.loads(Path("results/manifest.json").read_text())["commands"]


def test_a_folder_records_each_command_and_call_once_with_the_versions(cli):
    cli(RUN)
    pauchok.run("spidike", players=["random"], deals=2, out="results")
    cli(RUN)
    typed, called = recorded()
    assert typed["command"] == f"pauchok {RUN}"
    assert called["command"] == (
        "pauchok.run(variants='spidike', players=['random'], out='results', deals=2)"
    )
    libraries = {"numpy": np.__version__, "numba": numba.__version__}
    assert typed["versions"].items() >= {"python": platform.python_version(), **libraries}.items()


def test_a_folder_holds_no_path_and_no_text_option_of_its_command(cli, tmp_path):
    home = tmp_path / "home,of-ann"
    home.mkdir()
    (home / "list.txt").write_text("4")
    (home / "mine.py").write_text(
        "class Mine:\n    def __init__(self, key, depth): ...\n    def choose(self, *_): ..."
    )
    shutil.copy(home / "mine.py", tmp_path)
    player = f"me={tmp_path}/mine.py:Mine:key=swordfish:depth=3"
    files = ["--deals-from", home / "list.txt", "--plot", home / "rates.svg"]
    cli("run --variant spidike --no-plot --player", [player, "--out", tmp_path / "results"], files)
    (made,) = recorded()
    assert "me=mine.py:Mine:key=…:depth=3" in made["command"]
    stored = b"".join(path.read_bytes() for path in Path("results").rglob("*") if path.is_file())
    assert [
        word for word in ("swordfish", "of-ann", tmp_path.name) if word.encode() in stored
    ] == []


@pytest.mark.parametrize(
    ("argument", "text", "published"),
    [
        ("scheduler", "tls://ann:swordfish@cluster:8786", "…"),
        ("variants", "Spidike,~/games/own.toml", "Spidike,own.toml"),
        (
            "players",
            r"expert:network=C:\Users\ann\my.npz:budget=5",
            "expert:network=my.npz:budget=5",
        ),
        ("players", r"C:\Users\ann\mine.py:Mine:fast=true", "mine.py:Mine:fast=true"),
        (
            "against",
            "../ann/my.toml:token=abc,planner:deal=last",
            "my.toml:token=…,planner:deal=last",
        ),
        ("out", "../../home/ann/results/", "results/"),
    ],
)
def test_a_value_is_recorded_without_folders_and_secrets(argument, text, published):
    assert published_text(argument, text) == published


def test_an_object_is_recorded_by_its_class_and_never_by_its_repr():
    class Agent:
        def __repr__(self):
            return "swordfish"

    call = published_call("run", {"players": {"a": Agent(), "b": Agent}, "out": Path("/ann/x")})
    assert call == "pauchok.run(players={'a': <Agent>, 'b': Agent}, out='x')"


@pytest.mark.parametrize(("fixture", "version"), [("format-1", 1), ("format-2-stopped", 2)])
def test_an_old_folder_says_that_it_recorded_no_commands_even_once_converted(cli, fixture, version):
    shutil.copytree(ROOT / "tests/fixtures" / fixture, "results")
    said = f"begun in format {version}, which recorded no commands"
    assert said in cli.attempt("verify results --sample 1").out
    cli(RUN)
    after = cli.attempt("verify results --sample 1").out
    assert said in after
    assert f"pauchok {RUN}" in after


def test_a_stored_run_makes_each_players_record_once(cli, monkeypatch):
    made, record = [], CompiledPlayer.record
    monkeypatch.setattr(CompiledPlayer, "record", lambda *both: made.append(1) or record(*both))
    cli(RUN, "--player random")
    assert len(made) == 2
