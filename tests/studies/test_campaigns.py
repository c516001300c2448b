import re

import numpy as np
import pandas as pd
import pytest

import pauchok
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.tasks import Play
from pauchok.engine.studies.grade.campaigns import parse_ramp
from pauchok.engine.studies.grade.tallies import PlayAgain
from tests.helpers import wins

NOISY = "greedy:noise=0.3"
CAMPAIGN = f"grade --variant spiderette --suits 1 --player {NOISY} --budget 20000 --quiet"


def test_a_campaign_follows_its_ramp_when_it_is_played_again():
    levels = pauchok.grade(suits=1, player=NOISY, campaign=9, ramp=(0.9, "10%"))
    assert levels["step"].tolist() == list(range(1, 10))
    assert levels["target"].tolist() == [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
    assert levels["cards"].is_unique
    for level in levels.itertuples():
        assert wins(pauchok.Position.deal(level.deal, suits=1), level.moves)
    assert abs(levels["chance"] - levels["target"]).mean() <= 0.04
    others = PlayAgain(Play(Game.of("spiderette", 1), parse_player(NOISY), seed=77), 2, 501)
    won = [others.work(deal_range(deal, 1), new_stop_flag())["wins"][0] for deal in levels["deal"]]
    assert abs(np.array(won) / 500 - levels["target"]).mean() <= 0.04


def test_a_campaigns_chances_are_from_plays_that_did_not_choose_it(cli):
    levels = cli(CAMPAIGN, "--campaign 3 --format json --out levels --no-plot").json
    tallies = pd.read_parquet("levels/tallies")
    spans = {name: re.findall(r"plays (\d+)-(\d+)", name)[0] for name in tallies["player"]}
    *search, check = sorted(spans, key=lambda name: int(spans[name][0]))
    assert max(int(spans[name][1]) for name in search) < int(spans[check][0])
    fresh = tallies[tallies["player"] == check].set_index("deal")
    shares = (fresh["wins"] / fresh["plays"]).round(4).to_dict()
    assert {level["deal"]: level["chance"] for level in levels} == shares


def test_a_stored_campaign_has_the_same_rows_and_keeps_its_picked_deals_apart(
    cli, tmp_path, monkeypatch
):
    asked = f"{CAMPAIGN} --campaign 3 --ramp 0.7:0.3 --format csv"
    rows = cli(asked, "--jobs 1").out
    assert cli(asked, "--jobs 2 --out levels --plot ramp.svg").out == rows
    assert (tmp_path / "levels/tables/campaign.csv").read_text() == rows
    assert (tmp_path / "levels/figures/ramp.png").exists()
    assert "chance of a win" in (tmp_path / "ramp.svg").read_text()
    (fair,) = pd.read_csv("levels/summary.csv").itertuples()
    won = pauchok.run("spiderette", 1, NOISY, deals=fair.games)["won"]
    assert (fair.population, fair.wins) == ("fair", won.sum())

    min((tmp_path / "levels/tallies").glob("*own*")).unlink()
    assert cli(asked, "--out levels --no-plot").out == rows
    monkeypatch.setattr(Play, "work", None)  # so that it fails if any deal is played anew
    assert cli(asked, "--out levels --no-plot").out == rows
    assert cli("deal --deals-from - --format csv", stdin=rows).out.count("\n") == 4


def test_a_campaign_is_picked_from_a_file_under_its_ids(cli, tmp_path):
    decks = cli("deal --suits 1 --deals 80 --format csv").out.strip()
    (tmp_path / "own.csv").write_text(decks.replace("\n", "\nlevel-"))
    levels = cli(CAMPAIGN, "--campaign 2 --ramp 60%:20% --deals-from own.csv --format json").json
    for level in levels:
        assert f"\n{level['label'].removeprefix('level-')},{level['cards']}" in decks


def test_a_campaign_is_for_the_casual_player_and_says_that_it_is_a_model(cli, tmp_path):
    text = cli("grade --campaign 1 --ramp 5%:5% --deals 20 --plot ramp.svg").out
    assert "player casual" in text
    assert "is a model" in text
    assert "model" in (tmp_path / "ramp.svg").read_text()


def test_a_ramp_out_of_reach_is_refused_with_one_that_can_be_made(cli):
    asked = f"grade --player {NOISY} --deals 500 --budget 20000 --quiet"
    message = cli.error(asked, "--campaign 10 --ramp 100%:10%")
    assert "out of reach" in message
    assert "levels (100%" in message
    advice = re.search(r"--campaign (\d+) --ramp \S+%", message)
    assert len(cli(asked, advice[0], "--format json").json) == int(advice[1])


@pytest.mark.parametrize("ramp", ["90%:10%", "0.9:0.1", " 90 % : 0,1", (0.9, 0.1), ["90%", "10%"]])
def test_a_ramp_is_read_as_people_write_it(ramp):
    assert parse_ramp(ramp, 3) == pytest.approx([0.9, 0.5, 0.1])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--campaign 0", "--campaign must be"),
        ("--campaign 3 --ramp 90%", "90%:10%"),
        ("--campaign 3 --ramp 90:10", "35% or 0.35"),
        ("--campaign 3 --ramp 10%:90%", "Write 90%:10%"),
        ("--campaign 3 --pack 1", "Keep one"),
        ("--campaign 3 --levels easy", "no --levels"),
        ("--campaign 3 --deals 2", "cannot make 3 levels"),
        ("--campaign 3 --player greedy", "always or never"),
        ("--campaign 3 --player random --suits 4 --deals 30", "wins about 0%"),
        (f"--campaign 9 --player {NOISY} --suits 1 --budget 1", "--budget above 1"),
        ("--campaign 3 --plot ramp.txt", ".png"),
        ("--ramp 90%:10%", "Add --campaign"),
        ("--plot ramp.png", "Add --campaign"),
    ],
)
def test_a_campaign_that_cannot_be_made_is_refused(cli, flags, message):
    assert message in cli.error("grade --quiet", flags)
