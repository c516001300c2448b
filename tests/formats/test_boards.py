import functools
import itertools
import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.formats.layouts import solvitaire_record
from pauchok.engine.game.variants import Game
from tests import naive
from tests.formats.fuzzing import NOISE, spoilt_lines, valid_or_refused, words_said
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
    "no-break spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "numbered": "\n".join(
        line if ":" in line else f"{n}: {line}" for n, line in enumerate(CLEAN.split("\n"), 1)
    ).encode(),
    "a title with a number": f"Spiderette, deal 1, as I saw it\n\n{CLEAN}\n\n".encode(),
    "a heading from a page": f"## Tuesday\n{CLEAN}\n##".encode(),
    "a spreadsheet's columns": "\n".join(
        ";".join([*line.split(), *[""] * 25][:25]) for line in CLEAN.split("\n")
    ).encode(),
    "hyphens": CLEAN.replace("> ", ">-").encode(),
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
        ("AS\n", "Stuck after 9H\nAS\n", "line 1: 'Stuck' is not a card"),
        ("AS\n", "Freecells: 9H\nAS\n", "line 1: none of our games has free cells"),
    ],
)
def test_a_wrong_board_is_refused_with_its_cause(cli, old, new, message):
    assert message in cli.error("solve --board - --suits 4", stdin=CLEAN.replace(old, new))


def test_a_huge_board_file_is_refused(cli):
    assert "limit" in cli.error("deal --board -", stdin="#" * 300_000)


@pytest.mark.parametrize(
    "variant", ["spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider"]
)
def test_a_game_in_progress_reads_back(variant):
    position = pauchok.Position.deal(5, variant, 1)
    for _ in range(12):
        position.push(position.legal_moves()[-1])
        assert str(parse_board(str(position), Game.of(variant, 1))) == str(position)
        if not position.legal_moves():
            break


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), NOISE, st.sampled_from([1, 2, 4]))
def test_any_text_is_a_valid_board_or_a_clear_error(start, length, noise, suits):
    game = Game.of("spiderette", suits)
    for text in (noise, CLEAN[:start] + noise + CLEAN[start + length :]):
        if position := valid_or_refused(lambda text=text: parse_board(text, game)):
            state = naive.read(str(position))
            assert sum(map(len, state.columns)) + len(state.stock) + position.removed == 52
            assert legal(position) == naive.legal_moves(state, game)


DRAWN = {
    "tabs": lambda row: "\t".join(row).rstrip(),
    "right-aligned": lambda row: " ".join(f"{cell:>5}" for cell in row).rstrip(),
    "left-aligned": lambda row: " ".join(f"{cell:<6}" for cell in row).rstrip(),
    "bars": lambda row: " | ".join(f"{cell:<3}" for cell in row),
    "a box": lambda row: "|" + "|".join(f"{cell:^5}" for cell in row) + "|",
    "commas": lambda row: ",".join(row),
    "a spreadsheet": lambda row: ";".join([*row, "", "", ""]),
    "dashes": lambda row: " ".join(cell or "--" for cell in row),
}


def drawn(position, style, marked=False, headed=False):
    """The table in rows, as on screen."""
    text = str(position) if marked else re.sub("[<>]", "", str(position))
    lines = text.replace("T", "10").split("\n")
    columns = [line.strip("-").split() for line in lines if ":" not in line]
    heading = [[str(n) for n in range(1, len(columns) + 1)]] * headed
    rows = [*heading, *itertools.zip_longest(*columns, fillvalue="")]
    return "\n".join([*map(DRAWN[style], rows), *(line for line in lines if ":" in line)])


@pytest.mark.parametrize("style", DRAWN)
def test_an_opening_drawn_in_rows_is_that_opening(style):
    for variant in ("spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider", "yukon"):
        position = pauchok.Position.deal(77, variant, 4)
        for headed in (False, True):
            text = drawn(position, style, headed=headed) + "\n\n\n"
            assert str(parse_board(text, Game.of(variant, 4))) == str(position)


@pytest.mark.parametrize("style", DRAWN)
@pytest.mark.parametrize("variant", ["spiderette", "simple-simon", "spider", "wasp"])
def test_a_game_in_rows_is_read_rightly_or_refused_and_rightly_under_a_header(style, variant):
    game, rng = Game.of(variant, 2), random.Random(style)
    position = pauchok.Position.deal(3, variant, 2)
    for _ in range(20):
        plain, headed = (drawn(position, style, True, headed) for headed in (False, True))
        assert str(parse_board(headed, game)) == str(position)
        if read := valid_or_refused(functools.partial(parse_board, plain, game)):
            assert str(read) == str(position), plain
        if position.legal_moves():
            position.push(rng.choice(position.legal_moves()))


