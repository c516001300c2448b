"""The waste, passes through the stock, and cards that come back."""

import pickle
import random

import pytest

import pauchok
from pauchok import Move, Position
from pauchok.engine.game.notation import decode_move, encode_move
from pauchok.engine.game.position import numbered_position
from pauchok.engine.game.variants import Game
from tests import naive
from tests.helpers import legal, own_game, random_game


def after_deals(count, variant="klondike-by-threes", rules=()):
    position = Position.deal(1, variant, 4, rules)
    for _ in range(count):
        position.push("deal")
    return position


def test_a_deal_turns_three_cards_and_leaves_the_last_on_top():
    assert list(map(str, after_deals(1).waste)) == ["4H", "AC", "4D"]


def test_turning_the_waste_over_gives_the_same_stock_and_turns_no_card():
    start, again = after_deals(0), after_deals(9)
    assert str(again) == f"{start}\npass: 2"
    assert again != start
    assert after_deals(18) == again


@pytest.mark.parametrize(("passes", "deals"), [(1, 8), (3, 26)])
def test_the_last_pass_ends_the_dealing(passes, deals):
    position = after_deals(deals, rules=f"passes={passes}")
    assert position.pass_number == passes
    with pytest.raises(pauchok.IllegalMoveError, match="the last pass"):
        position.push("deal")


def test_the_stock_is_hidden_in_the_first_pass_and_known_after_it():
    first, second = after_deals(7).view(), after_deals(10).view()
    assert (first.known_stock, len(first.unseen), len(first.waste)) == ([], 24, 21)
    assert second.waste + second.known_stock == after_deals(8).waste
    assert len(second.unseen) == 21
    assert second.sample(random.Random(1)).view() == second


def test_the_array_has_rows_for_the_waste_and_the_pass_only_where_there_is_a_waste():
    assert Position.deal(1, "spidike", 4).view().to_array().shape == (9, 52)
    *_, stock, _, waste, number = after_deals(10).view().to_array()
    assert (stock[20], stock[21], *waste[:4], number[0]) == (20, 0, 30, 1, 43, 0, 2)
    assert list(after_deals(1).view().to_array()[7, :22]) == [-1] * 21 + [0]


@pytest.mark.parametrize(
    ("variant", "move", "reason"),
    [
        ("spidike", "w>1", "has no waste"),
        ("spidike", "fAH>1", "no card comes back"),
        ("spidike", "15>1", "no such column"),
        ("klondike", "15>1", "no such column"),
        ("klondike", "16>1", "no such column"),
        ("klondike", "w>8", "no such column"),
        ("klondike", "w>1", "waste is empty"),
        ("klondike", "fAH>1", "not on top of a foundation"),
    ],
)
def test_a_refused_move_names_its_rule(variant, move, reason):
    with pytest.raises(pauchok.IllegalMoveError, match=reason):
        Position.deal(1, variant, 4).push(move)


@pytest.mark.parametrize(("typed", "plain"), [("W -> 5", "w>5"), ("F10♥>5", "fTH>5")])
def test_moves_are_read_as_people_type_them(typed, plain):
    assert str(Move.parse(typed)) == plain


@pytest.mark.parametrize("text", ["f7H>f", "f7H>5x2", "f>5", "3>w"])
def test_a_move_that_no_game_has_is_refused(text):
    with pytest.raises(pauchok.InputError):
        Move.parse(text)


def test_every_move_keeps_its_meaning_as_text_as_a_code_and_in_a_pickle():
    moves = Position.deal(1, "klondike", 4).all_moves
    assert moves[: 547 + 7] == Position.deal(1, "spidike", 4).all_moves
    assert len(set(map(encode_move, moves))) == len(moves) == 547 + 7 + 8 + 52 * 7
    for move in moves:
        assert Move.parse(str(move)) == decode_move(encode_move(move)) == move
        assert encode_move(pickle.loads(pickle.dumps(move))) == encode_move(move)


@pytest.mark.parametrize("keys", [{"draw": 3}, {"passes": 2}, {"cards_return": True}])
def test_a_key_that_would_do_nothing_is_refused(keys):
    with pytest.raises(pauchok.InputError, match="needs"):
        own_game(columns=[1, 2], **keys)


def test_a_bases_key_goes_with_the_rule_that_it_needs():
    game = Game.of("klondike-by-threes", 4, "stock=columns,leave=whole-runs")
    assert not {"stock", "draw", "cards_return"} & set(game.variant.keys)
    assert Game.of("klondike", 4, "deal-on-empty") == Game.of("klondike", 4)
    assert Game.of("klondike", 4, "cards-return=False").rules_label == "cards-return=false"


@pytest.mark.parametrize("waste", [True, False])
def test_the_kernels_agree_with_the_naive_rule_book_in_random_games(waste):
    rng, kinds = random.Random(waste), set()
    for _ in range(60):
        game = random_game(rng, waste, returns=True)
        position = numbered_position(game, rng.randrange(1, 10**6))
        state = naive.read(str(position))
        for _ in range(80):
            moves = naive.legal_moves(state, game)
            assert legal(position) == moves
            if not moves:
                break
            if str(wrong := rng.choice(position.all_moves[-400:])) not in moves:
                with pytest.raises(pauchok.IllegalMoveError):
                    position.push(wrong)
            move = rng.choice([*moves, *[move for move in moves if move[-1] in "fl"] * 5])
            position.push(move)
            state = naive.play(state, game, move)
            assert naive.read(str(position)) == state
            kinds.add(move[0])
    assert {"f", "d"} < kinds
    assert ("w" in kinds) == waste
