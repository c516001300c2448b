import json
import random
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pauchok
from pauchok.engine.formats.deals.reading import deals_in, read_deals
from pauchok.engine.formats.sources import Source
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game, GameChoice
from tests.formats.fuzzing import NOISE, spoilt_lines, valid_or_refused, words_said

PLAY = "--variant spiderette --suits 4 --player random --deals-from deals.txt"
OUTCOME = ["won", "ending", "move_count", "turned_up", "removed"]


@pytest.fixture
def decks(cli):
    lines = cli("deal --deals 3 --suits 4 --format csv").out.splitlines()[1:]
    return [line.split(",")[1] for line in lines]


def sheet(decks, between=",", within=" ", heading="id,cards\n"):
    rows = (f"{n}{between}{deck.replace(' ', within)}\n" for n, deck in enumerate(decks, 1))
    return heading + "".join(rows)


FORMS = {
    "numbers": lambda decks, lines: b"1\n2\n3\n",
    "numbers as typed": lambda decks, lines: b"\xef\xbb\xbfMy deals\r\n#1, #2 # hard\r\n\r\n3",
    "a column of numbers": lambda decks, lines: b"level;deal\neasy;1\n;\nhard;2.0\nhard;3",
    "pasted": lambda decks, lines: f"```csv\n{sheet(decks)}```\n".encode(),
    "numbered columns": lambda decks, lines: "\n".join(
        [",".join([*(f"card{n}" for n in range(52, 0, -1)), "id", "note"])]
        + [",".join([*deck.split()[::-1], str(n), "fine"]) for n, deck in enumerate(decks, 1)]
    ).encode(),
    "json lines": lambda decks, lines: lines.encode(),
    "json list": lambda decks, lines: json.dumps(
        list(map(json.loads, lines.splitlines())), indent=1
    ).encode("utf-16"),
    "csv": lambda decks, lines: sheet(decks).encode(),
    "no ids": lambda decks, lines: "\n".join(decks).encode(),
    "no ids, a cell each": lambda decks, lines: "\n".join(decks).replace(" ", ";").encode(),
    "only cards": lambda decks, lines: "\n".join(["cards", *decks]).encode(),
    "spaces": lambda decks, lines: sheet(decks, " ", heading="id cards\n").encode(),
    "other columns": lambda decks, lines: sheet(
        [f"won,{deck},54" for deck in decks], heading="Exported 2026-03-04\nnr,result,karten,n\n"
    ).encode(),
    "decks in json": lambda decks, lines: json.dumps([deck.split() for deck in decks]).encode(),
    "numbers in json": lambda decks, lines: b"[1, 2,\n 3]",
    "no heading": lambda decks, lines: sheet(decks, heading="").lower().encode(),
    "a cell each": lambda decks, lines: (
        sheet(decks, ";", ";", "Our deals;;\n\nID;1;2\n").replace("T", "10").encode()
    ),
    "tabs": lambda decks, lines: (
        (sheet(decks, "\t", ", ", "Id\tCards\n") + "\t\n").replace("\n", "\r\n").encode("utf-16")
    ),
    "quoted": lambda decks, lines: sheet([f'"{d}"' for d in decks], within=",").encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_plays_like_the_same_numbered_deals(cli, tmp_path, decks, form):
    (tmp_path / "deals.txt").write_bytes(
        FORMS[form](decks, cli("deal --deals 3 --suits 4 --format json").out)
    )
    own = pauchok.run("spiderette", 4, "random", deals_from="deals.txt")
    assert own["label"].tolist() == ["1", "2", "3"]
    assert own["deal"].isna().all()
    pd.testing.assert_frame_equal(
        own[OUTCOME], pauchok.run("spiderette", 4, "random", deals=3)[OUTCOME]
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("\n3,", "\n1,"), "line 4: the id '1' is also on line 2"),
        (lambda text: text[:-4] + "\n", "line 4, deal '3'"),
        (lambda text: text.replace("AS", "AH", 1), "AS is missing"),
        (lambda text: text.replace("AS", "ZZ", 1), "line 2: 'ZZ' is not a card"),
        (lambda text: text.replace("\n1,", "\nfirst,lost\n1,"), "line 2"),
        (lambda text: "deal\nNaN\n5", "line 2"),
        (lambda text: "5\n#N/A", "line 2"),
        (lambda text: "5\n0\n", "line 2"),
        (lambda text: "5\n1.2E+19\n", "line 2"),
        (lambda text: "12,345", "one deal or several"),
        (lambda text: '{"deal": 1}', "line 1"),
        (lambda text: "", "no deals"),
        (lambda text: text.replace("\n1,", '\n"1,'), "line 2: this row cannot be read"),
        (lambda text: text.split("\n", 1)[1].replace("1,", "1,,x", 1), "line 1"),
    ],
)
def test_a_bad_row_is_named_before_any_game_is_played(cli, tmp_path, decks, spoil, message):
    (tmp_path / "deals.txt").write_text(spoil(sheet(decks)))
    assert message in cli.error("run", PLAY, "--out results")
    assert not (tmp_path / "results").exists()


