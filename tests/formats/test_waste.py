"""Boards, moves and deals of games with a waste."""

import itertools
import json
import random

import pytest

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.formats.boards.columns import pysol_text
from pauchok.engine.formats.deals.reading import deals_in
from pauchok.engine.formats.layouts import solvitaire_record
from pauchok.engine.formats.logs import read_log
from pauchok.engine.formats.moves import parse_moves
from pauchok.engine.formats.sources import Source
from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.position import Position, describe, game_of
from pauchok.engine.game.variants import VARIANTS, Game, GameChoice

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


def as_pysol_writes_it(position):
    """Its generator prints the opening before any card is turned, with tens as 10."""
    *columns, stock = str(position).replace("T", "10").split("\n")
    return "\n".join([stock.replace("stock:", "Talon:"), *columns, ""])


def test_pysols_klondike_is_the_opening_of_the_game_that_is_named(caplog):
    start = Position.deal(24, "klondike-by-threes", 4)
    text = as_pysol_writes_it(start)
    assert parse_board(text, GameChoice("klondike-by-threes")) == start
    assert "Note" not in caplog.text
    assert game_of(parse_board(text, GameChoice())) == Game.of("spiderette", 4)
    assert "add --variant klondike" in caplog.text


def test_pysols_whitehead_is_read_with_every_card_face_up():
    text = as_pysol_writes_it(Position.deal(24, "klondike", 4))
    assert parse_board(text, GameChoice("whitehead")) == Position.deal(24, "whitehead", 4)


def test_an_opening_in_rows_may_have_its_first_cards_turned():
    position = Position.deal(5, "klondike-by-threes", 4)
    position.push("deal")
    columns = describe(position)["columns"]
    rows = ["\t".join(row) for row in itertools.zip_longest(*columns, fillvalue="")]
    text = "\n".join([*str(position).split("\n")[7:], *rows])
    assert parse_board(text, game_of(position)) == position


def test_solvitaires_form_holds_the_waste_and_pysols_refuses_it():
    position = parse_board(ENDING, KLONDIKE)
    record = solvitaire_record(position)
    assert record["waste"] == ["KD", "QS"]
    assert parse_board(json.dumps(record), KLONDIKE) == position
    with pytest.raises(InputError, match="has no waste"):
        pysol_text(position)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("w>f", "w>f"),
        ("W > F", "w>f"),
        ("waste to foundation", "w>f"),
        ("Move from the waste to the foundation", "w>f"),
        ("W->F2", "w>f"),
        ("move w f", "w>f"),
        ("QS -> F", "w>f"),
        ("из сброса в дом", "w>f"),
        ("1. w>f 2. w to 2", "w>f w>2"),
        ("w>f\nmove the KD from the waste to an empty", "w>f w>2"),
        ("w>f W:KD -> C3", "w>f w>3"),
        ("fJS>7", "fJS>7"),
        ("fJ♠ -> 7", "fJS>7"),
        ("foundation to 7", "fJS>7"),
        ("F1 -> C7", "fJS>7"),
        ("JS onto QD", "fJS>7"),
        ("draw, draw", "deal deal"),
        ("stock to waste", "deal"),
        ("s>w s>w w>s", "deal deal deal"),
        ("deal x2 redeal", "deal deal deal"),
        ("Draw x3", "deal deal deal"),
        ("from,to\nw,f\nstock,waste", "w>f deal"),
        ('["w>f", "deal"]', "w>f deal"),
    ],
)
def test_moves_of_the_waste_and_back_from_a_foundation_read_as_people_type_them(typed, meant):
    assert " ".join(map(str, parse_moves(typed, parse_board(ENDING, KLONDIKE)).moves)) == meant


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("redeal", "the stock is not out"),
        ("w>1x2", "only the top card"),
        ("KD -> 2", "no such face-up card"),
        ("JH -> f", "no such face-up card"),
        ("w 5", "is not a move"),
        ("deal x0", "is not a move"),
    ],
)
def test_a_wrong_move_of_the_waste_is_refused_and_never_skipped(typed, problem):
    with pytest.raises(InputError, match=problem):
        parse_moves(typed + "\ndeal", parse_board(ENDING, KLONDIKE))


def test_moves_that_lack_pysols_own_first_deal_are_told_so():
    with pytest.raises(InputError, match="one more `deal` at the start"):
        parse_moves("deal w>f", Position.deal(1, "klondike", 4))


def test_a_log_holds_games_with_a_waste(tmp_path):
    (tmp_path / "log.csv").write_text("player,game,deal,moves\nann,Косынка,1,6>f draw x2 w>f")
    ((game, moves),) = read_log([tmp_path / "log.csv"], GameChoice())[["game", "moves"]].to_numpy()
    assert (game, " ".join(map(str, moves))) == (KLONDIKE, "6>f deal deal w>f")


@pytest.mark.parametrize("variant", [name for name, each in VARIANTS.items() if each.has_waste])
def test_an_opening_in_a_deal_file_is_of_the_game_that_it_names(variant):
    start = Position.deal(9, variant, 4)
    for text in (
        json.dumps({"variant": variant} | describe(start)),
        f"# {game_of(start).title}, deal 9\n{start}",
    ):
        ((game, deals),) = deals_in(Source("deals", text), GameChoice()).items()
        assert opening_position(game, deals.cards[0]) == start


def test_an_unnamed_opening_is_spiderettes_until_klondike_is_asked_for():
    start = Position.deal(9, "klondike", 4)
    text = json.dumps(describe(start))
    assert list(deals_in(Source("deals", text), GameChoice())) == [Game.of("spiderette", 4)]
    deals = deals_in(Source("deals", text), GameChoice("klondike"))[KLONDIKE]
    assert opening_position(KLONDIKE, deals.cards[0]) == start
    start.push("deal")
    with pytest.raises(InputError, match="cards have been turned"):
        deals_in(Source("deals", json.dumps(describe(start))), GameChoice("klondike"))
