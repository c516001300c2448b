"""Fair shuffles and each list of deals have figures of their own."""

import io

import pandas as pd
import pytest

import pauchok

GAME = "--variant spiderette --suits 1"
RUN = f"run {GAME} --player greedy,random --out mix --no-plot --format json"


def counts(frame, column="games"):
    greedy = frame[frame["player"] == "greedy"] if "player" in frame else frame
    return dict(zip(greedy["population"], greedy[column], strict=True))


@pytest.fixture
def pack(cli, tmp_path):
    """Deals that greedy wins. Some are among the first twenty."""
    games = pauchok.run("spiderette", 1, "greedy", deals=60)
    won = games.loc[games["won"], "deal"].tolist()
    assert min(won) <= 20 < max(won)
    (tmp_path / "pack.txt").write_text("\n".join(map(str, won)))
    return won


@pytest.mark.parametrize("order", [1, -1])
def test_a_pack_leaves_the_win_rate_on_fair_shuffles_as_it_is(cli, pack, played, order):
    played.clear()
    for deals in ["--deals 20", "--deals-from pack.txt"][::order]:
        cli(RUN, deals)
    assert len(played) == len(pauchok.load("mix")) == 2 * len({*pack, *range(1, 21)})
    exported = pd.read_csv(io.StringIO(cli("export mix").out))
    saved = pd.read_csv("mix/summary.csv")
    for rates in (saved, pauchok.summary(pauchok.load("mix")), pauchok.summary(exported)):
        assert counts(rates) == {"fair": 20, "pack.txt": len(pack)}
        assert counts(rates, "wins") == {"fair": sum(n <= 20 for n in pack), "pack.txt": len(pack)}
    for pairs in (pauchok.compare("mix"), pauchok.compare(pauchok.load("mix"))):
        assert counts(pairs) == {"fair": 20, "pack.txt": len(pack)}
        alone = pauchok.compare(players="greedy,random", variants="spiderette", suits=1, deals=20)
        assert pairs["p_value"][0] == alone["p_value"][0]
    titles = [axes.get_title("left") + axes.get_title() for axes in pauchok.plot(saved).axes]
    assert [title.split("\n")[1] for title in titles] == [
        "fair shuffles",
        "deals from pack.txt",
    ]


def test_picked_deals_stay_picked_beside_a_player_that_met_them_in_a_range(cli, pack):
    cli(RUN.replace("greedy,", ""), "--deals 60")
    cli(RUN.replace(",random", ""), "--deals-from pack.txt")
    cli("compare --out mix --no-plot --adjust-luck --fair-shuffles")
    assert counts(pd.read_csv("mix/summary.csv")) == {"pack.txt": len(pack)}
    assert "deals from pack.txt" in cli("compare mix").out


def test_a_file_that_grows_is_one_population_and_one_that_is_replaced_is_two(cli, tmp_path):
    for deals in ("1\n2", "1\n2\n3", "7\n8"):
        (tmp_path / "list.txt").write_text(deals)
        cli(RUN, "--deals-from list.txt")
    assert counts(pd.read_csv("mix/summary.csv")) == {"list.txt": 3, "list.txt (2)": 2}


def test_frames_of_a_range_and_of_a_file_are_not_pooled(pack):
    runs = [
        pauchok.run("spiderette", 1, "greedy", **deals)
        for deals in ({"deals": 5}, {"deals_from": "pack.txt"})
    ]
    assert counts(pauchok.summary(pd.concat(runs))) == {"fair": 5, "listed": len(pack)}


def test_the_fair_deals_that_a_grading_is_held_to_are_not_the_files(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pauchok.engine.studies.grade.grading._FAIR_DEALS", (4, 4))
    (tmp_path / "two.txt").write_text("3\n9")
    cli(f"grade {GAME} --deals-from two.txt --budget 100 --out mix")
    rates = pd.read_csv("mix/summary.csv")
    assert set(zip(rates["population"], rates["games"], strict=True)) == {
        ("fair", 4),
        ("two.txt", 2),
    }
    assert counts(pd.read_csv("mix/tables/winnable.csv"), "deals") == {"two.txt": 2}


def test_a_deal_solved_by_its_number_is_no_fair_shuffle(cli):
    for deals in ("--deals 3", "77"):
        cli(f"solve {deals} {GAME} --budget 100 --out mix --no-plot")
    assert counts(pd.read_csv("mix/summary.csv"), "deals") == {"fair": 3, "one by one": 1}
    assert pauchok.load("mix")["deal"].tolist() == [1, 2, 3, 77]


def test_every_file_of_deals_is_read(cli, tmp_path):
    (tmp_path / "a.txt").write_text("1\n2")
    (tmp_path / "b.txt").write_text("8\n9\n10")
    (tmp_path / "both.toml").write_text("deals_from = ['a.txt', 'b.txt']")
    for deals in ("--deals-from a.txt --deals-from b.txt", "both.toml"):
        assert cli(RUN, deals).json[0]["games"] == 5
    assert len(pauchok.run("spiderette", 1, "greedy", deals_from=["a.txt", "b.txt"])) == 5
    assert "--board is given twice" in cli.error("solve --board a.txt --board b.txt")