@pytest.mark.parametrize("between", ["  ", "    ", "\t", ",", " | "])
def test_columns_that_get_shorter_are_not_taken_for_rows(between):
    for number in range(1, 20):
        text = str(pauchok.Position.deal(number, "simple-simon", 4))
        spaced = text.replace("T", "10").replace(" ", between)
        assert str(parse_board(spaced, Game.of("simple-simon", 4))) == text


def test_rows_with_an_empty_column_are_read_only_if_its_place_shows():
    game = Game.of("spiderette", 1)
    for empty in range(7):
        columns = ["KC QC", "JC TC 9C", "8C", "7C 6C 5C 4C", "3C", "2C AC"]
        columns.insert(empty, "-")
        text = "\n".join([*columns, "foundations: KC KC KC"])
        for style in DRAWN:
            read = valid_or_refused(functools.partial(parse_board, drawn(text, style), game))
            assert str(read) == text or (read is None and empty in (0, 6))


def test_rows_say_which_cards_they_took_to_be_face_down(cli):
    text = drawn(CLEAN, "tabs")
    assert "those of Spiderette's opening" in cli("deal --board - --suits 4", stdin=text).err
    packed = re.sub(r"(?m)^\t+", "", text).replace("\t", " ")
    assert "rows or columns" in cli.error("deal --board - --suits 4", stdin=packed)
    shifted = text.replace("\n\t\t\t\t\t\t", "\n\t\t")
    assert "line 7" in cli.error("deal --board - --suits 4", stdin=shifted)


def test_rows_that_hide_which_cards_are_face_down_are_refused(cli):
    position = pauchok.Position.deal(1)
    position.push("4>5")
    assert "face down" in cli.error("deal --board -", stdin=drawn(position, "tabs"))


UNSEEN = re.sub("<..>", "??", CLEAN.partition("stock")[0]) + "stock: 24"
COUNT_WORDS = ["(none)", "(one)", "(two)", "(three)", "(four)", "(five)", "(six)"]


def counted_unseen(count):
    columns = [line.split() for line in UNSEEN.split("\n")[:-1]]
    return "\n\n".join(f"{count(len(cards) - 1)} {cards[-1].capitalize()}" for cards in columns)


@pytest.mark.parametrize(
    "text",
    [
        *(UNSEEN.replace("??", mark) for mark in ("XX", "xx", "##", "[]", "[ ]", "?")),
        counted_unseen("[{}]".format) + "\n24 cards in stock",
        counted_unseen(COUNT_WORDS.__getitem__) + "\n\nCards in stock = 24",
        *(drawn(UNSEEN, style).replace("??", "##") for style in DRAWN),
    ],
    ids=itertools.count(),
)
def test_unseen_cards_are_read_however_they_are_marked(text):
    board = parse_board(text, GAME, unseen=True)
    assert str(board) == str(parse_board(UNSEEN, GAME, unseen=True))


def seen(position):
    return re.sub(r"<\?\?>", "??", str(position.view()))


@pytest.mark.parametrize("style", DRAWN)
@pytest.mark.parametrize("variant", ["spiderette", "spider", "yukon"])
def test_dashes_above_a_card_are_face_down_cards(style, variant):
    position = pauchok.Position.deal(8, variant, 4)
    text = drawn(seen(position), style)
    board = parse_board(text.replace("??", "--"), Game.of(variant, 4), unseen=True)
    assert str(board) == str(position.view())


def test_dashes_before_a_column_s_cards_are_face_down_cards():
    board = parse_board(UNSEEN.replace("??", "--"), GAME, unseen=True)
    assert board == parse_board(UNSEEN, GAME, unseen=True)


@pytest.mark.parametrize("style", [style for style in DRAWN if style != "dashes"])
@pytest.mark.parametrize("corner", ["", "row"])
def test_numbered_rows_under_numbered_columns_are_read(style, corner):
    position = pauchok.Position.deal(8, "yukon", 4)
    columns = [line.replace("T", "10").split() for line in seen(position).split("\n")]
    rows = itertools.zip_longest(*columns, fillvalue="")
    cells = [[corner, *"1234567"], *([str(n), *row] for n, row in enumerate(rows, 1))]
    board = parse_board("\n".join(map(DRAWN[style], cells)), Game.of("yukon", 4), unseen=True)
    assert str(board) == str(position.view())


