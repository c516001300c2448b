"""Most sweeps here span games with shipped weights, so that nothing has to be fitted."""

import html
import re
from pathlib import Path

import pandas as pd
import pytest

import pauchok
from pauchok.engine.game.definitions import CHOICES
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.running.tasks import Play, Solve
from pauchok.engine.studies.design.candidates import Candidate, GameSpace
from pauchok.reports.rules_text import rules_sentences

HOUSE_RULES = """
variants = ["spiderette"]
deals = 160
[sweep]
suits = [1, 2, 4]
rules = ["standard", "deal-on-empty", "mixed-runs"]
"""
SMALL = "--budget 500 --jobs 1 --quiet"


def write(text, name="idea.toml"):
    Path(name).write_text(text)
    return name


def space_of(variant="spiderette", suits=4, **sweep):
    return GameSpace.of(GameChoice(variant, suits), sweep)


def page_text(path):
    body = Path(path).read_text().partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    folder = tmp_path_factory.mktemp("design")
    file = write(HOUSE_RULES, folder / "idea.toml")
    arguments = {"within": "12%", "budget": 500, "jobs": 1, "out": folder / "out"}
    return lambda rate="40%", **own: pauchok.design(file, rate, **arguments | own)


@pytest.fixture(scope="module")
def found(search):
    return search()


@pytest.fixture
def out(found):
    return Path(found["file"][0]).parent


def test_the_games_found_are_near_the_target_and_ranked_by_skill(found):
    assert len(found) >= 2
    assert found["near"].all()
    assert (2, "standard") in zip(found["suits"], found["rules"], strict=True)
    assert found["win_rate"].between(0.28, 0.52).all()
    assert found["skill_gap"].is_monotonic_decreasing


def test_the_figures_are_those_that_run_gives_for_the_file(found):
    for row in found.itertuples():
        games = pauchok.run(row.file, players="planner,greedy", deals=160, jobs=1)
        planner, greedy = pauchok.summary(games).itertuples()
        won = games[games["won"] & (games["player"] == "planner")]
        assert (row.win_rate, row.ci_low, row.ci_high) == planner[-3:]
        assert row.skill_gap == pytest.approx(planner.win_rate - greedy.win_rate)
        assert row.moves == pytest.approx(won["move_count"].mean())


def test_a_file_is_the_game_that_its_rules_name(found):
    for row in found.itertuples():
        written, named = GameChoice(row.file).one_game(), Game.of(row.variant, row.suits, row.rules)
        assert (written.rules, written.variant.keys) == (named.rules, named.variant.keys)


def test_won_deals_count_as_winnable_and_unknown_ones_widen_the_interval(found):
    assert (found["unknown"] > 0.2).all()  # the solver had next to no budget
    assert (found["winnable"] >= found["win_rate"]).all()
    assert (found["winnable_high"] > found["winnable"] + found["unknown"] - 1e-9).all()


def test_games_are_chosen_on_training_deals_and_measured_on_others(out):
    assert pauchok.load(out / "search")["deal"].min() >= FIRST_TRAINING_DEAL
    assert pauchok.load(out)["deal"].max() == 160


def test_a_second_search_plays_nothing_and_finds_the_same(search, found, monkeypatch):
    for task in (Play, Solve):
        monkeypatch.setattr(task, "work", None)
    pd.testing.assert_frame_equal(search(), found)


def test_the_page_gives_each_games_rules_in_its_language(search, found, out):
    search(lang="ru")
    english, russian = page_text(out / "index.html"), page_text(out / "index.ru.html")
    for file in found["file"]:
        assert " ".join(rules_sentences(GameChoice(file).one_game())) in english
        assert Path(file).name in russian
    assert "Пасьянс 1" in russian
    assert not re.search(r"\b(the|of|games?|deals)\b", russian)


def test_with_nothing_near_the_nearest_on_each_side_are_given(search, found, caplog):
    rows = search("60%", within="1%")
    assert not rows["near"].any()
    assert sorted(rows["win_rate"] > 0.6) == [False, True]
    easier = rows[rows["win_rate"] > 0.6]
    assert [*easier["suits"], *easier["rules"]] == [1, "standard"]
    assert "Nothing is near the target" in caplog.text


def test_the_win_rate_is_the_named_players_and_hopeless_games_stop_early(cli):
    write('players = ["greedy"]\n' + HOUSE_RULES)
    rows = cli(f"design idea.toml --win-rate 45% --count 1 --out out --format json {SMALL}").json
    games = pauchok.run(rows[0]["file"], players="greedy", deals=160, jobs=1)
    assert [(row["suits"], row["win_rate"]) for row in rows] == [(1, games["won"].mean())]
    played = pd.read_csv("out/tables/screened.csv").set_index(["suits", "rules"])["games"]
    assert played[4, "standard"] < played[1, "standard"] == 160


