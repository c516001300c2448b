"""Positions, views and moves, as a notebook or a learning agent uses them."""

import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

from pauchok import InputError, Move, Position
from pauchok.engine.game.position import numbered_position
from tests.helpers import MAIN_GAMES, board, random_game, with_hidden_cards_shuffled

ENDGAME = "<KC> QC JC TC 9C 8C 7C 6C 5C 4C/3C/-/2C/-/-/-/stock: AC/foundations: KS KH KD"


def test_positions_are_equal_however_they_were_reached():
    position = board(ENDGAME)
    twin = position.copy()
    twin.push("2>3")
    assert twin != position
    twin.push("3>2")
    assert twin == position == pickle.loads(pickle.dumps(position))
    assert len({twin, position}) == 1
    assert position != board(ENDGAME, rules="deal-on-empty")
    assert position != position.view()


def test_positions_that_differ_in_hidden_cards_alone_look_the_same():
    position = numbered_position(MAIN_GAMES[2], 5)
    twin = with_hidden_cards_shuffled(position, MAIN_GAMES[2], random.Random(0))
    assert twin != position
    assert twin.view() == position.view()
    assert twin._repr_svg_() == position._repr_svg_()
    assert np.array_equal(twin.view().to_array(), position.view().to_array())


def test_the_picture_shows_the_stock_the_foundations_and_each_face_up_card():
    texts = [each.text for each in ElementTree.fromstring(board(ENDGAME)._repr_svg_())]
    assert {"1", "Q♣", "10♣", "2♣", "K♥"} <= set(texts)
    assert not {"K♣", "A♣"} & set(texts)


def test_a_views_array_has_the_columns_the_stock_and_the_foundations():
    cells = board(ENDGAME).view().to_array()
    assert cells.shape == (9, 52)
    rows = [row[row != 0].tolist() for row in cells]
    assert rows == [[-1, *range(12, 3, -1)], [3], [], [2], [], [], [], [-1], [26, 39, 52]]


@pytest.mark.parametrize("seed", range(20))
def test_the_mask_marks_exactly_the_legal_moves(seed):
    rng = random.Random(seed)
    position = numbered_position(random_game(rng), seed + 1)
    numbering = position.all_moves
    for _ in range(60):
        view, moves = position.view(), position.legal_moves()
        marked = np.flatnonzero(view.legal_mask()).tolist()
        assert {numbering[number] for number in marked} == set(moves)
        assert sorted(map(view.move_number, moves)) == marked
        if moves:
            position.push(rng.choice(moves))


def test_the_numbering_of_moves_is_fixed():
    view = Position.deal(1).view()
    assert len(view.all_moves) == 1 + 7 * 6 * 13
    assert list(map(view.move_number, ["deal", "1>2", "1>2x2", "1>3", "2>1"])) == [0, 1, 2, 14, 79]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda position: position.push(17),
        lambda position: position.push(None),
        lambda position: position.push((0, 1, 1)),
        lambda position: position.push(Move("1", 2)),
        lambda position: position.push(Move(0, 1, 1.5)),
        lambda position: position.push(Move(None, 3)),
        lambda position: position.push(Move(-1, 99, 0)),
        lambda position: position.push(Move(0, 1)._replace(cards="x")),
        lambda position: position.move_number("1>f"),
        lambda position: position.view().sample(5),
        lambda _: Position.deal(None),
        lambda _: Position.deal(1, 7),
        lambda _: Position.deal(1, suits=[2]),
    ],
)
def test_a_wrong_type_or_an_impossible_move_is_an_input_error(misuse):
    position = Position.deal(1)
    with pytest.raises(InputError):
        misuse(position)
    assert position == Position.deal(1)


def test_a_move_takes_numpy_integers():
    assert str(Move(*np.array([2, 4, 2]))) == "3>5x2"
