import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.moves import parse_moves, written_moves
from pauchok.engine.formats.sources import Source
from tests.formats.fuzzing import NOISE, spoilt_lines, valid_or_refused, words_said
from tests.helpers import board


def read(text):
    return [str(written.move) for written in written_moves(Source("moves", text))]


LISTED = [
    "3>5 3>5x2 3>f deal",
    "My moves\n1. 3 > 5\n2. 3>5X2 # hm\n\n3>F,DEAL",
    "Spiderette, 2 suits, deal 1: winnable in 4 moves (1,234 positions).\n3>5 3>5x2 3>f deal",
    "Moves, Tuesday\n3>5,3>5x2\n3>f,deal",
    '{"moves": ["3>5", "3>5x2", "3>f", "deal"]}',
    '[\n"3>5",\n"3>5x2",\n"3>f",\n"deal"\n]',
    "move 3 5 1\nmove 3 5 2\nmove 3 f\ndeal",
    "Move 1: 3 to 5.\nMove 2: 3 to 5 (2 cards)\n3 to foundation, deal",
    "Move a card from column 3 to column 5\nmove 2 cards from 3 to 5\nfrom 3 to f\nDeal",
    "из 3 в 5; 3 на 5 х2; 3 в дом; раздача",
    "step,move,what\n1,3>5,4C onto 5C\n2,3>5x2,\n3,3>f,\n4,deal,7 cards",
    "from;to;count\n3;5;1\n3;5;2\n3;f;\ndeal;;",
    "sep=,\nfrom,to,count\n3,5.0,1.0\n3,5.0,2.0\n3,f,\ndeal,,",
]
SOLUTION = """-=-=-=-=-=-=-=-=-=-=-=-

Foundations: H-0 C-0 D-0 S-0
Freecells:
: TC QH
:

====================

Move 1 cards from stack 2 to stack 4

Move the sequence on top of Stack 4 to the foundations
Move 12 cards from stack 0 to stack 9
This game is solveable.
Total number of states checked is 94.
"""


@pytest.mark.parametrize("text", LISTED)
def test_moves_are_read_however_they_are_listed(text):
    assert read(text) == ["3>5", "3>5x2", "3>f", "deal"]


def test_freecell_solver_counts_columns_from_zero_and_sends_runs_up_itself():
    assert read(SOLUTION) == ["3>5", "1>10x12"]
    with pytest.raises(pauchok.InputError, match="line 13"):
        read(SOLUTION.replace("12 cards", "l2 cards"))


@pytest.mark.parametrize(
    "first",
    ["deal dael", "dael", "dael dael", "mvoe 4 5 1", "4 ot 5", "4-5", "4C unto 5C", "then deal"],
)
def test_a_near_miss_on_the_first_line_is_no_title(cli, first):
    assert "line 1" in cli.error("replay 1 --moves -", stdin=f"{first}\ndeal")


def test_a_title_is_named_and_words_alone_are_refused(cli):
    assert "line 1, 'My best try'" in cli("replay 1 --moves -", stdin="My best try\n4>5").err
    assert "line 1" in cli.error("replay 1 --moves -", stdin="four on five\nthree on five")


def test_an_illegal_move_is_named_with_its_line(cli):
    assert "line 3, move 2: 1>2 is illegal" in cli.error("replay 1 --moves -", stdin="4>5\n\n1>2")


def test_undo_takes_a_move_back():
    played = parse_moves("4>5 deal undo 3>5", pauchok.Position.deal(1))
    assert (list(map(str, played.moves)), played.undos) == (["4>5", "3>5"], 1)


MIXED = "KC QC JC TC 9C 8C 7C 6C 5C 4H 3C 2H AC/KH QH JH TH 9H 8H 7H 6H 5H/4C/3H/2C/AH"


def test_a_mixed_sequence_goes_through_empty_columns_only_if_there_are_enough():
    start = board(MIXED + "/-/-/-/-/foundations: KS KD", "simple-simon")
    with words_said() as said:
        played = parse_moves("1>2x4", start)
    assert list(map(str, played.moves)) == ["1>7", "1>8", "1>9", "1>2", "9>2", "8>2", "7>2"]
    assert "1>7 1>8" in said[0]
    crowded = MIXED.replace(" 9H 8H 7H 6H 5H", "/{}") + "/foundations: KS KD"
    two_empty = board(crowded.format("9H/8H 7H 6H 5H/-/-"), "simple-simon")
    assert str(parse_moves("1>4x4", two_empty).end).split("\n")[3].endswith("5H 4H 3C 2H AC")
    one_empty = board(crowded.format("9H/8H/7H 6H 5H/-"), "simple-simon")
    with pytest.raises(pauchok.IllegalMoveError, match="move 1: 1>5x4"):
        parse_moves("1>5x4", one_empty)


