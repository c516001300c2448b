import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.notation import parse_moves
from pauchok.engine.game.variants import FIRST_VARIANTS, Game
from tests import naive
from tests.helpers import legal

GAME = Game.of("spiderette", 4)
CLEAN = str(pauchok.Position.deal(1, suits=4))


def respelt(text, ranks="A23456789TJQK", suits="CSHD"):
    names = {
        r + s: ranks[i] + suits[j] for i, r in enumerate(naive.RANKS) for j, s in enumerate("CSHD")
    }
    return re.sub("[A2-9TJQK][CSHD]", lambda match: names[match[0]], text)


SAVED = {
    "tens": respelt(CLEAN, [*"A23456789", "10", *"JQK"]).encode(),
    "lower case": CLEAN.lower().encode(),
    "signs": respelt(CLEAN, suits="♣♠♥♦").encode(),
    "russian": respelt(CLEAN, [*"Т23456789", "10", *"ВДК"], "♣♠♥♦").encode(),
    "russian code page": respelt(CLEAN, [*"Т23456789", "10", *"ВДК"]).encode("cp1251"),
    "commas": CLEAN.replace(" ", ",").encode(),
    "tabs": CLEAN.replace(" ", "\t").encode(),
    "comments and blank lines": CLEAN.replace("\n", "  # a note\n\n").encode(),
    "title": f"My game on Tuesday\n{CLEAN}".encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_board_as_people_save_it_reads_like_a_clean_one(cli, tmp_path, form):
    (tmp_path / "board.txt").write_bytes(SAVED[form])
    assert cli("deal --board board.txt --suits 4").out.split("\n", 1)[1] == CLEAN + "\n"


def test_one_suit_needs_no_suits_and_two_may_be_any_two():
    one, two = (str(pauchok.Position.deal(1, suits=suits)) for suits in (1, 2))
    assert str(parse_board(respelt(one, suits=[""] * 4), Game.of("spiderette", 1))) == one
    assert str(parse_board(respelt(two, suits="H-D-"), Game.of("spiderette", 2))) == two


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<9D>", "<9H>", "line 6: 9H also appears on line 4, and 9D is missing"),
        ("<9D> ", "", "9D is missing"),
        ("<9D>", "<9X>", "line 6: '9X' is not a card"),
        ("<9D>", "??", "no ??"),
        ("AS", "1S", "could be an ace or a ten"),
        ("TS", "ТS", "could be an ace or a ten"),
        ("<JD> AH", "JD <AH>", "line 2: the exposed card"),
        ("AS\n", "", "7 columns, not 6"),
    ],
)
def test_a_wrong_board_is_refused_with_its_cause(cli, old, new, message):
    assert message in cli.error("solve --board - --suits 4", stdin=CLEAN.replace(old, new))


def test_a_huge_board_file_is_refused(cli):
    assert "limit" in cli.error("deal --board -", stdin="#" * 300_000)


@pytest.mark.parametrize("variant", FIRST_VARIANTS)
def test_a_game_in_progress_reads_back(variant):
    position = pauchok.Position.deal(5, variant, 1)
    for _ in range(12):
        position.push(position.legal_moves()[-1])
        assert str(parse_board(str(position), Game.of(variant, 1))) == str(position)
        if not position.legal_moves():
            break


@pytest.mark.parametrize(
    "text",
    [
        "3>5 3>5x2 3>f deal",
        "My moves\n1. 3 > 5\n2. 3>5X2 # hm\n\n3>F,DEAL",
        '{"moves": ["3>5", "3>5x2", "3>f", "deal"]}',
    ],
)
def test_moves_are_read_however_they_are_listed(text):
    assert list(map(str, parse_moves(text))) == ["3>5", "3>5x2", "3>f", "deal"]


PIECES = st.sampled_from(
    [*"<>?-:#\n ,1♥ТT", "??", "10", "KC", "stock:", "foundations:", "x2", "deal", "9" * 30]
)
NOISE = st.text() | st.lists(PIECES).map("".join)


def valid_or_refused(read):
    try:
        return read()
    except pauchok.InputError as error:
        message = str(error)
    assert len(message.splitlines()) == 1
    return None


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), NOISE, st.sampled_from([1, 2, 4]))
def test_any_text_is_a_valid_board_or_a_clear_error(start, length, noise, suits):
    game = Game.of("spiderette", suits)
    for text in (noise, CLEAN[:start] + noise + CLEAN[start + length :]):
        if position := valid_or_refused(lambda text=text: parse_board(text, game)):
            state = naive.read(str(position))
            assert sum(map(len, state.columns)) + len(state.stock) + position.removed == 52
            assert legal(position) == naive.legal_moves(state, game)


@given(NOISE)
def test_any_text_is_a_list_of_moves_or_a_clear_error(text):
    for move in valid_or_refused(lambda: parse_moves(text)) or ():
        assert pauchok.Move.parse(str(move)) == move
        valid_or_refused(lambda move=move: pauchok.Position.deal(1).push(move))