def test_ids_stay_text_and_an_edited_deal_is_never_mixed_in(cli, tmp_path, decks):
    path = tmp_path / "deals.txt"
    path.write_text(f"007,{decks[0]}\n=Ёж,{decks[1]}\n")
    cli("run", PLAY, "--out results --no-plot")
    path.write_text(f"=Ёж,{decks[1]}\nNA,{decks[2]}\n007,{decks[0]}\n")
    assert "2 of 3 are stored" in cli("run", PLAY, "--out results --no-plot").err
    assert sorted(pauchok.load("results")["label"]) == ["007", "=Ёж", "NA"]
    assert (
        cli("play 007 --from results --format json").out
        == cli("play 007", PLAY, "--format json").out
    )
    path.write_text(f"007,{decks[2]}\n")
    assert "'007' has other cards" in cli.error(
        "solve --suits 4 --deals-from deals.txt --out results --quiet"
    )


def test_twenty_digit_numbers_work_in_a_list(cli, tmp_path):
    (tmp_path / "deals.txt").write_text(f"{10**20 - 1}\n7")
    for command in ("solve --budget 500", "grade --budget 500"):
        rows = cli(
            command, "--variant spiderette --suits 1 --deals-from deals.txt --format json"
        ).json
        assert [(row["deal"], row["label"]) for row in rows] == [
            (None, str(10**20 - 1)),
            (None, "7"),
        ]


def test_a_file_chooses_its_own_game_when_none_is_named(cli, tmp_path):
    for form in ("json", "csv"):
        (tmp_path / "deals.txt").write_text(cli(f"deal --deals 2 --format {form}").out)
        (row,) = cli("run --player greedy --deals-from deals.txt --format json").json
        assert (row["variant"], row["suits"], row["games"]) == ("spiderette", 2, 2)
        assert "--suits" in cli.error("run --suits 4 --deals-from deals.txt")


def labels(text, *choice):
    (deals,) = deals_in(Source("deals", text), GameChoice(*choice), narrow=True).values()
    return list(deals.labels)


