import csv
import io
import re

import pandas as pd
import pytest
from scipy import stats

import pauchok
from tests.helpers import wins

GRADE = "grade --budget 2000 --format json"
NOISY = "greedy:noise=0.3"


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
    monkeypatch.setattr("pauchok.engine.studies.grade.grading._FAIR_DEALS", (50, 50))
    games = pauchok.run("spiderette", 2, "greedy", first_deal=5000, deals=400)
    for deals, finding in (
        (games["deal"][games["won"]], "easier than"),
        (games["deal"][:40], "no clear difference"),
    ):
        (tmp_path / "own.txt").write_text("\n".join(map(str, deals)))
        sentence = cli("grade --deals-from own.txt --budget 100").out.splitlines()[-1]
        assert finding in sentence
        assert "Spiderette, 2 suits" in sentence


def test_a_few_deals_are_held_to_few_fair_ones(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pauchok.engine.studies.grade.grading.PANEL", ["greedy"])
    (tmp_path / "own.txt").write_text("\n".join(map(str, range(501, 531))))
    text = cli("grade --deals-from own.txt --budget 1").out
    assert "30 distinct deals against 100 numbered ones" in text


def test_a_gap_between_deals_that_nobody_wins_is_not_known_exactly(cli, tmp_path):
    (tmp_path / "own.txt").write_text("501\n502\n503")
    text = cli("grade --suits 4 --player greedy --deals-from own.txt --budget 1").out
    assert "no clear difference" in text
    assert "+0.0 to +0.0" not in text


def test_a_chance_is_what_the_player_wins_with_other_random_streams():
    grades = pauchok.grade(suits=1, player=NOISY, deals=40, budget=1)
    streams = [f"{NOISY}:stream={stream}" for stream in range(1, 61)]
    won = pauchok.run("spiderette", 1, streams, deals=40).groupby("deal")["won"].mean().to_numpy()
    assert abs(grades["chance"] - won).mean() < 0.07
    assert grades["chance"].std() > 0.2
    assert grades["chance"].between(grades["chance_low"], grades["chance_high"]).all()
    assert (grades["chance_high"] - grades["chance_low"]).between(0.03, 0.2).all()
    assert ((grades["level"] == "easy") == (grades["chance"] >= 0.6)).all()
    assert (1 - grades["chance"] - grades["difficulty"]).between(-1e-9, 0.01).all()


def test_a_player_without_random_choices_wins_always_or_never_and_plays_once(cli, tmp_path):
    result = cli("grade --suits 1 --player greedy --deals 12 --budget 1 --format json --out graded")
    won = pauchok.run("spiderette", 1, "greedy", deals=12)["won"].tolist()
    assert set(won) == {True, False}
    for key in ("chance", "chance_low", "chance_high"):
        assert [row[key] for row in result.json] == won
    assert "always or never" in result.err
    assert not (tmp_path / "graded/tallies").exists()


class Quitter:
    """It knows one deal's solution, and one time in four gives up at once."""

    def __init__(self, solution):
        self.left = list(solution)
        self.has_begun = False

    def choose(self, view, moves, rng):
        quits = not self.has_begun and rng.random() < 0.25
        self.has_begun = True
        return None if quits or self.left[0] not in map(str, moves) else self.left.pop(0)


def test_a_python_player_has_a_chance_too():
    (solution,) = pauchok.solve("spiderette", 1, deals=1)["moves"]
    (row,) = pauchok.grade(suits=1, player=Quitter(solution), deals=1, jobs=1).itertuples()
    assert 0.6 < row.chance_low < 0.75 < row.chance_high < 0.9


def test_packs_and_calendars_go_by_the_players_own_chances(cli):
    asked = f"grade --suits 1 --player {NOISY} --budget 5000 --format json"
    pack = cli(asked, "--pack 2").json
    assert [row["level"] for row in pack] == ["easy"] * 2 + ["medium"] * 2 + ["hard"] * 2
    assert pack[1]["chance"] >= 0.6 > pack[2]["chance"] >= pack[3]["chance"] > pack[4]["chance"]
    week = [row["chance"] for row in cli(asked, "--calendar 2027-01-04 --days 7 --deals 20").json]
    assert week == sorted(week, reverse=True)


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_only_a_model_of_people_is_called_one(cli, form):
    for player, is_model in (("casual:skill=0", True), (NOISY, False)):
        result = cli(f"grade --deals 1 --budget 1 --player {player} --format {form}")
        assert ("is a model" in result.out + result.err) == is_model


def test_grades_in_russian_have_no_english_words(cli, tmp_path):
    (tmp_path / "own.txt").write_text("501\n502")
    for asked in ("--deals-from own.txt", "--calendar 2027-01-04 --days 1 --deals 5"):
        text = cli("grade --suits 1 --player casual:skill=0 --lang ru", asked).out
        assert set(re.findall("[A-Za-z]+", text)) <= {"casual", "skill", "pauchok", "shuffler"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--player planner:undos=1", "honest play"),
        ("--player greedy,random", "Keep one --player"),
        ("--player greedy --pack 1", "--levels easy,brutal"),
    ],
)
def test_a_player_that_cannot_grade_is_refused(cli, flags, message):
    assert message in cli.error("grade --quiet", flags)
