"""One series never mixes two players, and a folder holds nothing private."""

import random

import pytest

import pauchok
from tests.helpers import ROOT

RUN = "run --suits 1 --out results --no-plot --player mine.py:Mine"
READS_A_FILE = """
import json, pathlib

class Mine:
    def choose(self, view, moves, rng):
        if rng.random() < json.loads((pathlib.Path(__file__).parent / "data.json").read_text()):
            return None
        return moves[0]
"""


class Seeded:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def choose(self, view, moves, rng):
        return None if self.random.random() < 0.1 else self.random.choice(moves)


def test_a_player_whose_data_file_was_edited_is_refused(cli, tmp_path):
    (tmp_path / "mine.py").write_text(READS_A_FILE)
    (tmp_path / "data.json").write_text("0.2")
    for deals in (5, 6):
        cli(RUN, f"--variant spiderette --deals {deals}")
    before = (tmp_path / "results/manifest.json").read_bytes()
    (tmp_path / "data.json").write_text("0.9")
    for variant in ("spiderette", "spidike"):
        assert "otherwise than in results" in cli.error(RUN, f"--variant {variant} --deals 9")
    assert (tmp_path / "results/manifest.json").read_bytes() == before


def test_an_instance_with_another_random_state_is_refused(tmp_path):
    for deals in (3, 4):
        pauchok.run("spiderette", 1, Seeded(1), deals=deals, out=tmp_path)
    with pytest.raises(pauchok.InputError, match="Rename it"):
        pauchok.run("spiderette", 1, Seeded(2), deals=5, out=tmp_path)
    assert len(pauchok.load(tmp_path)) == 4


def test_a_player_that_failed_in_its_first_game_may_be_mended(cli, tmp_path):
    source = "class Mine:\n    def choose(self, view, moves, rng):\n        return {}\n"
    (tmp_path / "mine.py").write_text(source.format("1 / 0"))
    assert "ZeroDivisionError" in cli.error(RUN, "--variant spiderette --deals 2")
    (tmp_path / "mine.py").write_text(source.format("None"))
    assert cli(RUN, "--variant spiderette --deals 2 --format json").json[0]["games"] == 2


def test_a_manifest_names_no_folder_of_its_users_machine(cli, tmp_path):
    (tmp_path / "own.toml").write_text("base = 'spiderette'\ndeal_on_empty = true")
    (tmp_path / "list.txt").write_text("4")
    player = ROOT / "examples/tidy.py:Tidy"
    pauchok.run(tmp_path / "own.toml", 1, player, deals_from=tmp_path / "list.txt", out="results")
    manifest = (tmp_path / "results/manifest.json").read_text()
    assert (tmp_path.name in manifest, str(ROOT) in manifest) == (False, False)
