"""Folders and files that earlier releases wrote."""

import io
import json
import shutil

import pandas as pd
import pytest

import pauchok
from pauchok.engine.plugins import specs
from pauchok.engine.storage import old_formats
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


def test_format_1_resumes_and_is_whole_in_format_3(cli, tmp_path, played):
    shutil.copytree(FIXTURES / "format-1", "old")
    run = "run --variant spiderette --suits 2 --player random,greedy --out old --no-plot"
    cli(run, "--deals 6")
    assert played == []
    assert json.loads((tmp_path / "old/manifest.json").read_text())["format_version"] == 3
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
    assert "2 of 9 are stored" in cli(run, "--deals 3").err
    after = pauchok.load("results")
    renewed = after["player"].isin(PLAYERS.split(",")[:2])  # they now play otherwise
    assert renewed.sum() == 6
    kept = after[(after["deal"] < 3) & ~renewed]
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


OLD_RUN = "run --variant spiderette --suits 1 --out results --no-plot --format json"


@pytest.fixture
def format_2(cli, tmp_path):
    """Six deals by greedy and by a class, a list of four by greedy, and a review of Anna's log."""
    shutil.copytree(FIXTURES / "format-2", tmp_path, dirs_exist_ok=True)


def holds_the_password(folder):
    return any(b"swordfish" in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_format_2_has_the_same_games_before_and_after_it_is_converted(cli, format_2, played):
    recorded = pd.read_csv("games.csv")
    for _ in range(2):
        exported = cli("export results")
        assert pd.read_csv(io.StringIO(exported.out))[list(recorded)].equals(recorded)
        assert exported.err == ""
        cli(OLD_RUN, "--player greedy,mine.py:Mine --deals 6")
    assert played == []
    assert len(pd.read_parquet("results/reviews")) == 2


def test_format_2_keeps_its_listed_deals_out_of_the_fair_win_rate(cli, format_2):
    rates = pauchok.summary(pauchok.load("results")).set_index(["player", "population"])["games"]
    assert (rates["greedy", "fair"], rates["Anna", "listed"]) == (6, 1)
    assert ("Anna", "fair") not in rates
    cli(OLD_RUN, "--player greedy --deals-from pack.txt")
    rates = pd.read_csv("results/summary.csv").set_index(["player", "population"])["games"]
    assert (rates["greedy", "fair"], rates["greedy", "pack.txt"]) == (6, 4)


@pytest.mark.parametrize("command", [f"{OLD_RUN} --player random --deals 1", "report results"])
def test_writing_to_a_format_2_folder_leaves_no_source_text(cli, tmp_path, format_2, command):
    assert holds_the_password(tmp_path / "results")
    cli(command)
    assert not holds_the_password(tmp_path / "results")
    assert cli("play 2 --from results --player mine.py:Mine --format json").json["moves"]


def test_a_player_edited_since_format_2_is_refused(cli, tmp_path, format_2):
    source = tmp_path / "mine.py"
    source.write_text(source.read_text().replace("0.2", "0.3"))
    assert "mine.py was edited" in cli.error(OLD_RUN, "--player mine.py:Mine --deals 7")


def test_an_old_comparison_that_was_stopped_on_its_result_reads_as_it_did(cli):
    shutil.copytree(FIXTURES / "format-2-stopped", "results")
    (then,) = pd.read_csv("results/tables/comparison.csv").to_dict("records")
    for _ in range(2):
        assert cli("compare results --format json").json == [pytest.approx(then)]
        cli(OLD_RUN, "--player greedy --deals 3")


def test_an_old_comparison_of_fixed_size_is_not_taken_for_a_stopped_one(cli, tmp_path):
    shutil.copytree(FIXTURES / "format-2-stopped", "results")
    table = tmp_path / "results/tables/comparison.csv"
    table.write_text("spoilt")
    fixed = cli("compare results --format csv").out
    table.write_text(fixed)
    assert cli("compare results --format csv").out == fixed
    assert ",random,greedy,100," in fixed


def test_an_old_ablation_reads_as_one(cli, tmp_path):
    played = cli(OLD_RUN.replace("run", "compare greedy --ablate"), "--deals 20").json
    manifest = tmp_path / "results/manifest.json"
    old = json.loads(manifest.read_text()) | {"format_version": 2, "comparisons": []}
    manifest.write_text(json.dumps(old))
    assert cli("compare results --format json").json == played


def holds_the_path(folder):
    files = [path for path in (folder / "results").rglob("*") if path.is_file()]
    names = pd.read_parquet(folder / "results/games")["player"]
    return any(folder.name in text for text in [*names, *(str(f.read_bytes()) for f in files)])


def test_no_absolute_path_is_stored_and_an_old_folder_loses_its_own(
    cli, tmp_path, monkeypatch, played
):
    (tmp_path / "game.toml").write_text('base = "spiderette"')
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __init__(self, book): ...\n    def choose(self, *_): ..."
    )
    players = [f"{tmp_path}/mine.py:Mine:book={tmp_path}/{each}/book.json" for each in "ab"]

    def run():
        return pauchok.run(tmp_path / "game.toml", 1, players, deals=2, out="results")

    games = run()
    assert games["player"].nunique() == 2
    assert games["player"].str.startswith("mine.py:Mine:book=book.json~").all()
    assert not holds_the_path(tmp_path)

    shutil.rmtree("results")
    monkeypatch.setattr(old_formats, "upgraded_settings", dict)  # it holds digests already
    with monkeypatch.context() as patch:  # as format 2 wrote it
        patch.setattr(specs, "without_paths", str)
        patch.setattr("pauchok.engine.storage.manifest.FORMAT_VERSION", 2)
        patch.setattr(old_formats, "without_paths", str)
        run()
    assert holds_the_path(tmp_path)
    played.clear()
    assert run().equals(games)
    assert not played
    assert not holds_the_path(tmp_path)
