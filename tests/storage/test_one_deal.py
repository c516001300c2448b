"""However a deal is asked for or copied about, it counts once."""

import shutil

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pauchok

RUN = "run --variant spiderette --suits 1 --player random,greedy --no-plot"


def greedy(**more):
    return pauchok.run("spiderette", 1, "greedy", **more)


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "list.txt").write_text("1\n2\n3\n4\n5\n")
    return "--deals-from list.txt"


@pytest.mark.parametrize("order", [1, -1])
def test_a_range_and_a_list_of_the_same_numbers_are_the_same_deals(cli, played, listed, order):
    for deals in ["--deals 5", listed][::order]:
        cli(RUN, deals, "--out mix")
    assert len(played) == len(pd.read_parquet("mix/games")) == 10
    fresh = cli("compare random greedy --variant spiderette --suits 1 --deals 5 --format json")
    stored = cli("compare mix --format json")
    assert (stored.json, stored.err) == (fresh.json, "")


def test_stored_rows_name_their_deals_as_each_request_does(tmp_path):
    (tmp_path / "list.txt").write_text("9\n2\n")
    for asked in ({"deals": 4}, {"deals_from": tmp_path / "list.txt"}, {"deals": 12}):
        pd.testing.assert_frame_equal(greedy(**asked, out=tmp_path / "mix"), greedy(**asked))


def test_two_folders_share_deals_with_the_same_cards_whatever_their_ids(cli, tmp_path, listed):
    sheet = cli("deal --deals 5 --suits 1 --format csv").out
    (tmp_path / "site.csv").write_text(sheet.replace("\n", "\nsite-").removesuffix("site-"))
    cli(RUN.replace("random,", ""), "--deals 5 --out range")
    for folder, deals in (("list", listed), ("site", "--deals-from site.csv")):
        cli(RUN.replace(",greedy", ""), deals, f"--out {folder}")
        assert cli(f"compare range {folder} --format json").json[0]["games"] == 5


def test_an_id_that_only_looks_like_a_deal_number_is_another_deal(cli, tmp_path):
    sheet = cli("deal --first-deal 77 --deals 1 --suits 1 --format csv").out
    (tmp_path / "site.csv").write_text(sheet.replace("77,", "1,"))
    for deals in ("--deals 1", "--deals-from site.csv"):
        cli(RUN, deals, "--out mix")
    assert [pair["games"] for pair in cli("compare mix --format json").json] == [1, 1]


def test_a_run_copied_over_a_shorter_one_counts_each_game_once(tmp_path):
    greedy(deals=50, out=tmp_path / "short")
    whole = greedy(deals=80, out=tmp_path / "long")
    shutil.copytree(tmp_path / "long", tmp_path / "short", dirs_exist_ok=True)
    pd.testing.assert_frame_equal(pauchok.load(tmp_path / "short"), whole)
    pd.testing.assert_frame_equal(greedy(deals=80, out=tmp_path / "short"), whole)
    assert sorted(pd.read_parquet(tmp_path / "short/games")["deal"]) == list(range(1, 81))


def test_another_players_run_copied_in_under_the_same_name_is_left_out(cli, tmp_path):
    for folder, weight, deals in (("a", 1, 9), ("b", -1, 4)):
        (tmp_path / "my.toml").write_text(f"base = 'greedy'\n[weights]\nin_suit = {weight}")
        cli(f"run --variant spidike --player my.toml --deals {deals} --out {folder} --no-plot")
    shutil.copytree("b", "a", dirs_exist_ok=True)
    exported = cli("export a")
    assert exported.out == cli("export b").out
    assert "not in manifest.json" in exported.err


RANGES = st.builds(lambda first, count: range(first, first + count), *[st.integers(1, 12)] * 2)
LISTS = st.lists(st.integers(1, 24), min_size=1, max_size=6, unique=True)


@settings(max_examples=10)
@given(st.lists(st.tuples(RANGES | LISTS, st.sampled_from("ab")), min_size=2, max_size=5))
def test_any_mixture_of_ranges_lists_and_copies_holds_each_deal_once(tmp_path_factory, requests):
    folder = tmp_path_factory.mktemp("mixture")
    for deals, name in [*requests, ([1], "a"), ([1], "b")]:
        if isinstance(deals, range):
            greedy(first_deal=deals[0], deals=len(deals), out=folder / name)
        else:
            (folder / "list.txt").write_text("\n".join(map(str, deals)))
            greedy(deals_from=folder / "list.txt", out=folder / name)
    shutil.copytree(folder / "b", folder / "a", dirs_exist_ok=True)
    wanted = sorted({1, *(deal for deals, _ in requests for deal in deals)})
    loaded = pauchok.load(folder / "a")
    assert loaded["deal"].fillna(loaded["label"].astype("Int64")).tolist() == wanted
    greedy(deals=1, out=folder / "a")
    assert sorted(pd.read_parquet(folder / "a/games")["deal"]) == wanted


def test_pandas_keeps_every_digit_of_a_deal_beside_deals_without_a_number(tmp_path):
    (tmp_path / "list.txt").write_text(f"{10**20 - 1}")
    greedy(first_deal=2**63 - 2, deals=2, out=tmp_path / "mix")
    greedy(deals_from=tmp_path / "list.txt", out=tmp_path / "mix")
    deals = pd.read_parquet(tmp_path / "mix/games")["deal"]
    assert sorted(deals.dropna()) == [2**63 - 2, 2**63 - 1]
