import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.logs import games_in
from pauchok.engine.formats.sources import Source
from pauchok.engine.game.decks import dealing_order_text
from pauchok.engine.game.variants import GameChoice
from tests.formats.fuzzing import NOISE, spoilt_lines, valid_or_refused, words_said

OPENING = pauchok.Position.deal(1)
CARDS = dealing_order_text(OPENING)
JSON_LINES = "\n".join(
    map(
        json.dumps,
        [
            {"player": "Ann", "deal": 1, "won": False, "moves": ["4>5", "3>5"]},
            {"player": "-Bo", "id": "g7", "cards": CARDS, "moves": "4>5 deal undo 3>5"},
        ],
    )
)
TABLE = f"""Player;Deal;Cards;Moves;Minutes
Ann;1;;4>5 3>5;3
'-Bo;g7;{CARDS};4>5, deal, undo, 3>5;4"""


def read(text, *flags):
    return games_in(Source("log", text), GameChoice(*flags))


@pytest.mark.parametrize(("text", "first_line"), [(JSON_LINES, 3), (TABLE, 4)])
def test_a_log_gives_each_game_with_its_line(text, first_line):
    log = read(f"Games of March\n\n{text}")
    assert log.bad_rows == []
    assert [(g.line, g.player, g.number, g.label, g.used_undo) for g in log.games] == [
        (first_line, "Ann", 1, None, False),
        (first_line + 1, "-Bo", None, "g7", True),
    ]
    for game in log.games:
        assert (str(game.opening), list(map(str, game.moves))) == (str(OPENING), ["4>5", "3>5"])


def test_a_game_comes_from_the_columns_or_else_the_flags():
    text = "player,deal,variant,suits,moves\nAnn,1,spidike,4,deal\nAnn,1,,,deal"
    assert [each.game.title for each in read(text).games] == [
        "Spidike, 4 suits",
        "Spiderette, 2 suits",
    ]
    log = read(text, "spiderette", 1)
    assert [each.game.title for each in log.games] == ["Spiderette, 1 suit"]
    assert "line 2: this game is Spidike" in log.bad_rows[0].message


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"deal": 1, "moves": ["4>5", "1>2"]}, "log, line 2, move 2: 1>2 is illegal"),
        ({"deal": 1, "moves": ["undo"]}, "no move to undo"),
        ({"deal": 1, "moves": ["4>>5"]}, "is not a move"),
        ({"deal": 1}, "needs `player`, `moves`"),
        ({"moves": []}, "names no deal"),
        ({"deal": "1OO5", "moves": []}, "whole number"),
        ({"deal": 1, "moves": [], "variant": "spyder"}, "Did you mean spider"),
        ({"id": "g8", "cards": CARDS[3:], "moves": []}, "is missing"),
        ({"id": "g7", "cards": " ".join(CARDS.split()[::-1]), "moves": []}, "cards on line 1"),
        ('{"player": "Cy", "deal": 1, "mov', "not valid JSON"),
        ('"player": "Cy", "deal": 1, "moves": []}', "needs `player`"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(row, message):
    bad = row if isinstance(row, str) else json.dumps({"player": "Cy"} | row)
    last, first = JSON_LINES.split("\n")
    log = read("\n".join([first, bad, last]))
    assert [game.line for game in log.games] == [1, 3]
    ((line, said),) = log.bad_rows
    assert line == 2
    assert "line 2" in said
    assert message in said


def test_a_file_that_is_no_log_is_refused_with_what_a_log_needs():
    with pytest.raises(pauchok.InputError, match=r"line 1: .*`player`"):
        read("deal,moves\n1,4>5")


@given(NOISE)
def test_any_text_is_a_log_or_a_clear_error(text):
    if log := valid_or_refused(lambda: read(f"player,deal,moves\n{text}")):
        assert log.games or log.bad_rows
    valid_or_refused(lambda: read(text))


@given(st.sampled_from([JSON_LINES, TABLE]).flatmap(lambda t: spoilt_lines(t, removing=False)))
def test_a_spoilt_line_never_loses_a_game_without_a_word(texts):
    with words_said() as said:
        log = valid_or_refused(lambda: read(texts[1]))
    assert log is None or said or len(log.games) + len(log.bad_rows) >= 2