def test_a_new_game_is_measured_as_run_plays_it_and_impossible_ones_are_named(cli):
    write(
        'title = "<b>Mine</b>"\nvariants = ["spiderette"]\nsuits = [1]\ndeals = 20\n[sweep]\n'
        'columns = [[2, 2, 2, 2, 2], [30, 30]]\nface_down = ["none", [1, 1]]\n'
    )
    text = cli(f"design idea.toml --win-rate 100% --out out {SMALL}").out
    assert "4 combinations. 3 are impossible." in text
    assert "Spiderette, 1 suit: columns=30/30 (2 combinations)" in text
    assert "face_down has 2 counts for 5 columns" in text
    assert "columns=30/30, face-down=1/1" in page_text("out/index.html")
    assert "<b>" not in Path("out/index.html").read_text()
    (row,) = pd.read_csv("out/tables/design.csv").itertuples()
    (run,) = cli(f"run --variant out/{row.file} --deals 20 --jobs 1 --format json").json
    assert row.win_rate == run["win_rate"]


@pytest.mark.parametrize(
    ("variant", "suits", "sweep"),
    [
        ("spiderette", 1, {"groups": ["same-suit", "same-colour", "any-suit"]}),
        ("spiderette", 2, {"groups": ["same-suit", "same-colour"]}),
        ("spiderette", 4, {"face_down": ["none", [0] * 7]}),
        ("spiderette", 4, {"columns": [[1, 2, 3, 6], [6, 3, 2, 1]]}),
        ("simple-simon", 4, {"deal_on_empty": [False, True]}),
    ],
)
def test_combinations_that_play_alike_are_one_candidate(variant, suits, sweep):
    space = space_of(variant, suits, **sweep)
    assert (len(space.candidates), space.combinations) == (1, len(*sweep.values()))


def test_every_value_of_every_key_makes_another_candidate():
    layouts = {"decks": [1, 2], "columns": [[1, 2, 3], [3, 2, 1]], "face_down": ["none", [0, 1, 0]]}
    for key, values in (CHOICES | layouts | {"deal_on_empty": [False, True]}).items():
        space = space_of(**{"columns": [[1, 2, 3]], key: values})
        assert len({each.game.variant.name for each in space.candidates}) == len(values), key


def test_a_games_file_reads_back_and_an_edited_one_is_left_alone(tmp_path):
    candidate = Candidate.of(Game.of("yukon", 2, "no-kings-only"))
    first = candidate.save(tmp_path)
    assert GameChoice(first).games() == [candidate.game]
    first.write_text(first.read_text() + "# my favourite\n")
    assert candidate.save(tmp_path) == first
    first.write_text(edited := first.read_text().replace('"any"', '"kings"'))
    second = candidate.save(tmp_path)
    assert GameChoice(second).games() == [candidate.game]
    assert (first.read_text(), candidate.save(tmp_path)) == (edited, second)
    assert edited.endswith("# my favourite\n")


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (HOUSE_RULES, "--win-rate 35", "written as 35% or 0.35"),
        (HOUSE_RULES, "--within 0", "--within"),
        (HOUSE_RULES, "--count 0", "--count"),
        (HOUSE_RULES, "--first-deal 999999900", "measured on others"),
        (HOUSE_RULES, "--player greedy,planner", "Name one"),
        (HOUSE_RULES, "--player planner=greedy", "two different players"),
        ('deals_from = "mine.csv"', "", "Leave out deals_from"),
        ("[sweep]\ncolums = [[1, 2]]", "", "Did you mean columns?"),
        ("[sweep]\nbudget = [10, 100]", "", "key of a game"),
        ("[sweep]\nempty_column = [1, 2]", "", "any, kings"),
        ("[sweep]\ncolumns = [6, 7, 8]", "", "a list of its own"),
        ('[sweep]\nrules = ["standard", "mixd-runs"]', "", "Did you mean mixed-runs?"),
        ("[sweep]\nsuits = [2, 3]", "", "1, 2 or 4 suits"),
        ("[sweep]\ncolumns = [[30, 30]]", "", "no combination makes a game"),
    ],
)
def test_a_slip_is_refused_before_anything_is_written(cli, text, flags, cause):
    assert cause in cli.error(f"design {write(text)} --win-rate 35% --out out {flags}")
    assert not Path("out").exists()


@pytest.mark.parametrize("flags", ["--deals 60", "--precision 20%"])
def test_a_sweep_ends_each_row_with_the_length_of_a_won_game(cli, flags):
    write('players = ["greedy"]\nsuits = [1]\n[sweep]\nbase = ["spiderette", "spidike"]')
    rows = cli(f"run idea.toml {flags} --jobs 1 --out out --no-plot --format json").json
    games = pauchok.load("out").query("won").groupby("variant")["move_count"].mean()
    assert {row["variant"]: row["moves"] for row in rows} == pytest.approx(games.to_dict())
    (plain,) = cli("run --variant spidike --player greedy --deals 1 --format json").json
    assert list(rows[0]) == [*plain, "moves"]
    assert list(pd.read_csv("out/tables/sweep.csv")) == list(rows[0])


def test_a_sweep_without_a_win_has_no_length(cli):
    write('players = ["random"]\nvariants = ["spiderette"]\ndeals = 2\n[sweep]\nsuits = [4]')
    assert cli("run idea.toml --format json").json[0]["moves"] is None
    assert cli("run idea.toml").out.rstrip().endswith("%")


def test_a_sweep_of_the_stock_spans_each_way_to_turn_it_once():
    space = space_of(
        "klondike",
        stock=["waste", "columns"],
        draw=[1, 3],
        passes=[1, "unlimited"],
        cards_return=[True, False],
    )
    assert (len(space.candidates), space.repeated, space.impossible) == (10, 6, [])