LOG = """Full log for Ann                                      2026-03-04  10:00
-----------------------------------------------------------------------

Game                      Game number                  Started at  Status

Spiderette                51250033918264500012  2026-03-01  09:15  Won
Klondike                  77                    2026-03-02  09:15  Lost
Spiderette                ms617                 2026-03-03  09:15  Not won
Spiderette                617                   2026-03-03  09:45  Won
"""
LISTS = {
    "Game 11982\nDeal #617\nseed: 5\nSpiderette deal 8\nРасклад № 9": [11982, 617, 5, 8, 9],
    "617  hard\n5 - easy\n6 (won)\n7,lost\n8 won in 54 moves": [617, 5, 6, 7, 8],
    "617 hard, 1941 easy": [617, 1941],
    "1. 617\n2) 1941\n- 5": [617, 1941, 5],
    "1 2 3\n4 5 6": [1, 2, 3, 4, 5, 6],
    "617, 1941\n11982, 25": [617, 1941, 11982, 25],
    "Played on 2026-03-04\n617 1941 11982\n100 200": [617, 1941, 11982, 100, 200],
    "Deal numbers\n617 1941": [617, 1941],
    "deal\n12 345\n31,999\n1.000.000": [12345, 31999, 1_000_000],
    '12\u00a0345\n1_000\n31-999\nms617\n\'123\n="124"': [12345, 1000, 31999, 617, 123, 124],
    "12345-67890-12345-67890": [12345678901234567890],
    "'12345678901234500000\n100000000000000000000": [12345678901234500000, 10**20],
    "seed,moves\n1001,54\n7,112": [1001, 7],
    "id,Game Number,moves\n1,1001,54\n2,7,112": [1001, 7],
    "#;номер;итог\n1;12 345;да\n2;7;нет": [12345, 7],
    "# seed,moves\n1001,54": [1001],
    "seed moves\n1001 54": [1001],
    "who      game number\nAnn Lee  1001\nBo       7": [1001, 7],
    "| seed | won |\n|---|---|\n| 31 | yes |\n| 32 | no |": [31, 32],
    'note,deal\n"a\nb",5\nc,"=""6"""': [5, 6],
    "Top 10 deals\nseed,moves\n1001,54": [1001],
    "won,seed\nyes,3.1E+01\nno,7.0\nTotal,38": [31, 7],
    "10 hard deals of March 2026\nDeals: 617, 1941": [617, 1941],
    LOG: [51250033918264500012, 617],
}


@pytest.mark.parametrize("text", LISTS)
def test_a_list_or_table_gives_just_its_deal_numbers(text):
    assert labels(text) == list(map(str, LISTS[text]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1OO5\n7", "line 1: a deal is a whole number"),
        ("l005\n7", "line 1"),
        ("Game 1OO5\n7", "line 1"),
        ("Try 11982 first\n7", "line 1"),
        ("7\nthe end", "line 2"),
        ("7\n2.5", "line 2"),
        ("7\n-5", "line 2"),
        ("1-100", "range"),
        ("2026-03-04\n7", "date"),
        ("12 345\n31 999", "line 1: '12 345' could be one deal or several"),
        ("1001,54\n2002,61", "line 1: these lines could be a list of deals, or a table"),
        ("nr,züge\n1001,54", "line 2: these lines could be"),
        ("seed,won\n12,345,yes", "line 2: this row is wider"),
        ("seed,won\n1,yes\n,no", "line 3"),
        ('seed,note\n1,"a\n2,b\n3,c', "line 2: this row cannot be read"),
        ("seed,seed\n1,2", "two columns"),
        ("1.23457E+19", "rounded by a spreadsheet"),
        ("deal;won\n1,23457E+19;yes", "rounded by a spreadsheet"),
        ("12345678901234500000", "rounded by a spreadsheet"),
        ("ms32000", "below 32,000"),
        ("[1, 2,", "never ends"),
        pytest.param(f'{{"deal": {"9" * 5000}}}', "thousands of digits", id="huge"),
        ('<?xml version="1.0"?>\n<game deal="5"/>', "line 1: .* PySolFC's log"),
    ],
)
def test_a_near_miss_or_a_file_that_could_be_two_things_is_refused(text, message):
    with pytest.raises(pauchok.InputError, match=message):
        labels(text)


