import json
import re
from pathlib import Path

import pytest

import pauchok
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.players.tips.shipped import COUNTS, shipped_tips
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.tasks import Play
from pauchok.engine.search.facts import WORDS
from pauchok.engine.search.tip_lists import check_tips, parse_tips
from pauchok.engine.studies.tips import search
from pauchok.reports.tips.phrases import FACTS, MEASURES
from pauchok.reports.tips.sentences import tip_sentence
from tests.helpers import MAIN_GAMES

JOIN = '[[tips]]\nif = ["longer_run"]\n'
TIDY = '[[tips]]\nif = ["not leaves_parent"]\n'
UP = '[[tips]]\nif = ["goes_up"]\n'


@pytest.fixture
def quick_search(monkeypatch):
    monkeypatch.setattr(search, "_MUTANTS", 20)
    monkeypatch.setattr(search, "_ROUNDS", ((30, 6), (200, 2)))


def test_a_tips_worth_and_use_are_those_of_the_games_themselves(cli):
    Path("all.toml").write_text(f'base = "tips"\n{JOIN}{TIDY}{UP}')
    Path("less.toml").write_text(f'base = "tips"\n{JOIN}')
    found = cli("tips all.toml --suits 1 --deals 40 --format json").json
    games = [pauchok.play(deal, "all.toml", suits=1) for deal in range(1, 41)]
    won = [len(game.moves) for game in games if game.won]
    without = pauchok.run("spiderette", 1, "less.toml", deals=40)["won"].mean()
    chosen = [
        tip
        for deal in range(1, 41)
        for tip in cli(f"play {deal} --player all.toml --suits 1 --format json").json["tips"]
    ]
    _, second, idle = found["tips"]
    assert (found["win_rate"], found["moves"]) == (len(won) / 40, sum(won) / len(won))
    assert second["worth"] == pytest.approx(found["win_rate"] - without)
    assert second["worth_low"] < second["worth"] < second["worth_high"]
    assert second["used"] == chosen.count(2) / len(chosen)
    assert (idle["used"], idle["worth"]) == (0, 0)


def test_a_tip_reads_as_a_player_would_say_it():
    written = [
        {
            "if": ["not splits_run", "turns_up", "rank >= 12"],
            "prefer": ["most cards", "not to_empty"],
        }
    ]
    assert tip_sentence(*parse_tips(written)) == (
        "Turn up a face-down card, as long as no run is split and the moved card is a queen or "
        "higher. If you have a choice, move the most cards; after that, pick a move where no empty "
        "column is filled."
    )
    assert FACTS.keys() == {name for name, word in WORDS.items() if word.is_fact}
    assert MEASURES.keys() == WORDS.keys() - FACTS.keys()


def test_the_sheet_has_a_picture_for_each_tip_and_ends_with_the_last_resort(cli):
    Path("my.toml").write_text(f'name = "<b>"\nbase = "tips"\n{JOIN}{TIDY}')
    page = cli("tips my.toml --deals 20 --format html").out
    assert (page.count("<figure>"), "<b>" in page) == (2, False)
    assert cli("tips my.toml --deals 20").out.rstrip().endswith("give up.")
    assert not re.search("[a-z]", cli("tips --deals 20 --lang ru").out)


def test_the_search_improves_a_poor_list_on_training_deals_alone(cli, quick_search, monkeypatch):
    played, work = [], Play.work
    monkeypatch.setattr(Play, "work", lambda *args: played.append(args[1].numbers) or work(*args))
    Path("poor.toml").write_text(f'base = "tips"\n{JOIN}')
    flags = "--suits 1 --deals 300 --format json"
    before = cli(f"tips poor.toml {flags}").json
    after = cli(f"tips poor.toml --count 2 --generations 4 --out found.toml {flags}").json
    assert after["ci_low"] > before["ci_high"]
    assert after == cli(f"tips found.toml {flags}").json
    assert len(after["tips"]) <= 2
    assert all(deals[0] >= FIRST_TRAINING_DEAL or deals[-1] <= 300 for deals in played)


def test_a_search_resumes_to_the_same_list_and_keeps_an_edited_one(cli, quick_search):
    Path("poor.toml").write_text(f'base = "tips"\n{JOIN}')
    command = "tips poor.toml --count 3 --suits 2 --deals 5 --generations"
    cli(f"{command} 3 --out whole.toml --jobs 1")
    cli(f"{command} 1 --out parts.toml")
    cli(f"{command} 3 --out parts.toml")
    assert parse_player("parts.toml").tips == parse_player("whole.toml").tips
    assert "count was 3" in cli.error(f"{command} 3 --out parts.toml --count 2 --quiet")
    Path("parts.toml").write_text("# my notes")
    assert "Move it away" in cli.error(f"{command} 4 --out parts.toml --quiet")
    assert Path("parts.toml").read_text() == "# my notes"


def test_a_search_stops_at_its_time_limit_with_a_list(cli, quick_search):
    result = cli("tips --count 1 --deals 5 --generations 9999 --time-limit 0.01 --out one.toml")
    assert "Time ran out" in result.err
    assert json.loads(Path("one.progress.json").read_text())["generation"] <= 1
    assert len(parse_player("one.toml").tips) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy", "name one list of tips"),
        ("--out x.toml", "Add --count"),
        ("--count 0", "from 1 to 20"),
        ("--count 2 --out x.txt", "ending in .toml"),
        ("--count 2 --first-deal 1000000001", "Measure on lower ones"),
        ("--suits 1,2", "one game"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(cli, arguments, message):
    assert message in cli.error(f"tips {arguments}")


@pytest.mark.parametrize("game", MAIN_GAMES, ids=lambda game: game.title)
def test_the_shipped_lists_are_short_and_five_tips_beat_the_usual_advice(game):
    for count in COUNTS:
        tips = shipped_tips(game, count)
        check_tips(tips)
        assert len(tips) <= count
        assert all(len(tip.conditions) <= 3 and len(tip.preferences) <= 2 for tip in tips)
    players = ["tips", "tips:advice=folk"]
    games = pauchok.run(game.variant.name, game.suits, players, deals=3000)
    best, folk = pauchok.summary(games).itertuples()
    assert best.ci_low > folk.ci_high


def test_the_python_call_gives_a_player_and_a_sheet():
    sheet = pauchok.tips("tips:count=3", suits=1, deals=50)
    assert pauchok.run("spiderette", 1, sheet.player, deals=50)["won"].mean() == sheet.win_rate
    assert list(sheet.tips) == ["sentence", "used", "worth", "worth_low", "worth_high"]
    assert sheet.tips["sentence"][0] in sheet.html.replace("&#39;", "'")
