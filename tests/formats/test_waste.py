"""Boards, moves and deals of games with a waste."""

import json
import random

import pytest

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.position import Position, describe, game_of
from pauchok.engine.game.variants import Game

KLONDIKE = Game.of("klondike", 4)
ENDING = """
KS
-
-
-
-
-
<KH> QD
stock: KC QH
waste: KD QS
foundations: QC JS JH JD
"""


def wander(variant, number, steps):
    """The positions of a game of random moves that deals often."""
    position, rng = Position.deal(number, variant, 4), random.Random(number)
    for _ in range(steps):
        if not (moves := position.legal_moves()):
            return
        position.push(moves[-1] if rng.random() < 0.6 else rng.choice(moves))
        yield position


@pytest.mark.parametrize("variant", ["klondike-by-threes", "casino-klondike", "westcliff"])
def test_a_board_with_a_waste_reads_back_as_text_and_as_json(variant):
    for position in list(map(Position.copy, wander(variant, 3, 120)))[::5]:
        for text in (str(position), json.dumps(describe(position))):
            assert parse_board(text, game_of(position)) == position


def test_with_unlimited_passes_every_later_pass_is_the_second():
    assert parse_board(ENDING + "pass: 7", KLONDIKE).pass_number == 2
    assert parse_board(ENDING + "Pass 3", Game.of("casino-klondike", 4)).pass_number == 3


@pytest.mark.parametrize(
    ("variant", "board", "problem"),
    [
        ("casino-klondike", ENDING + "pass: 4", "no pass 4 in .*, which allows 3"),
        ("klondike", ENDING + "pass: 0", "line 12: the pass"),
        ("easthaven", ENDING, "Easthaven has no waste"),
        ("klondike", ENDING.replace("KD QS", "KD ??"), "line 10: name the waste's top card"),
        ("klondike", ENDING.replace("KD QS", "KD KS"), "KS also appears"),
    ],
)
def test_a_waste_or_a_pass_that_the_game_cannot_have_is_refused(variant, board, problem):
    with pytest.raises(InputError, match=problem):
        parse_board(board, Game.of(variant, 4), unseen=True)