def test_one_note_says_what_was_read_and_a_skipped_line_is_named(cli):
    said = cli("deal --deals-from -", stdin="My deals\nseed,won\n31,1\n32,0\n33,1").err
    assert "skipped line 1, 'My deals'" in said
    assert "Read 3 deals from the column `seed`." in said
    assert "line 7" in cli("deal --deals-from -", stdin=LOG).err
    assert "line 5" in cli("deal --deals-from -", stdin=sheet(DECKS) + "# 4,lost").err


def test_a_dot_in_a_count_is_refused(cli):
    assert "1.000" in cli.error("deal --deals 1.000")


def test_a_workbook_reads_like_a_csv(cli, tmp_path, decks):
    def saved(*rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.create_sheet("notes").append(["later"])
        book.save(tmp_path / "deals.xlsx")
        return "deal --deals-from deals.xlsx --format csv"

    numbers = cli(saved(["Our deals"], [], ["won", "Seed"], [True, 1.0], [False, '="2"'], [1, "3"]))
    assert "'notes'" in numbers.err
    assert numbers.out == cli("deal --deals 3 --format csv").out
    cards = saved(*([n, *deck.split()] for n, deck in enumerate(decks, 1)))
    assert cli(cards).out == sheet(decks)
    assert "line 3: '1.2345" in cli.error(saved(["deal"], [5], [12345678901234567890]))
    (tmp_path / "deals.xlsx").write_bytes(b"PK\x03\x04 cut short")
    assert "workbook" in cli.error("deal --deals-from deals.xlsx")


IDS = ["-5", "=1+1", "'=1", "# 1", "//4", "a,b", 'say "hi"', "a;=b", "@x", "007", "id", "AS", "'7"]
IDS += ["None", "NA", "null", "nan", "{3F2504E0-4F89-11D3-9A0C-0305E82C3301}"]


@pytest.mark.parametrize("form", ["csv", "json", "table"])
def test_the_deals_that_we_write_read_back_with_their_ids(cli, form):
    lines = cli(f"deal --deals {len(IDS)} --suits 4 --format json").out.splitlines()
    rows = [json.loads(line) | {"label": id_} for line, id_ in zip(lines, IDS, strict=True)]
    written = cli(f"deal --deals-from - --format {form}", stdin=json.dumps(rows)).out
    read = cli("deal --deals-from - --format json", stdin=written).out.splitlines()
    assert list(map(json.loads, read)) == [row | {"deal": None} for row in rows]


def test_solvitaire_s_deals_read_back(cli):
    three = "deal --deals 3 --variant spidike"
    written = cli(three, "--format solvitaire").out
    assert cli("deal --deals-from -", stdin=written).out == cli(three).out


def test_a_deal_laid_out_otherwise_needs_its_own_game_file(cli, tmp_path):
    (tmp_path / "open.toml").write_text('base = "spiderette"\nface_down = "none"')
    (tmp_path / "steep.toml").write_text('base = "spiderette"\ncolumns = [7, 6, 5, 4, 3, 2, 1]')
    for name in ("open", "steep"):
        own = cli(f"deal --deals 2 --variant {name}.toml --format json").out
        for text in (own, own.replace(f'"{name}"', '"spiderette"')):
            assert "line 1" in cli.error("deal --deals-from -", stdin=text)
            assert "game file" in cli.error("deal --deals-from - --variant spiderette", stdin=text)
            read = cli(f"deal --deals-from - --variant {name}.toml", stdin=text).out
            assert read == cli(f"deal --deals 2 --variant {name}.toml").out
    usual = cli("deal --deals 3 --format json").out
    assert "line 4" in cli.error("deal --deals-from -", stdin=usual + text)
    assert "line 1" in cli.error("deal --deals-from -", stdin=usual[1:])
    assert "Spidike" in cli("deal --deals-from - --variant spidike", stdin=usual).out


DECKS = deck_texts(shuffled_decks(Game.of("spiderette", 4), [1, 2, 3]))
VALID = [
    "617\n1941\n11982",
    "Game 617\n1941 hard\n11982",
    "seed,moves\n1001,54\n2002,61",
    LOG,
    sheet(DECKS),
    sheet(DECKS, heading=""),
    "\n".join(DECKS),
    "\n".join(json.dumps({"id": n, "cards": deck}) for n, deck in enumerate(DECKS)),
]


def games_in(text, *flags):
    found = deals_in(Source("deals", text), GameChoice(*flags), narrow=True)
    return {game.title: list(deals.labels) for game, deals in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "variant,suits,deal\nspidike,1,5",
        "Game;Suit count;Seed\nSpidike;1.0;5",
        "Расклад\tИгра\tМасти\n5\tПауклонд\tодна",
        "game,id\nSpidike (1 suit),5",
        "deal,game type,difficulty\n5,spidike,One Suit",
        f"game,suits,id,cards\nspidike,1,5,{DECKS[0]}",
        json.dumps({"id": 5, "Game": "Spidike", "suit_count": 1, "cards": DECKS[0]}),
        "Spidike (1 suit)   5   2026-03-02  09:15  Lost",
    ],
)
def test_a_column_that_names_the_game_is_used(text):
    assert games_in(text) == {"Spidike, 1 suit": ["5"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,deal\nFreeCell,5", "line 2: no built-in game is called 'FreeCell'"),
        ("deal,suits\n5,3", "line 2: a game has 1, 2 or 4 suits"),
        ("deal,variant\n5,yukon\n6,", "line 3: other deals name their variant"),
        ("deal,variant,game\n5,yukon,spider", "line 2: this row gives its variant as"),
        ("deal,rules\n5,vegas", "line 2: unknown rule"),
    ],
)
def test_a_game_that_cannot_be_used_is_refused(text, message):
    with pytest.raises(pauchok.InputError, match=message):
        games_in(text)


