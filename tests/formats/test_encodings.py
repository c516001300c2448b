import pytest

import pauchok
from pauchok.cli.main import pauchok as commands
from pauchok.engine.formats.boards import read_board
from pauchok.engine.formats.deals.reading import read_decks
from pauchok.engine.formats.logs import read_log
from pauchok.engine.game.decks import dealing_order_text, deck_texts
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.textfiles import read_text, read_toml
from tests.formats.fuzzing import words_said
from tests.formats.test_boards import CLEAN, GAME, respelt

RUSSIAN_RANKS = [*"Т23456789", "10", *"ВДК"]
RUSSIAN = [
    respelt(CLEAN, suits="ТПЧБ"),
    respelt(CLEAN, suits="тпчб"),
    respelt(CLEAN, RUSSIAN_RANKS),
    respelt(CLEAN, RUSSIAN_RANKS, "тпчб").replace("stock", "колода"),
    f"id,cards\nИван,{CLEAN}",
    "номер;итог\n1;да\n",
    'name = "Мой"\n',
]
WESTERN = [f"id,cards\n{name},{CLEAN}" for name in ("café", "Müller", "Núñez", "Größe – 2")]
WESTERN += ["player,deal,won\nNúñez,5,1\n", 'name = "Núñez"\n']
UNICODE_FORMS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        *((form, [CLEAN, "7\n", respelt(CLEAN, suits="♣♠♥♦"), *WESTERN]) for form in UNICODE_FORMS),
        ("utf-8", RUSSIAN),
        ("utf-16", RUSSIAN),
        ("utf-8", ["1\n" * 200_000 + "Иван"]),
        ("utf-16-le", [CLEAN]),
        ("cp1251", RUSSIAN),
        ("cp1252", WESTERN),
    ],
)
def test_the_usual_encodings_need_no_flag(tmp_path, encoding, texts):
    for text in texts:
        (tmp_path / "file").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "file", limit=10**6) == text


@pytest.mark.parametrize("games", [1, 12, 500])
@pytest.mark.parametrize(("name", "encoding"), [("Núñez", "cp1252"), ("Дмитрий", "cp1251")])
def test_a_log_s_only_name_keeps_its_letters(tmp_path, name, encoding, games):
    rows = "".join(f"{name},{deal},1\n" for deal in range(1, games + 1))
    (tmp_path / "log").write_bytes(f"player,deal,won\n{rows}".encode(encoding))
    assert set(read_log([tmp_path / "log"], GameChoice())["player"]) == {name}


@pytest.mark.parametrize("suits", ["ТПЧБ", "тпчб"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_decks_with_russian_suits_read_in_their_code_page(tmp_path, suits, count):
    decks = [dealing_order_text(pauchok.Position.deal(n + 1, suits=4)) for n in range(count)]
    rows = "".join(f"{place},{deck}\n" for place, deck in enumerate(decks))
    text = "id,cards\n" + rows.translate(str.maketrans("CSHD", suits))
    (tmp_path / "decks").write_bytes(text.encode("cp1251"))
    assert deck_texts(read_decks(tmp_path / "decks", GameChoice()).cards) == decks


def test_a_python_caller_is_told_which_code_page_was_chosen(tmp_path):
    (tmp_path / "file").write_bytes("player,deal\nNúñez,5".encode("cp1252"))
    with words_said() as said:
        read_text(tmp_path / "file")
        read_text(tmp_path / "file", encoding="cp1252")
    assert len(said) == 1
    assert "cp1252" in said[0]


@pytest.mark.parametrize("suits", ["ТПЧБ", "тпчб"])
def test_any_board_with_russian_suits_reads_in_their_code_page(tmp_path, suits):
    for number in range(1, 30):
        position = pauchok.Position.deal(number, suits=4)
        (tmp_path / "board").write_bytes(respelt(str(position), suits=suits).encode("cp1251"))
        assert read_board(tmp_path / "board", GAME) == position


def test_any_other_encoding_can_be_named(tmp_path):
    (tmp_path / "file").write_bytes(RUSSIAN[3].encode("cp866"))
    assert read_text(tmp_path / "file", encoding="cp866") == RUSSIAN[3]
    for name, message in [("utf-8", "--encoding"), ("cp9999", "unknown"), ("hex", "unknown")]:
        with pytest.raises(pauchok.InputError, match=message):
            read_text(tmp_path / "file", encoding=name)


def test_the_flag_and_the_argument_reach_every_reader(cli, tmp_path):
    (tmp_path / "board").write_bytes(RUSSIAN[3].encode("cp866"))
    (tmp_path / "moves").write_bytes("раздача".encode("cp866"))
    (tmp_path / "deals").write_bytes("номер;ходы\n7;54".encode("cp866"))
    assert cli("replay --board board --suits 4 --moves moves --encoding cp866 --format json").json
    assert cli("deal 7 --deals-from deals --encoding cp866").out == cli("deal 7").out
    games = pauchok.run("spidike", players="random", deals_from="deals", encoding="cp866")
    assert games["label"].tolist() == ["7"]
    for command in commands.commands.values():
        names = {parameter.name for parameter in command.params}
        assert "encoding" in names or names.isdisjoint({"board", "deals_from", "moves"})


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000, f"[{'9' * 200}]"])
def test_a_huge_number_in_toml_is_a_clear_error(tmp_path, number):
    (tmp_path / "file.toml").write_text(f"deals = {number}")
    with pytest.raises(pauchok.InputError, match="digits"):
        read_toml(tmp_path / "file.toml")
