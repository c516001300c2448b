import itertools
import random

import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.cards import card_name, make_card
from pauchok.engine.game.definitions import CHOICES
from pauchok.engine.game.position import numbered_position
from pauchok.engine.game.rules import builds_on
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from tests import naive
from tests.helpers import SWITCHES, board, legal, own_game, random_game, suit_counts

THREE_GONE = "foundations: KS KH KD"
TWO_GONE = "foundations: KS KD"
KING_TO_TWO = "KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C"


def test_a_deal_that_completes_a_run_removes_it():
    position = board(f"<AH> {KING_TO_TWO}/2H/3H/4H/5H/6H/7H/stock: AC 8H 9H TH JH QH KH/{TWO_GONE}")
    position.push("deal")
    assert position.removed == 39
    assert str(position).startswith("AH\n2H 8H\n")


def test_a_run_with_a_face_down_card_in_it_stays():
    position = board(f"<KC> {KING_TO_TWO[3:]}/AC/-/-/-/-/-/{THREE_GONE}")
    position.push("2>1")
    assert position.removed == 39


def test_a_group_with_a_face_down_card_in_it_cannot_move():
    position = board(f"KC QC JC TC 9C/<8C> 7C 6C/5C 4C 3C 2C AC/-/-/-/-/{THREE_GONE}")
    assert "2>1x3" not in legal(position)
    with pytest.raises(pauchok.IllegalMoveError, match="face-down"):
        position.push("2>1x3")


def test_a_whole_run_leaves_when_it_is_uncovered():
    position = board(
        f"{KING_TO_TWO} AC KH/QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H AH/-/-/-/-/-/{TWO_GONE}"
    )
    position.push("1>3")
    assert position.removed == 39


def test_the_last_automatic_removal_wins():
    position = board(f"{KING_TO_TWO}/AC/-/-/-/-/-/{THREE_GONE}")
    position.push("2>1")
    assert position.won
    assert legal(position) == []


@pytest.mark.parametrize("player", ["random", "greedy", "planner"])
def test_fewer_than_seven_cards_with_stock_left_is_lost(player):
    position = board(f"KC QC JC/-/-/-/-/-/-/stock: TC 9C 8C 7C 6C 5C 4C 3C 2C AC/{THREE_GONE}")
    assert play_position(parse_player(player), position, 0).ending == "gave up"


@pytest.mark.parametrize("player", ["greedy", "planner"])
def test_a_run_is_split_to_fill_the_columns_before_a_deal(player):
    position = board(f"KC QC JC TC 9C 8C 7C 6C 5C 4C/-/-/-/-/-/-/stock: 3C 2C AC/{THREE_GONE}")
    assert "deal" not in legal(position)
    assert "deal" in map(str, play_position(parse_player(player), position, 0).moves)


def test_an_empty_column_is_still_open_after_the_stock_is_out():
    position = board(f"AC {KING_TO_TWO}/-/-/-/-/-/-/{THREE_GONE}")
    assert {"1>2", "1>2x12"} <= set(legal(position))


def test_a_mixed_sequence_moves_together_only_under_mixed_runs():
    text = (
        "9C/8H 7C/KC QC JC TC 8C/6C 5C 4C 3C 2C AC/KH QH JH TH 9H 7H/6H 5H 4H 3H 2H "
        f"AH/-/{TWO_GONE}"
    )
    with pytest.raises(pauchok.IllegalMoveError, match="one suit"):
        board(text).push("2>1x2")
    assert "2>1x2" in legal(board(text, rules="mixed-runs"))


def test_a_mixed_sequence_of_thirteen_does_not_leave():
    text = f"KH {KING_TO_TWO[3:]}/AC/KC QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H/AH/-/-/-/{TWO_GONE}"
    position = board(text, rules="mixed-runs")
    position.push("2>1")
    assert position.removed == 26


def test_an_empty_spidike_column_refuses_a_queen():
    position = board("JC QC/TC KC/-/-/-/-/-/foundations: 9C KS KH KD", "spidike")
    assert "2>3" in legal(position)
    with pytest.raises(pauchok.IllegalMoveError, match="only a king"):
        position.push("1>3")