def test_a_flag_picks_among_a_file_s_games_or_replaces_its_only_one():
    mixed = "variant,suits,deal\nspiderette,2,5\nspidike,4,5\nspidike,4,6"
    assert games_in(mixed) == {"Spiderette, 2 suits": ["5"], "Spidike, 4 suits": ["5", "6"]}
    assert games_in(mixed, "spidike") == {"Spidike, 4 suits": ["5", "6"]}
    with words_said() as said:
        assert games_in("variant,deal\nspidike,5", "yukon") == {"Yukon, 4 suits": ["5"]}
    assert "its deals are for Spidike" in said[0]


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("picking", ["--pack 1 --levels easy", "--calendar 2027-01-04 --days 1"])
def test_our_packs_and_calendars_read_back_as_their_own_game(cli, picking, form):
    game = "--variant spidike --suits 1 --rule no-kings-only"
    written = cli("grade", game, picking, f"--deals 4 --format {form}").out
    assert list(games_in(written)) == ["Spidike, 1 suit (no-kings-only)"]


@pytest.mark.parametrize("form", ["table", "json"])
def test_printed_deals_read_back_as_their_own_game(cli, form):
    written = cli(f"deal --deals 2 --variant baby-spiderette --rule kings-only --format {form}").out
    assert games_in(written) == {"Baby Spiderette, 4 suits (kings-only)": ["1", "2"]}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("deal,score,variant,who\n5,7,yukon,Ann", "did not use the columns 'score', 'who'."),
        (f"id,cards,score\n5,{DECKS[0]},7", "did not use the column 'score'."),
        (json.dumps({"id": 5, "cards": DECKS[0], "score": 7}), "did not use the column 'score'."),
        ("id\n501", "`id` is taken for deal numbers"),
        ("ID,suits\n501,2", "`ID` is taken for deal numbers"),
    ],
)
def test_unused_columns_and_ids_taken_for_deal_numbers_are_named(text, note):
    with words_said() as said:
        games_in(text)
    assert len(said) == 1
    assert note in said[0]


