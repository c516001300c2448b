"""Games with a waste in words and pictures."""

import json
import re

import pytest

from pauchok.engine.formats.boards import parse_board
from pauchok.engine.formats.moves import parse_moves
from pauchok.engine.game.position import Position
from pauchok.engine.game.variants import Game
from pauchok.reports.move_words import line_text
from pauchok.reports.rules_text import rules_sentences
from pauchok.reports.stepper.page import cards_to_move, drawing, frames
from pauchok.reports.steps import steps_csv
from tests.formats.test_waste import ENDING

START = parse_board(ENDING, Game.of("klondike", 4))
MOVES = parse_moves("fJS>7 deal w>2 deal deal deal w>3", START).moves


def test_a_line_tells_deals_in_a_row_as_one_and_reads_back():
    text = line_text(START, MOVES)
    assert text.split("\n") == [
        "   1. fJS>7    # Bring the J♠ back from its foundation onto the Q♦ in column 7.",
        "   2. deal     # Turn a card from the stock. It is the K♣.",
        "   3. w>2      # Move the K♣ from the waste to the empty column 2.",
        "   4. deal x3  # Deal 3 times, until the K♦ is on top of the waste.",
        "   7. w>3      # Move the K♦ from the waste to the empty column 3.",
    ]
    assert parse_moves(text, START).moves == MOVES


def test_csv_has_a_row_for_every_deal():
    rows = steps_csv(START, MOVES).splitlines()
    assert rows[4:6] == ['4,deal,"QH to the waste, 0 left"', "5,deal,the waste is turned over"]


def test_frames_draw_the_waste_and_a_card_that_comes_back():
    shown = frames(START, MOVES)
    assert [frame["stock"] for frame in shown] == [2, 2, 1, 1, 0, 3, 2, 2]
    assert (shown[2]["waste"], shown[5]["waste"]) == ([["K♣", "suit-C", "moved"]], [])
    assert shown[1]["columns"][6][-1] == ["J♠", "suit-S", "moved"]
    assert ["10♠", "suit-S"] in shown[1]["foundations"]
    assert [frame["entry"]["from"] for frame in shown if "entry" in frame] == [1, 2, 3, 4, 7]
    assert cards_to_move(drawing(START), START, MOVES[0]) == [["J♠", "suit-S"]]


def test_frames_name_no_card_of_the_stock_before_it_is_turned():
    start = Position.deal(1, "klondike-by-threes", 4)
    shown = json.dumps(frames(start, parse_moves("deal x2", start).moves), ensure_ascii=False)
    assert len(set(re.findall(r"\w+[♣♠♥♦]", shown))) == 7 + 6


@pytest.mark.parametrize(
    ("variant", "said", "unsaid"),
    [
        ("klondike", "as often as you like. Cards go", "on each column"),
        ("klondike-by-threes", "turns 3 cards", "column is empty"),
        ("casino-klondike", "for 3 passes in all", "only once"),
        ("whitehead", "a rank higher, of the same colour", "turned over"),
        ("westcliff", "only once", "come back"),
        ("vegas-klondike", "may come back to a column", "turned over"),
    ],
)
def test_the_rules_in_sentences_tell_how_the_stock_is_turned(variant, said, unsaid):
    text = " ".join(rules_sentences(Game.of(variant, 4)))
    assert said in text
    assert unsaid not in text