@pytest.mark.parametrize("style", ["tabs", "left-aligned", "commas"])
@pytest.mark.parametrize("pile", ["{top} F{n}", "F{n}: {top}"])
def test_foundations_at_the_right_of_the_rows_are_read(style, pile):
    position = pauchok.Position.deal(1, "spidike", 4)
    for move in ("1>f", "2>f", "deal"):
        position.push(move)
    *rows, stock, _ = drawn(position, style, headed=True).split("\n")
    gap = {"tabs": "\t\t", "left-aligned": "    ", "commas": ",,"}[style]
    for n, top in enumerate(["AS", "[]", "AH", "[]"], 1):
        rows[n] += gap + pile.format(top=top, n=n)
    assert parse_board("\n".join([*rows, stock]), Game.of("spidike", 4)) == position


ENDGAME = "-\nKC QC JC TC 9C\n-\n8C 7C 6C 5C 4C 3C 2C AC\n" + "-\n" * 6 + "foundations: KS KH KD"


def test_freecell_solver_s_position_is_a_board():
    columns = [f": {line.strip('-')}" for line in ENDGAME.split("\n")[:-1]]
    text = "\n".join(["Foundations: H-K C-0 D-K S-K", "Freecells:", *columns])
    assert str(parse_board(text, Game.of("simple-simon", 4))) == ENDGAME


@pytest.mark.parametrize("form", ["table", "json", "solvitaire", "pysol"])
@pytest.mark.parametrize("variant", ["spiderette", "spidike", "simple-simon", "spider", "wasp"])
def test_every_board_that_we_write_reads_back(cli, form, variant):
    position, rng = pauchok.Position.deal(9, variant, 2), random.Random(9)
    boards = [str(position), *[ENDGAME] * (variant == "simple-simon")]
    for step in range(1, 61):
        if moves := position.legal_moves():
            position.push(rng.choice(moves))
        if step % 15 == 0:
            boards.append(str(position))
    for board in boards:
        show = f"deal --board - --variant {variant} --suits {4 if board == ENDGAME else 2}"
        written = cli(show, f"--format {form}", stdin=board).out
        assert cli(show, stdin=written).out.split("\n", 1)[1] == board + "\n"


def test_other_programs_forms_are_written_as_they_read_them(cli):
    record = cli("deal 1 --suits 4 --format solvitaire").json
    assert record["tableau piles"][5] == ["5d", "Kc", "Qc", "2s", "9d", "10S"]
    assert record["stock"][-2:] == ["AC", "4H"]
    text = cli("deal --board - --variant simple-simon --format pysol", stdin=ENDGAME).out
    assert text.split("\n")[:4] == ["Founds: S-K H-K D-K", "", "KC QC JC TC 9C", ""]
    assert "one board" in cli.error("deal --deals 2 --format pysol")


@pytest.mark.parametrize("form", ["json", "table"])
def test_a_board_that_we_wrote_names_its_own_game(cli, form):
    written = cli(f"deal 4 --variant spidike --rule mixed-runs --format {form}").out
    assert cli("deal --board -", stdin=written).out.startswith("# Spidike, 4 suits (mixed-runs)\n")


def test_a_board_with_four_suits_keeps_them_unless_a_flag_merges_them(cli):
    assert cli("deal --board -", stdin=CLEAN).out == f"# Spiderette, 4 suits\n{CLEAN}\n"
    assert str(pauchok.Position.deal(1)) in cli("deal --board - --suits 2", stdin=CLEAN).out


@pytest.mark.parametrize(
    "text",
    [
        '<?xml version="1.0"?>\n<kpat-game game-type="spider">\n</kpat-game>',
        "eJzT0yMAAGTvBe8=",
        "Spider|4|0a1b2c3d4e5f|x9x9x9x9",
        "Play0: |KH |8C 7D\nPlay1: |2H 3D",
        "Some words\nand some more",
    ],
)
def test_a_form_that_we_do_not_read_is_refused_at_its_first_line(cli, text):
    message = cli.error("deal --board -", stdin=text)
    assert "line 1" in message
    assert "Solvitaire" in message


FORMS = [
    CLEAN,
    drawn(CLEAN, "tabs"),
    drawn(CLEAN, "right-aligned", headed=True),
    UNSEEN.replace("??", "XX"),
    json.dumps(solvitaire_record(pauchok.Position.deal(1, suits=4)), indent=0),
]


@given(st.sampled_from(FORMS).flatmap(spoilt_lines))
def test_a_spoilt_or_lost_line_never_changes_a_board_without_a_word(texts):
    whole, spoilt = texts
    with words_said() as said:
        board = valid_or_refused(lambda: parse_board(spoilt, GAME, unseen=True))
    assert not board or said or str(board) == str(parse_board(whole, GAME, unseen=True))
