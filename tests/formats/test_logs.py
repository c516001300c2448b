import json
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.logs import LogReader, read_log
from pauchok.engine.formats.sources import Source
from pauchok.engine.game.decks import dealing_order_text, opening_position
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


class Log(NamedTuple):
    games: list
    bad_rows: list


def read(text, *flags):
    reader = LogReader(GameChoice(*flags))
    reader.read(Source("log", text))
    return Log(list(reader.frame().itertuples()) if len(reader) else [], reader.bad_rows)


def column(text, name):
    log = read(text)
    assert log.bad_rows == []
    return [getattr(game, name) for game in log.games]


@pytest.mark.parametrize("text", [JSON_LINES, TABLE])
def test_a_log_gives_each_game_with_its_moves(text):
    log = read(f"Games of March\n\n{text}")
    assert log.bad_rows == []
    assert [(g.player, g.deal, g.label, g.mode) for g in log.games] == [
        ("Ann", 1, None, "honest"),
        ("-Bo", None, "g7", "undo"),
    ]
    for game in log.games:
        opening = opening_position(game.game, np.frombuffer(game.deck, np.uint8))
        assert (str(opening), list(map(str, game.moves))) == (str(OPENING), ["4>5", "3>5"])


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
        ({"deal": 1}, "`moves`, `won` or both"),
        ({"deal": 1, "moves": ["4>5"], "won": 1}, "marked as won"),
        ({"deal": 1, "moves": [], "won": "Yes"}, "marked as won"),
        ({"deal": 1, "won": 1250}, "is no result"),
        ({"deal": 1, "won": 1, "mode": "hinted"}, "`honest` or `undo`"),
        ({"id": 501, "moves": ["deal"]}, "'501' has no `cards`"),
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
    assert [game.player for game in log.games] == ["-Bo", "Ann"]
    ((line, said),) = log.bad_rows
    assert line == 2
    assert "line 2" in said
    assert message in said


@pytest.mark.parametrize(
    ("heading", "cell", "title"),
    [
        ("Масти", "4", "Spiderette, 4 suits"),
        ("suit count", "1.0", "Spiderette, 1 suit"),
        ("game", "Spidike", "Spidike, 4 suits"),
        ("mode", "1 suit", "Spiderette, 1 suit"),
    ],
)
def test_a_column_that_names_the_game_is_used(heading, cell, title):
    (game,) = column(f"player,{heading},deal,moves\nAnn,{cell},1,deal", "game")
    assert game.title == title


def test_columns_that_are_not_used_are_named():
    with words_said() as said:
        read("id,player,deal,Minutes,won\n7,Ann,1,3,0")
    assert "did not use the columns 'id', 'Minutes'" in str(said)


def test_cards_with_a_suit_count_and_no_variant_are_spiderette():
    (game,) = column(f"player,id,suits,cards,moves\nAnn,g,2,{CARDS},deal", "game")
    assert game.title == "Spiderette, 2 suits"


def test_an_id_without_cards_is_never_taken_for_a_deal_number():
    (game,) = read("player,id,won\nAnn,501,1").games
    assert (game.deal, game.label) == (None, "501")


def test_names_that_look_like_blanks_are_names():
    names = ["None", "NA", "null", "nan", "0"]
    assert column("player,deal,won\n" + "\n".join(f"{n},1,0" for n in names), "player") == names


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [("mode", "Undo", "HONEST"), ("Режим", "С отменой", ""), ("undos", "3", "0")],
)
def test_a_mode_is_read_however_it_is_spelt(heading, yes, no):
    text = f"player,deal,{heading},moves\nAnn,1,{yes},deal\nAnn,2,{no},deal"
    assert column(text, "mode") == ["undo", "honest"]


@pytest.mark.parametrize("words", ["1 0", "TRUE False", "1.0 0.0", "Да нет", "won lost", "t f"])
def test_a_result_is_read_however_it_is_spelt(words):
    yes, no = words.split()
    assert column(f"player;deal;won\nAnn;1;{yes}\nAnn;2;{no}", "won") == [True, False]


def test_moves_may_be_in_only_some_rows_or_be_a_count():
    text = "player,deal,won,moves\nAnn,1,1,\nAnn,2,1\nAnn,3,1,87\nAnn,4,0,deal\nAnn,5,,"
    assert [moves and len(moves) for moves in column(text, "moves")] == [None, None, None, 1, []]
    assert column(text, "won") == [True, True, True, False, False]


def test_a_game_marked_as_lost_whose_moves_win_is_a_bad_row():
    moves = " ".join(pauchok.solve("spiderette", 2, deals=1)["moves"][0])
    log = read(f"player,deal,won,moves\nAnn,1,1,{moves}\nBo,1,0,{moves}")
    assert [game.won for game in log.games] == [True]
    assert "line 3: this game is marked as lost" in log.bad_rows[0].message


def test_a_deal_met_before_is_a_repeat_whatever_its_mode_or_id():
    rows = ["Ann,1,,deal undo", "Ann,1,,deal", f"Ann,g,{CARDS},deal", "Bo,1,,deal", "Ann,2,,deal"]
    text = "\n".join(["player,deal,cards,moves", *rows])
    assert column(text, "repeat") == [False, True, True, False, False]


def test_several_files_are_one_log(tmp_path):
    (tmp_path / "a.csv").write_text("player,deal,won\nAnn,1,0")
    (tmp_path / "b.jsonl").write_text('{"player": "Ann", "deal": 1, "won": true}')
    log = read_log([tmp_path / "a.csv", tmp_path / "b.jsonl"], GameChoice())
    assert log[["won", "repeat"]].to_numpy().tolist() == [[False, False], [True, True]]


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
