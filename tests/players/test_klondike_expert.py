"""The expert that plays Klondike on sets of cards."""

import random

import numpy as np
import pytest

from pauchok.engine.game.position import numbered_position
from pauchok.engine.players.expert.klondike.player import suits_klondike_expert
from pauchok.engine.players.referee import Ending
from tests.helpers import board, own_game, with_hidden_cards_shuffled
from tests.players.test_waste import BY_THREES, KLONDIKE, moves_of, results, win_rate

QUICK, LOOKING_AHEAD = "expert:budget=100", "expert:budget=2000"


def test_even_a_quick_one_wins_more_than_the_planner():
    assert win_rate(QUICK, BY_THREES, 1000) > win_rate("planner:budget=100", BY_THREES, 1000) + 0.03


@pytest.mark.parametrize("game", [KLONDIKE, BY_THREES])
def test_its_line_to_the_next_card_does_not_depend_on_those_face_down(game):
    rng, compared = random.Random(0), 0
    for deal in range(1, 9):
        position = numbered_position(game, deal)
        for move in moves_of(QUICK, position)[: 30 + 3 * deal]:
            position.push(move)
        twin = with_hidden_cards_shuffled(position, game, rng)
        for move, other in zip(
            *(moves_of(LOOKING_AHEAD, p) for p in (position, twin)), strict=False
        ):
            assert move == other
            position.push(move)
            twin.push(move)
            compared += 1
            if position.view() != twin.view():
                break
    assert compared > 20


def test_it_plays_any_layout_and_draw_to_an_end_of_its_own():
    """The referee raises at an illegal move."""
    rng, endings = random.Random(1), []
    keys = {
        key: BY_THREES.variant.keys[key] for key in ("build", "groups", "empty_column", "leave")
    }
    for _ in range(40):
        columns = [rng.randint(1, rng.choice([2, 3, 3])) for _ in range(rng.randint(2, 14))]
        columns[0] += rng.randint(0, 52 - sum(columns)) * (rng.random() < 0.3)
        free = {"draw": rng.randint(1, 7), "cards_return": rng.random() < 0.5}
        game = own_game(columns=columns, stock="waste", **keys, **free)
        assert suits_klondike_expert(game)
        endings += results(LOOKING_AHEAD, game, 2)["ending"].tolist()
    assert Ending.WON in endings
    assert Ending.MOVE_LIMIT not in endings


def test_it_plays_a_board_whose_face_up_cards_are_out_of_sequence():
    position = board("9D KD/JD TD/QD 8D/-/-/-/-/foundations: KC KS KH 7D", "klondike")
    for move in moves_of(QUICK, position):
        position.push(move)
    assert position.won


def test_noise_changes_its_games():
    plain, noisy = (results(spec, BY_THREES, 30) for spec in (QUICK, f"{QUICK}:noise=1"))
    assert (plain["move_count"] != noisy["move_count"]).any()


def test_a_hint_does_not_deal_past_an_ace_that_no_later_pass_would_bring_back(cli, tmp_path):
    columns = "KS/?? KH/?? ?? KD/?? ?? ?? KC/?? ?? ?? ?? 9S/?? ?? ?? ?? ?? 9H/?? ?? ?? ?? ?? ?? 9D"
    text = f"{columns}/foundations: AS/waste: 5C AH/stock: 21".replace("/", "\n")
    (tmp_path / "board.txt").write_text(text)
    advice = cli("hint --board board.txt --variant klondike-by-threes --samples 2 --format csv")
    assert advice.out.splitlines()[1].startswith("w>f,")


def test_a_short_training_from_nothing_learns_to_win():
    patterns = pytest.importorskip("pauchok.engine.training.patterns")
    rates = [rate for _, rate in patterns.train(BY_THREES, 16, seed=3)]
    assert np.mean(rates[-4:]) > rates[0] + 0.08
