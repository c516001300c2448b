"""The expert's network: its sums, its file, and a candidate in place of the shipped one."""

import io
import random
from pathlib import Path

import numpy as np
import pytest

import pauchok
from pauchok.engine.analysis.calibration import is_calibrated
from pauchok.engine.game.cards import SUIT_LETTERS, make_card
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.table import new_table, put_card, set_foundation_top
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import entry
from pauchok.engine.players.evaluators import corrections, prepare_evaluator
from pauchok.engine.players.expert.encoder import new_encoder
from pauchok.engine.players.expert.inputs import INPUTS
from pauchok.engine.players.expert.network import (
    BANK_ROWS,
    FIRST_BANK,
    OUTPUT_BIAS,
    OUTPUTS,
    SECOND_BIAS,
    STEP,
    level,
    new_weights,
)
from pauchok.engine.players.expert.network_files import NetworkFile, ValueModel, model_bytes
from pauchok.engine.players.expert.shipped import NETWORKS, shipped_model, shipped_network
from pauchok.engine.players.expert.table_inputs import list_all_inputs, stage_of
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.search.families import FAMILIES
from tests.helpers import random_game

FAMILY = "spiderette-2"
RUN = "run --variant spiderette --suits 2 --deals 12 --no-plot"


@entry
def _evaluate(network, encoder, rules, table, view):
    """The network's outputs, and what it takes to work them out afresh."""
    hide(rules, table, view)
    prepare_evaluator(network, rules, view)
    count = list_all_inputs(encoder, rules, view)
    return corrections(network, rules, view), count, stage_of(encoder, rules, view)


def plain_outputs(model, rows, stage):
    second = model.weights[SECOND_BIAS].astype(float)
    for bank in model.weights[FIRST_BANK:].reshape(-1, BANK_ROWS, 64):
        units = np.rint(bank[rows] / STEP).sum(axis=0) * STEP
        second += np.maximum(units, 0) @ bank[-64:]
    logits = model.weights[OUTPUTS:OUTPUT_BIAS] @ np.maximum(second, 0)
    logits += model.weights[OUTPUT_BIAS, :3] + level(model.weights, *map(int, stage))
    return logits * model.points_per_logit


def wide_model():
    shipped = shipped_model(FAMILY)
    weights, first = new_weights(3), len(shipped.weights)
    weights[:first] = shipped.weights
    weights[first:] = np.random.default_rng(0).uniform(-0.05, 0.05, weights[first:].shape)
    return ValueModel.of(weights, shipped.points, shipped.points_per_logit)


def test_sums_kept_for_columns_give_the_outputs_of_a_plain_network():
    rng, model, checked = random.Random(0), wide_model(), 0
    for game in (*map(FAMILIES.get, NETWORKS), *(random_game(rng, waste=n % 2) for n in range(16))):
        network = model.network(game.rules)
        position = numbered_position(game, 5)
        for move in play_position(parse_player("greedy"), position, 0).moves[:80]:
            encoder = new_encoder(game.rules)
            found, count, stage = _evaluate(
                network, encoder, game.rules, table_of(position), new_table()
            )
            assert found == pytest.approx(plain_outputs(model, encoder.rows[:count], stage), abs=2)
            position.push(move)
            checked += 1
    assert checked > 500


def edited(**changes):
    """The shipped file, with arrays replaced, or with None left out."""
    with np.load(io.BytesIO(shipped_network(FAMILY).data)) as arrays:
        kept = {name: array for name, array in {**arrays, **changes}.items() if array is not None}
    file = io.BytesIO()
    np.savez_compressed(file, **kept)
    return file.getvalue()


def test_a_file_gives_back_its_network_of_any_width_and_may_lack_an_input():
    model = wide_model()
    stored = NetworkFile("wide", model_bytes(model)).model()
    assert np.abs(stored.weights - model.weights).max() <= STEP / 2
    assert stored[2:] == model[2:]
    blind = NetworkFile("blind", edited(input_deck=None)).model()
    changed = (blind.weights != shipped_model(FAMILY).weights).any(axis=1)
    assert changed.any()
    assert not blind.weights[changed].any()


