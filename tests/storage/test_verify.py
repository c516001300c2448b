import dataclasses
import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import pauchok
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.variants import Game
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, answer_row
from pauchok.engine.solver import verdicts
from pauchok.engine.storage.parts import PartList, write_part
from pauchok.engine.storage.reader import Stored
from pauchok.engine.studies.difficulty.advice import LeaveEachTipOut
from pauchok.engine.studies.difficulty.mobility import CountMobility
from pauchok.engine.studies.grade.tallies import PlayAgain
from pauchok.engine.studies.review.tasks import CountHabits, Review
from pauchok.engine.studies.verify.tasks import ROW_KINDS
from tests.helpers import ROOT

RUN = "run --variant spiderette --suits 1 --out results --no-plot"
TELLTALE = """
import pathlib
pathlib.Path("loaded").touch()

class Mine:
    def choose(self, view, moves, rng):
        return None if rng.random() < 0.2 else rng.choice(moves)
"""


def verify(cli, flags=""):
    result = cli.attempt("verify results --format json", flags)
    return result.status, result.json


def outcome(cli, flags=""):
    status, checks = verify(cli, flags)
    return status, [check["result"] for check in checks]


def forge(change):
    """Rewrite every part with a sound digest, so that only playing again can tell."""
    stored = Stored("results")
    for entry in stored.manifest.entries.values():
        kind = ROW_KINDS[entry.series.table]
        for part in PartList(stored.folder).of(entry):
            rows = [row | change(row) for row in part.read(kind, entry).to_pylist()]
            part.path.unlink()
            write_part(stored.folder, entry, pa.Table.from_pylist(rows, kind.schema))


def contents():
    return {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}


def test_a_sound_folder_matches_and_is_left_as_it_was(cli):
    Path("list.txt").write_text("70\n99999999999999999999")
    for deals in ("--deals 30", "--deals-from list.txt"):
        cli(RUN, "--player random,greedy:noise=0.5 --seed 7", deals)
    before = contents()
    status, checks = verify(cli, "--sample 9")
    assert (status, [(c["stored"], c["checked"], c["result"]) for c in checks]) == (
        0,
        [(32, 9, "matches")] * 2,
    )
    assert "every series matches" in cli("verify results").out
    frame = pauchok.verify("results", sample=100)
    assert frame["checked"].tolist() == [32, 32]
    assert len(frame.attrs["commands"]) == 2
    assert contents() == before


def test_a_forged_win_is_found_with_its_deal(cli):
    cli(RUN, "--player random,greedy --deals 8")
    forge(
        lambda row: {"won": not row["won"]} if (row["player"], row["deal"]) == ("greedy", 5) else {}
    )
    status, (sound, forged) = verify(cli)
    assert (status, sound["result"], forged["result"]) == (1, "matches", "differs")
    assert (forged["differing"], forged["reason"]) == (1, "Deal 5 differs in won.")


def test_a_series_that_lacks_rows_does_not_match(cli):
    cli(RUN, "--player greedy --deals 4")
    cli(RUN, "--player greedy --deals 8")
    next(Path("results/games").glob("*-8.*")).write_bytes(b"cut short")
    assert outcome(cli) == (1, ["incomplete"])


def test_code_is_loaded_only_when_the_user_names_it(cli):
    Path("mine.py").write_text(TELLTALE)
    cli(RUN, "--player mine.py:Mine,greedy --deals 3")
    Path("mine.py").write_text(TELLTALE + "# edited")
    Path("loaded").unlink()
    assert outcome(cli) == (3, ["not checked", "matches"])
    assert not Path("loaded").exists()
    assert "not the one that played" in verify(cli, "--player mine.py:Mine")[1][0]["reason"]
    Path("mine.py").write_text(TELLTALE)
    assert outcome(cli, "--player mine.py:Mine") == (0, ["matches", "matches"])
    assert "unknown stored player" in cli.error("verify results --player random")


def test_another_revision_is_named_and_not_counted_as_matching(cli, monkeypatch):
    cli(RUN, "--player greedy --deals 3")
    monkeypatch.setitem(KINDS, "greedy", dataclasses.replace(KINDS["greedy"], revision=2))
    cli(RUN, "--player greedy --deals 3")
    status, (old, new) = verify(cli)
    assert (status, old["player"], old["checked"], new["result"]) == (3, "greedy@1", 0, "matches")
    assert old["reason"].startswith("Another revision")