def test_only_a_last_row_is_one_of_totals():
    assert labels("player,deal\nMean,5\nAnn,6\nTotal,11") == ["5", "6"]


def test_a_row_that_starts_with_a_brace_is_not_json():
    assert labels("guid,deal\n{3F2504E0-4F89},5") == ["5"]
    assert labels(f"{{3F2504E0-4F89}},{DECKS[0]}") == ["{3F2504E0-4F89}"]


def test_several_files_are_all_read_and_ids_that_clash_take_the_file_s_name(cli, tmp_path):
    texts = {"a": "\n".join(DECKS[:2]), "b": DECKS[2], "c": "7\n8", "d": "8\n9"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (deals,) = read_deals([tmp_path / name for name in texts], GameChoice("spidike", 4)).values()
    assert deals.labels == ["1", "2", "b:1", "7", "8", "9"]
    assert deck_texts(deals.cards[:3]) == DECKS
    assert DECKS[2] in cli("deal b:1 --deals-from a --deals-from b --format csv").out


@pytest.mark.parametrize("variant", ["spiderette", "yukon", "spider"])
def test_a_deck_may_have_a_card_a_line(variant):
    game = Game.of(variant, 4)
    decks = deck_texts(shuffled_decks(game, [7, 8]))
    for text, count in [(decks[0], 1), (f"card {decks[0]}  {decks[1]}", 2)]:
        with words_said() as said:
            found = deals_in(Source("deck", text.replace(" ", "\n")), GameChoice(variant, 4))
        assert deck_texts(found[game].cards) == decks[:count]
        assert f"{game.variant.title}'s dealing order" in said[-1]


@pytest.mark.parametrize("lowest", [0, 1])
@pytest.mark.parametrize("form", ["{}", "id,cards\n7,{}", '{{"cards": [{}]}}'])
def test_cards_written_as_numbers_are_called_ambiguous(lowest, form):
    cards = random.Random(1).sample(range(lowest, lowest + 52), 52)
    with pytest.raises(pauchok.InputError, match="ambiguous"):
        labels(form.format(", ".join(map(str, cards))))
    assert len(labels(" ".join(map(str, range(1, 53))))) == 52


def workbook_labels(path):
    (deals,) = read_deals(path, GameChoice(), narrow=True).values()
    return deals.labels


def test_a_visible_sheet_is_read_before_a_longer_hidden_one(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([5])
    hidden = book.create_sheet("lookup")
    hidden.sheet_state = "hidden"
    for number in (1, 2, 3):
        hidden.append([number])
    book.save(tmp_path / "deals.xlsx")
    assert workbook_labels(tmp_path / "deals.xlsx") == ["5"]


def test_a_formula_whose_value_is_empty_is_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for cell in ("deal", 5, '=IF(B3="","",B3)', 6):
        book.active.append([cell])
    book.save(tmp_path / "typed.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "typed.xlsx") as typed,
        zipfile.ZipFile(tmp_path / "computed.xlsx", "w") as computed,
    ):
        for name in typed.namelist():  # as a spreadsheet saves it
            computed.writestr(name, typed.read(name).replace(b'r="A3"', b'r="A3" t="str"'))
    assert workbook_labels(tmp_path / "computed.xlsx") == ["5", "6"]
    with pytest.raises(pauchok.InputError, match="line 3"):
        workbook_labels(tmp_path / "typed.xlsx")


@given(NOISE)
def test_any_text_is_a_file_of_deals_or_a_clear_error(text):
    assert valid_or_refused(lambda: labels(text)) != []


@given(st.sampled_from(VALID).flatmap(lambda text: spoilt_lines(text, removing=False)))
def test_a_spoilt_line_never_loses_a_deal_without_a_word(texts):
    whole, spoilt = texts
    with words_said() as said:
        read = valid_or_refused(lambda: labels(spoilt))
    assert read is None or said or len(read) >= len(labels(whole))
