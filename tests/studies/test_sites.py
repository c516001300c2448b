import csv
import datetime
import io
import itertools

import pandas as pd
import pytest

import pauchok
from tests.helpers import wins

QUICK = "--budget 5000 --quiet"


def test_a_calendar_has_a_new_winnable_deal_each_day_and_gets_harder_through_the_week(
    cli, tmp_path
):
    days = cli("grade --calendar 2027-01-01 --days 17 --format json", QUICK).json
    dates = [datetime.date.fromisoformat(day["date"]) for day in days]
    assert dates == [datetime.date(2027, 1, day) for day in range(1, 18)]
    assert len({day["cards"] for day in days}) == 17
    assert all(wins(pauchok.Position.deal(day["deal"]), day["moves"]) for day in days)
    by_weekday = pd.DataFrame(days).groupby([date.weekday() for date in dates])["difficulty"]
    assert all(
        low < high for low, high in zip(by_weekday.max(), by_weekday.min()[1:], strict=False)
    )
    assert (days[3]["level"], days[9]["level"]) == ("easy", "hard")
    frame = pauchok.grade(calendar=dates[0], days=17, budget=5000)
    assert list(frame) == list(days[0])
    assert frame["deal"].tolist() == [day["deal"] for day in days]


def test_a_game_with_few_easy_deals_is_ranked_within_itself(cli):
    text = cli("grade --calendar 2027-01-04 --days 7 --suits 4 --format csv", QUICK).out
    week = list(csv.DictReader(io.StringIO(text)))
    assert {day["verdict"] for day in week} == {"winnable"}
    assert all(a["difficulty"] < b["difficulty"] for a, b in itertools.pairwise(week))
    assert cli("deal --deals-from - --format csv", stdin=text).out.count("\n") == 8


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--calendar 01/02/2027", "year-month-day"),
        ("--calendar 9999-12-31 --days 2", "year-month-day"),
        ("--calendar 2027-01-01 --days 0", "--days"),
        ("--days 7", "--calendar"),
        ("--calendar 2027-01-01 --pack 1", "Keep one"),
        ("--calendar 2027-01-01 --days 9 --deals 3", "gave only"),
    ],
)
def test_a_calendar_that_cannot_be_made_is_refused(cli, flags, message):
    assert message in cli.error("grade", flags, QUICK)


@pytest.fixture
def repeated(cli, tmp_path):
    """Five fair decks, and the same twenty times over."""
    five = cli("deal --deals 5 --format csv").out
    decks = [line.split(",")[1] for line in five.splitlines()[1:]]
    (tmp_path / "five.csv").write_text(five)
    (tmp_path / "many.csv").write_text("".join(f"{n + 1},{decks[n % 5]}\n" for n in range(100)))


@pytest.mark.usefixtures("repeated")
@pytest.mark.parametrize(
    "command",
    [
        "run --player random,greedy --format json",
        "compare random greedy --format json",
        "solve --budget 500",
    ],
)
def test_a_repeated_deck_counts_once(cli, command):
    once, many = (cli(command, f"--deals-from {name}.csv --quiet") for name in ("five", "many"))
    assert many.out == once.out
    assert "only 5 of these 100" in many.err
    assert "repeat" not in once.err


@pytest.mark.usefixtures("repeated")
def test_the_same_cards_get_the_same_grade_and_verdict_under_every_id(cli, monkeypatch):
    monkeypatch.setattr("pauchok.engine.studies.grade.grading._FAIR_DEALS", (30, 30))
    for command in ("solve", "grade"):
        result = cli(command, "--deals-from many.csv --format json", QUICK)
        rows = result.json
        assert [row.pop("label") for row in rows] == [str(n) for n in range(1, 101)]
        assert rows == rows[:5] * 20
    assert "no clear difference" in result.err
    assert "5 distinct deals" in result.err


@pytest.mark.usefixtures("repeated")
def test_a_deck_stored_under_two_ids_is_compared_once(cli, tmp_path):
    renamed = (tmp_path / "five.csv").read_text().strip().replace("\n", "\nagain ")
    (tmp_path / "again.csv").write_text(renamed)
    for name in ("five", "again"):
        cli(f"run --player random,greedy --deals-from {name}.csv --out results --no-plot")
    result = cli("compare results --format json")
    assert [pair["games"] for pair in result.json] == [5]