def test_a_spidike_card_goes_up_only_by_choice():
    position = board("KC QC/TC JC/-/-/-/-/-/foundations: 9C KS KH KD", "spidike")
    position.push("2>1")
    assert position.removed == 48
    assert "2>f" in legal(position)


def test_one_deal_number_dealt_twice_is_the_same_deal():
    for number in (1, 40_000, 10**20):
        first = pauchok.Position.deal(number)
        text = str(first)
        first.push("deal")
        assert str(pauchok.Position.deal(f"#{number}")) == text


def test_pop_takes_a_move_back_and_a_copy_is_independent():
    position = pauchok.Position.deal(1)
    opening, twin = str(position), position.copy()
    position.push("deal")
    assert str(twin) == opening != str(position)
    assert str(position.pop()) == "deal"
    assert str(position) == opening


def test_only_a_groups_head_must_fit_and_any_number_of_cards_ride_on_it():
    game = own_game(columns=[26, 26], face_down="none", groups="any-cards")
    black = [rank + suit for rank in naive.RANKS for suit in "CS"]
    red = [rank + suit for rank in naive.RANKS[::-1] for suit in "HD"][:-2]
    position = parse_board(f"{' '.join(black)}\nAH AD {' '.join(red)}", game)
    position.push("1>2x26")
    assert str(position).split() == ["-", "AH", "AD", *red, *black]


@pytest.mark.parametrize(
    ("variant", "move", "reason"),
    [("easthaven", "1>2", "in alternate colours"), ("easthaven", "3>4x2", "by one in alternate")],
)
def test_a_refused_move_names_the_games_own_rule(variant, move, reason):
    position = board("JC/QS/KC QC/KS/-/-/-/foundations: TC JS KH KD", variant)
    with pytest.raises(pauchok.IllegalMoveError, match=reason):
        position.push(move)


def test_every_pair_of_cards_builds_as_the_naive_rule_book_says():
    for build in CHOICES["build"]:
        game = own_game(columns=[1, 1], build=build)
        for lower, upper in itertools.product(range(1, 14), repeat=2):
            for suits in itertools.product(range(4), repeat=2):
                cards = make_card(lower, suits[0]), make_card(upper, suits[1])
                expected = naive.goes_on(*map(card_name, cards), build)
                assert builds_on(game.rules, *cards) == expected


def check_against_the_naive_rule_book(game, rng, player):
    position = numbered_position(game, rng.randrange(1, 10**6))
    assert position.face_down == list(game.variant.face_down_counts)
    # A good player's game reaches removals and empty columns; random moves branch off it.
    line = play_position(parse_player(player), position, 0).moves
    state = naive.read(str(position))
    for move in map(str, line[:150]):
        moves = naive.legal_moves(state, game)
        assert legal(position) == moves
        position.push(other := rng.choice(moves))
        assert naive.read(str(position)) == naive.play(state, game, other)
        position.pop()
        columns = [rng.randint(1, game.variant.columns + 1) for _ in range(2)]
        wrong = f"{columns[0]}>{columns[1]}" + rng.choice(["", "", "x2", "x3", "x17"])
        if wrong not in moves:
            with pytest.raises(pauchok.IllegalMoveError):
                position.push(wrong)
        position.push(move)
        state = naive.play(state, game, move)
    assert naive.read(str(position)) == state
    assert position.won == naive.is_won(state)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_kernels_agree_with_the_naive_rule_book(variant):
    rng = random.Random(variant)
    for switches in SWITCHES:
        game = Game.of(variant, rng.choice(suit_counts(VARIANTS[variant].keys)), switches)
        check_against_the_naive_rule_book(game, rng, "planner:budget=30")


@pytest.mark.parametrize("player", ["random", "greedy", "planner:budget=30"])
def test_they_agree_on_games_drawn_at_random_from_the_keys(player):
    rng = random.Random(player)
    for _ in range(40):
        check_against_the_naive_rule_book(random_game(rng), rng, player)
