import json

import pandas as pd
import pytest

import pauchok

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
        "solve --suits 4 --deals-from deals.txt --out results"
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