def test_a_released_folder_matches_but_for_the_games_of_its_person(cli, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format-2", tmp_path, dirs_exist_ok=True)
    checks = pauchok.verify("results", "mine.py:Mine").set_index("player")
    assert set(checks["result"][["greedy", "mine.py:Mine"]]) == {"matches"}
    assert set(checks["reason"][["Anna"]]) == {"A person's games cannot be played again."}
    forge(lambda row: {"luck": 0.5} if "lucks" not in row else {})
    greedy = verify(cli, "--sample 1")[1][0]
    assert (greedy["result"], "their luck" in greedy["reason"]) == ("not checked", True)


@pytest.mark.parametrize(
    "settings",
    [{"options": {"budget": -5}}, {"options": 7}, {"network": "my.npz"}, {"weights": {"new": 1}}],
)
def test_settings_that_no_flag_would_take_are_never_played(cli, settings):
    cli(RUN, "--player planner:budget=5 --deals 1")
    manifest = json.loads(Path("results/manifest.json").read_text())
    manifest["series"][0]["player"]["settings"] |= settings
    Path("results/manifest.json").write_text(json.dumps(manifest))
    assert outcome(cli) == (3, ["not checked"])
    assert "cannot rebuild" in cli.error("play 1 --from results")


def test_cards_that_are_no_deck_are_never_played(cli):
    Path("list.txt").write_text("99999999999999999999")
    cli(RUN, "--player greedy --deals-from list.txt")
    forge(lambda row: {"cards": "AS AS"})
    assert verify(cli)[1][0]["reason"].endswith("differs in cards.")


def test_solutions_are_replayed_and_other_verdicts_are_sought_again(cli, monkeypatch):
    found = pauchok.solve("spidike", deals=20, budget=5000, out="results")["verdict"]
    assert {"winnable", "unknown"} <= set(found)
    assert outcome(cli) == (0, ["matches"])
    with monkeypatch.context() as patch:
        patch.setattr(verdicts, "REVISION", verdicts.REVISION + 1)
        status, (check,) = verify(cli)
    assert (status, check["checked"]) == (3, (found == "winnable").sum())
    forge(
        lambda row: {
            "moves": row["moves"][:-1],
            "verdict": row["verdict"].replace("unknown", "unwinnable"),
        }
    )
    assert verify(cli)[1][0]["differing"] == (found != "unwinnable").sum()


def test_the_tables_of_every_study_are_made_again(cli):
    play = Play(Game.of("spiderette", 1), parse_player("tips"), 0)
    tasks = [kind(play) for kind in (CountHabits, CountMobility, LeaveEachTipOut, Review)]
    with Runner(1, out="results") as runner:
        for task in (*tasks, PlayAgain(play, 2, 3)):
            runner.tables([Request(task, deal_range(1, 1))])
    pauchok.run("spiderette", 1, "greedy", deals=1, adjust_luck=True, out="results")
    assert outcome(cli) == (0, ["matches"] * 6)
    forge(
        lambda row: {name: row[name] + 1 for name in ("luck", "plays") if row.get(name) is not None}
    )
    checks = pd.DataFrame(verify(cli)[1])
    assert set(checks["table"][checks["result"] == "differs"]) == {"reviews", "tallies", "games"}


def test_a_feature_of_ones_own_that_weighs_nothing_needs_no_file(cli):
    cli(RUN, "--player greedy --deals 2")
    manifest = json.loads(Path("results/manifest.json").read_text())
    manifest["series"][0]["player"]["settings"]["weights"] = {"own_idea": 0.0}
    Path("results/manifest.json").write_text(json.dumps(manifest))
    assert outcome(cli) == (0, ["matches"])


def test_a_game_with_a_waste_is_stored_resumed_and_verified(cli, played):
    run = "run --variant klondike --player random --out results --no-plot"
    cli(run, "--deals 3")
    cli(run, "--deals 5")
    assert len(played) == 5
    pauchok.solve("klondike", deals=3, budget=20_000, out="results")
    solutions = [row["moves"] for row in cli("export results --table verdicts --format json").json]
    assert any(move.startswith("w>") for moves in solutions for move in moves)
    assert outcome(cli) == (0, ["matches", "matches"])


@pytest.mark.parametrize("text", ["w>5", "w>f", "f7H>5"])
def test_a_stored_move_from_the_waste_or_a_foundation_reads_back(text):
    move = pauchok.Move.parse(text)
    assert answer_row(verdicts.Answer(True, 1, [encode_move(move)]))["moves"] == [text]