def test_a_whole_run_of_changing_suits_goes_through_four_empty_columns():
    ranks = "KQJT98765432A"
    first, second = (
        [rank + suits[n % 2] for n, rank in enumerate(ranks)] for suits in ("CH", "HC")
    )
    others = [" ".join(second[start::4]) for start in range(4)]
    start = board(
        "/".join([" ".join(first), *others, *"-----", "foundations: KS KD"]), "simple-simon"
    )
    end = parse_moves("1>6x13", start).end
    assert list(map(str, end.face_up[5])) == first


def suit_first(card):
    return f"{card.suit}{card.rank:02}"


def column_name(column):
    return "F1" if column is None else f"C{column + 1}"


def onto(position, move, spelt):
    if move.to_foundation or not position.face_up[move.target]:
        return "foundation" if move.to_foundation else f"column {move.target + 1}"
    return spelt(position.face_up[move.target][-1])


SPELLINGS = {
    "named head": lambda at, move, head: f"C{move.source + 1}:{head}->{column_name(move.target)}",
    "card onto card": lambda at, move, head: f"{head} -> {onto(at, move, str)}",
    "in words": lambda at, move, head: f"Move {head} onto {onto(at, move, str)}.",
    "suit first": lambda at, move, head: f"{suit_first(head)} -> {onto(at, move, suit_first)}",
    "no count": lambda at, move, head: (
        str(move)
        if move.to_foundation or not at.face_up[move.target]
        else f"{move.source + 1} to {move.target + 1}"
    ),
}


@pytest.mark.parametrize(
    ("variant", "spelling"),
    [
        *(("scorpion", spelling) for spelling in SPELLINGS),
        *((variant, "named head") for variant in ("yukon", "spidike")),
        *((variant, "suit first") for variant in ("yukon", "simple-simon")),
        ("simple-simon", "no count"),
    ],
)
def test_a_move_written_by_its_cards_or_with_no_count_is_that_move(variant, spelling):
    for number in range(1, 5):
        start, rng = pauchok.Position.deal(number, variant, 4), random.Random(number)
        position, moves, lines = start.copy(), [], []
        while len(moves) < 25 and position.legal_moves():
            move = rng.choice(position.legal_moves())
            head = move.is_deal or position.face_up[move.source][-move.cards]
            lines.append("DEAL" if move.is_deal else SPELLINGS[spelling](position, move, head))
            moves.append(move)
            position.push(move)
        assert parse_moves("\n".join(lines), start).moves == moves


def test_where_several_groups_fit_the_message_lists_them():
    for number in range(1, 60):
        start = pauchok.Position.deal(number, "yukon", 4)
        fits = {}
        for move in start.legal_moves():
            fits.setdefault(move[:2], []).append(move)
        several = [each for each in fits.values() if len(each) > 1 and min(each).cards > 1]
        if several:
            break
    first, second = sorted(several[0])
    with pytest.raises(pauchok.IllegalMoveError, match=f"could be {first} or {second}"):
        parse_moves(f"{first.source + 1} to {first.target + 1}", start)


def test_our_own_notation_with_no_count_is_one_card():
    start = board(
        "KC QC JC TC 9C/8C 7C 6C/5C/4C/3C/2C/AC/-/-/-/foundations: KS KH KD", "simple-simon"
    )
    assert str(parse_moves("2 to 1", start).moves[0]) == "2>1x3"
    with pytest.raises(pauchok.IllegalMoveError, match="Did you mean 2>1x3"):
        parse_moves("2>1", start)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_the_moves_that_we_write_read_back(cli, form):
    replayed = cli("replay 1 --moves - --format json", stdin="4>5 3>5 deal").out
    written = cli(f"replay 1 --moves - --format {form}", stdin="4>5 3>5 deal").out
    assert cli("replay 1 --moves - --format json", stdin=written).out == replayed


@given(NOISE)
def test_any_text_is_a_list_of_legal_moves_or_a_clear_error(text):
    if played := valid_or_refused(lambda: parse_moves(text, pauchok.Position.deal(1))):
        position = pauchok.Position.deal(1)
        for move in played.moves:
            position.push(str(move))
        assert str(position) == str(played.end)


@given(st.sampled_from([*LISTED, SOLUTION]).flatmap(lambda t: spoilt_lines(t, removing=False)))
def test_a_spoilt_line_never_loses_a_move_without_a_word(texts):
    whole, spoilt = texts
    with words_said() as said, Source("moves", spoilt) as source:
        moves = valid_or_refused(lambda: written_moves(source))
    lines = {move.line for move in written_moves(Source("moves", whole))}
    assert moves is None or said or lines <= {move.line for move in moves}
