import csv
import io

import pandas as pd
from scipy import stats

import pauchok
from tests.helpers import wins

GRADE = "grade --budget 2000 --format json"


def test_grades_agree_across_seeds_and_predict_another_players_wins(cli):
    first, second = (pd.DataFrame(cli(GRADE, f"--deals 150 --seed {seed}").json) for seed in (0, 1))
    assert " ".join(first) == "variant suits rules deal label difficulty level verdict"
    assert not first["difficulty"].equals(second["difficulty"])
    assert stats.spearmanr(first["difficulty"], second["difficulty"]).statistic >= 0.8
    # One game of each deal is too noisy to order four levels of some 35 deals.
    tries = [f"expert:budget=100:noise=0.2:stream={stream}" for stream in range(8)]
    wins = pauchok.run("spiderette", 2, tries, deals=150).groupby("deal")["won"].mean()
    rates = wins.reset_index(drop=True).groupby(first["level"]).mean()
    assert rates["easy"] > rates["medium"] > rates["hard"] > rates["brutal"]


def test_a_pack_has_each_level_with_layouts_and_solutions(cli, tmp_path):
    pack = cli("grade --pack 2 --format json").json
    assert [row["level"] for row in pack] == ["easy"] * 2 + ["medium"] * 2 + ["hard"] * 2
    for row in pack:
        assert row["columns"] == cli(f"deal {row['deal']} --format json").json["columns"]
        assert wins(pauchok.Position.deal(row["deal"]), row["moves"])
    (tmp_path / "pack.csv").write_text(
        sheet := cli("grade --pack 1 --levels easy --format csv").out
    )
    (row,) = csv.DictReader(io.StringIO(sheet))
    assert cli(
        f"replay {row['deal']} --deals-from pack.csv --moves - --format json", stdin=row["moves"]
    ).json["won"]
    assert "gave only" in cli.error("grade --pack 9 --deals 5 --quiet")


def test_a_rigged_shuffler_is_found_out_and_a_fair_one_is_not(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pauchok.engine.studies.grade.grading._FAIR_DEALS", (100, 100))
    games = pauchok.run("spiderette", 2, "greedy", first_deal=5000, deals=400)
    for deals, finding in (
        (games["deal"][games["won"]], "easier than"),
        (games["deal"][:40], "no clear difference"),
    ):
        (tmp_path / "own.txt").write_text("\n".join(map(str, deals)))
        sentence = cli("grade --deals-from own.txt --budget 100").out.splitlines()[-1]
        assert finding in sentence
        assert "Spiderette, 2 suits" in sentence