def test_a_file_of_format_2_opens_whole_and_is_not_calibrated():
    later = ("run_joined", *list(INPUTS)[list(INPUTS).index("building") :])
    lacking = dict.fromkeys(("odds", "training", *(f"input_{name}" for name in later)))
    old = NetworkFile("old", edited(format_version=2, **lacking))
    assert np.array_equal(old.model().weights, shipped_model(FAMILY).weights)
    assert is_calibrated(FAMILIES[FAMILY])
    assert not is_calibrated(FAMILIES[FAMILY], old)


@pytest.mark.parametrize(("variant", "same"), [("baby-spiderette", True), ("easthaven", False)])
def test_the_colour_of_a_parent_is_an_input_only_where_it_counts(variant, same):
    rules, inputs = Game.of(variant, 4).rules, []
    for parent in ("8H", "8C"):
        table, encoder = new_table(), new_encoder(rules)
        for column, (rank, suit) in enumerate(("7S", parent)):
            put_card(table, column, make_card(int(rank), SUIT_LETTERS.index(suit)))
        for foundation in range(4):
            set_foundation_top(table, foundation, make_card(0, foundation))
        network = shipped_model(FAMILY).network(rules)
        _, count, _ = _evaluate(network, encoder, rules, table, new_table())
        inputs.append(sorted(encoder.rows[:count].tolist()))
    assert (inputs[0] == inputs[1]) == same


def test_a_candidate_plays_in_place_of_the_shipped_network(cli):
    Path("same.npz").write_bytes(shipped_network(FAMILY).data)
    Path("other.npz").write_bytes(shipped_network("spidike").data)
    players = [
        "expert:budget=50",
        *(f"expert:budget=50:network={n}.npz" for n in ("same", "other")),
    ]
    games = pauchok.run("spiderette", 2, players, deals=12)
    usual, same, other = (games[games["player"] == name]["move_count"].tolist() for name in players)
    assert usual == same != other


def test_stored_games_notice_that_a_candidate_has_changed(cli):
    Path("my.npz").write_bytes(shipped_network(FAMILY).data)
    player = "--player expert:budget=50:network=my.npz"
    cli(RUN, player, "--out kept")
    assert cli("play 3 --from kept", player, "--format json").json["moves"]
    Path("my.npz").write_bytes(shipped_network("spidike").data)
    assert "its network file has other contents" in cli.error(RUN, player, "--out kept")
    assert "cannot be shown again" in cli.error("play 3 --from kept", player)


def test_a_renamed_candidate_is_shown_again_from_its_whole_name(cli):
    Path("my.npz").write_bytes(shipped_network(FAMILY).data)
    player = "--player mine=expert:budget=50:network=my.npz"
    cli(RUN, player, "--out kept")
    assert "Give it to --player" in cli.error("play 3 --from kept")
    assert cli("play 3 --from kept", player, "--format json").json["moves"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: b"", "not a network file"),
        (lambda: b"base = 'planner'", "not a network file"),
        (lambda: shipped_network(FAMILY).data[:5000], "not a network file"),
        (lambda: edited(outputs=None), "not a network file"),
        (lambda: edited(features=np.array([{}])), "not a network file"),
        (lambda: edited(padding=np.zeros(10**7)), "not a network file"),
        (lambda: edited(format_version=99), "Upgrade pauchok"),
        (lambda: edited(input_moon=np.zeros(3)), "no input_moon"),
        (lambda: edited(input_deck=np.zeros((1, 4, 2, 64))), "no input_deck of that size"),
        (lambda: edited(second_bias=np.full(64, np.nan)), "out of range"),
        (lambda: edited(points_per_logit=0), "linear score"),
        (lambda: edited(odds='{"game": [1, 1, 1, 1, -1]}'), "not a network file"),
        (lambda: edited(odds='{"game": [1]}'), "not a network file"),
        (lambda: edited(training="["), "not a network file"),
    ],
)
def test_a_bad_network_file_is_refused_by_name(cli, data, message):
    Path("my.npz").write_bytes(data())
    error = cli.error(RUN, "--player expert:network=my.npz")
    assert "my.npz" in error
    assert message in error


def test_only_the_expert_takes_a_network_and_a_drive_letter_stays_in_its_path(cli):
    assert "unknown option of planner" in cli.error(RUN, "--player planner:network=my.npz")
    with pytest.raises(pauchok.InputError, match=r"cannot read C:\\my.npz"):
        parse_player(r"expert:network=C:\my.npz:budget=5")
