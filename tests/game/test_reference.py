"""Against output recorded from PySolFC and Solvitaire."""

import csv
import json

import pytest

import pauchok
from tests.helpers import wins

FURTHER_TRACES = ["family-traces.jsonl", "klondike-traces.jsonl"]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_recorded_deal_matches(cli, reference):
    for row in lines(reference / "deals.jsonl"):
        shown = cli(
            f"deal {row['deal']} --variant {row['variant']} --suits {row['suits']} --format json"
        )
        assert shown.json == row


@pytest.mark.parametrize("traces", FURTHER_TRACES)
def test_every_further_game_deals_as_recorded(cli, reference, traces):
    for row in lines(reference / traces):
        shown = cli(f"deal {row['deal']} --variant {row['variant']} --format json").json
        assert shown == {key: row[key] for key in shown}


@pytest.mark.parametrize("traces", ["traces.jsonl", *FURTHER_TRACES])
def test_every_recorded_game_replays_with_the_same_legal_moves(cli, reference, traces):
    for row in lines(reference / traces):
        moves = " ".join(step["move"] for step in row["steps"])
        game = f"--variant {row['variant']} --suits {row['suits']}"
        replayed = cli(f"replay {row['deal']} {game} --moves - --format json", stdin=moves).json
        assert replayed == {key: row[key] for key in ("won", "steps", "final_legal")}


def test_no_verdict_contradicts_solvitaire(reference):
    with (reference / "spidike-verdicts.csv").open() as file:
        theirs = {int(row["deal"]): set(row.values()) for row in csv.DictReader(file)}
    ours = pauchok.solve("spidike", deals=100, budget=200_000)
    assert (ours["verdict"] != "unknown").sum() > 71
    for row in ours.itertuples():
        if row.verdict == "unwinnable":
            assert "winnable" not in theirs[row.deal]
        if row.verdict == "winnable":
            assert wins(pauchok.Position.deal(row.deal, "spidike", 4), row.moves)
            assert "unwinnable" not in theirs[row.deal]
