"""Folders and files that earlier releases wrote."""

import json
import shutil

import pandas as pd
import pytest

import pauchok
from pauchok.engine.textfiles import read_toml
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
PLAYERS = "expert:budget=20,planner:budget=20:undos=1,own.toml"


def assert_exports_as_recorded(cli):
    for table, rows in json.loads((FIXTURES / "format-1.json").read_text()).items():
        exported = cli(f"export old --table {table} --format json")
        assert (exported.json, exported.err) == (rows, "")
        assert len(pauchok.load("old", table)) == len(rows) > 0
    # Its two labelled deals have the cards of two of its six numbered ones.
    assert cli("compare old --format json").json[0]["games"] == 6


def test_format_1_opens_whole_and_reading_changes_nothing(cli, tmp_path):
    shutil.copytree(FIXTURES / "format-1", "old")
    assert_exports_as_recorded(cli)
    manifest = (tmp_path / "old/manifest.json").read_bytes()
    assert manifest == (FIXTURES / "format-1/manifest.json").read_bytes()


def test_format_1_resumes_and_is_whole_in_format_2(cli, tmp_path, played):
    shutil.copytree(FIXTURES / "format-1", "old")
    run = "run --variant spiderette --suits 2 --player random,greedy --out old --no-plot"
    cli(run, "--deals 6")
    assert played == []
    assert json.loads((tmp_path / "old/manifest.json").read_text())["format_version"] == 2
    assert_exports_as_recorded(cli)
    assert len(pd.read_parquet("old/games")) == len(pauchok.load("old"))
    cli(run, "--deals 7")
    assert played == [("random", "deal 7"), ("greedy", "deal 7")]


def test_a_migration_that_was_cut_short_is_finished(cli, tmp_path):
    shutil.copytree(FIXTURES / "format-1", "old")
    run = "run --variant spiderette --suits 2 --player greedy --deals 6 --out old --no-plot"
    cli(run)
    shutil.copytree(FIXTURES / "format-1", "old", dirs_exist_ok=True)
    assert_exports_as_recorded(cli)
    cli(run)
    assert len(pd.read_parquet("old/games")) == len(pauchok.load("old"))


def test_format_1_keeps_every_kind_of_player_and_counts_a_listed_deal_once(cli, tmp_path):
    shutil.copytree(FIXTURES / "format-1-players", tmp_path, dirs_exist_ok=True)
    before = pauchok.load("results")
    assert before["deal"].tolist() == [1, 2] * 3
    run = f"run --variant spidike --player {PLAYERS} --seed 3 --out results --no-plot"
    assert "4 of 9 are stored" in cli(run, "--deals 3").err
    after = pauchok.load("results")
    assert (after["player"] == "expert:budget=20").sum() == 3  # the new expert, beside the old
    kept = after[(after["deal"] < 3) & (after["player"] != "expert:budget=20")]
    assert kept["player"].str.startswith("expert:budget=20@").sum() == 2
    kept = kept.assign(player=kept["player"].str.partition("@")[0])
    assert sorted(kept.to_csv(index=False).split()) == sorted(before.to_csv(index=False).split())


@pytest.mark.parametrize("column", ["suits", "player"])
def test_a_format_1_part_that_contradicts_its_series_is_damaged(cli, tmp_path, column):
    shutil.copytree(FIXTURES / "format-1", "old")
    part = next(tmp_path.glob("old/games/*-2-6.parquet"))
    rows = pd.read_parquet(part)
    rows.loc[1, column] = {"suits": 269_320, "player": "gredy"}[column]
    rows.to_parquet(part)
    assert "is damaged" in cli("export old").err


def test_tuning_begun_in_format_1_goes_on_as_it_would_have(cli, tmp_path):
    shutil.copytree(FIXTURES / "format-1-tuning", tmp_path, dirs_exist_ok=True)
    cli("tune own.toml --suits 1 --deals 20 --test-deals 5 --generations 3")
    now, then = (read_toml(tmp_path / name) for name in ("own-tuned.toml", "after-three.toml"))
    assert now["weights"] == then["weights"]
