"""Games as files."""

import json
import pickle
import random

import pytest

import pauchok
from pauchok.engine.game.variants import VARIANTS, Game
from tests.helpers import random_game

EIGHT = 'title = "Eight"\nbase = "spiderette"\ncolumns = [1, 2, 3, 4, 5, 6, 7, 8]\nsuits = [1]\n'
CHANGES = [
    {"decks": 2},
    {"columns": [2, 2, 3, 4, 5, 6, 7]},
    {"face_down": "none"},
    {"rounds": [[column] * column for column in range(1, 8)]},
    {"build": "same-suit"},
    {"groups": "any-cards"},
    {"empty_column": "kings"},
    {"leave": "one-by-one"},
    {"deal_on_empty": True},
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["columns is missing"]),
        ("columns = [30, 30]", ["columns holds 60", "decks = 2"]),
        ("columns = [3]", ["columns", "2 to 14"]),
        (f"columns = {[1] * 15}", ["columns", "not 15"]),
        ("columns = [3, 0]", ["columns", "from 1"]),
        ("columns = [3, true]", ["columns", "whole number"]),
        ("columns = 7", ["columns must be a list"]),
        ("colums = [3, 3]", ["'colums'", "Did you mean columns?"]),
        ("base = 'spidr'", ["base", "Did you mean spider?"]),
        ("base = 'spider'\ndecks = 3", ["decks", "1 to 2"]),
        ("base = 'spider'\ndecks = 1", ["columns holds 54"]),
        ("base = 'spider'\nbuild = 'same-rank'", ["build", "same-colour"]),
        ("base = 'spider'\nempty_column = 'king'", ["empty_column", "Did you mean kings?"]),
        ("base = 'spider'\ndeal_on_empty = 'perhaps'", ["deal_on_empty", "true or false"]),
        ("base = 'easthaven'\nsuits = [1, 2]", ["build", "one suit"]),
        ("base = 'spider'\nsuits = [3]", ["1, 2 or 4 suits"]),
        ("columns = [2, 2]\nface_down = [1]", ["face_down", "1 counts for 2"]),
        ("columns = [2, 2]\nface_down = [1, 2]", ["face_down", "column 2", "face up"]),
        ("columns = [2, 2]\nrounds = [[1, 2], [1]]", ["rounds", "column 2"]),
        ("columns = [1, 1]\nrounds = [[1, 2, 3]]", ["rounds", "column 3"]),
        ("base = 'wasp'\ncolumns = [6, 6, 6, 6, 6, 6, 6]", ["Give face_down again"]),
        ("base = 'yukon'\ncolumns = [6, 6]\nface_down = 'none'", ["Give rounds again"]),
        ("base = 'wasp'\nname = 'Spider'", ["built-in game with other rules"]),
        ("base = 'wasp'\nname = 'a/b'", ["name", "slash"]),
        ("base = 'wasp'\nformat_version = 2", ["Upgrade"]),
    ],
)
def test_a_file_that_makes_no_sense_is_refused_with_the_key_and_the_cause(
    cli, tmp_path, text, words
):
    (tmp_path / "my.toml").write_text(text)
    error = cli.error("deal 1 --variant my.toml")
    assert all(word in error for word in ["my.toml", *words]), error


def test_alternate_colours_are_refused_in_one_suit(cli):
    assert "one suit" in cli.error("deal 1 --variant easthaven --suits 1")


def test_a_file_reads_the_same_as_people_save_it(tmp_path):
    text = "Columns = [3,3,3,3,3,3,3,]\r\nBuild = 'Alternate Colors'\r\ngroups='alternate_colours'"
    text += "\r\n\r\nleave = 'One-By-One' # up\r\ndeal-on-empty = true\r\nsuits = 4"
    (tmp_path / "easthaven.TOML").write_text(text, "utf-8-sig", newline="")
    assert Game.of(tmp_path / "easthaven.TOML", 4) == Game.of("easthaven", 4)


@pytest.mark.parametrize("name", VARIANTS)
def test_what_variants_prints_is_a_file_that_defines_the_same_game(cli, tmp_path, name):
    (tmp_path / "my.toml").write_text(cli(f"variants {name}").out, "utf-8")
    ours, theirs = Game.of("my.toml", 4), Game.of(name, 4)
    assert (ours.id.variant, ours.rules) == ("my", theirs.rules)
    assert (
        cli("deal 7 --variant my.toml --suits 4").out
        == cli(f"deal 7 --variant {name} --suits 4").out
    )


def test_each_key_changes_the_sentences(cli, tmp_path):
    texts = set()
    for change in [{}, *(change for change in CHANGES if "rounds" not in change)]:
        lines = [f"{key} = {json.dumps(value)}" for key, value in change.items()]
        (tmp_path / "my.toml").write_text("\n".join(["base = 'spiderette'", *lines]))
        texts.add(cli("variants my.toml --format json").json[0]["rules"])
    assert len(texts) == len(CHANGES)


def test_a_game_survives_its_record_its_label_and_pickling():
    rng = random.Random(0)
    for _ in range(40):
        game, other = random_game(rng), random_game(rng)
        rounds = [[column + 1 for column in other.variant.dealing_order]]
        game = game.with_suits(4).with_keys({"rounds": rounds, **other.variant.keys})
        assert Game.from_record(json.loads(json.dumps(game.to_record()))) == game
        assert Game.of(game.unchanged, game.suits, game.rules_label) == game
        assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize("record", [None, {}, {"variant": {"name": "x"}, "changes": {}}])
def test_a_damaged_record_is_refused(record):
    with pytest.raises(pauchok.InputError):
        Game.from_record(record)


def test_a_house_rule_and_its_key_are_one_game_with_one_label():
    game = Game.of("spidike", 4)
    both = game.with_keys({"groups": "any-suit", "empty_column": "any", "build": "any-suit"})
    assert both == Game.of("spidike", 4, "mixed-runs,no-kings-only")
    assert both.rules_label == "no-kings-only,mixed-runs"
    assert both.with_keys({"groups": "same-suit", "empty_column": "kings"}) == game
    assert Game.of("tarantula", 4, "no-mixed-runs").rules_label == "standard"
    assert Game.of("black-widow", 4, "no-mixed-runs").rules == Game.of("spider", 4).rules


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: next(iter(change)))
def test_each_key_changes_what_is_played_and_solved(change):
    label = Game.of("spiderette", 2).with_keys(change).rules_label
    asked = [
        {"variants": "spiderette", "suits": 2, "rules": rules} for rules in ("standard", label)
    ]
    played = [pauchok.run(**each, players="random", deals=30)["move_count"] for each in asked]
    solved = [pauchok.solve(**each, deals=3, budget=30_000) for each in asked]
    assert played[0].tolist() != played[1].tolist()
    assert not solved[0][["nodes", "moves"]].equals(solved[1][["nodes", "moves"]])


def test_a_stored_run_opens_without_the_file_and_an_edited_game_is_not_mixed_in(cli, tmp_path):
    file, run = tmp_path / "my.toml", "run --variant my.toml --player greedy --no-plot --out kept"
    file.write_text(EIGHT)
    cli(run, "--deals 20")
    played = cli("play 3 --variant my.toml --player greedy").out
    file.write_text(EIGHT.replace("Eight", "Renamed") + "# a comment\n")
    cli(run, "--deals 30")
    file.write_text(EIGHT + "deal_on_empty = true\n")
    assert "deal_on_empty" in cli.error(run, "--deals 40")
    file.unlink()
    assert pauchok.load("kept")["variant"].tolist() == ["my"] * 30
    assert cli("play 3 --from kept --variant my").out.split("\n")[1:] == played.split("\n")[1:]


def test_two_games_of_one_name_are_refused(cli, tmp_path):
    for file, base in (("a.toml", "wasp"), ("b.toml", "yukon")):
        (tmp_path / file).write_text(f"name = 'mine'\nbase = '{base}'")
    assert "called mine" in cli.error("run --variant a.toml,b.toml")


def test_an_experiment_sweeps_a_games_keys_and_finds_its_file_beside_it(cli, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/my.toml").write_text(EIGHT)
    (tmp_path / "lab/plan.toml").write_text(
        "variant = 'my.toml'\nplayer = 'greedy'\ndeals = 50\n[sweep]\n"
        "face-down = ['all-but-top', 'none']\ncolumns = [[1, 2, 3, 4, 5, 6, 7, 8], [3, 3, 3]]"
    )
    rows = cli("run lab/plan.toml --format json").json
    labels = ["standard", "columns=3/3/3", "face-down=none", "columns=3/3/3,face-down=none"]
    assert sorted(row["rules"] for row in rows) == sorted(labels)
    swept = next(row for row in rows if row["rules"] == "face-down=none")
    alone = cli(
        "run --variant lab/my.toml --rule face-down=none --player greedy --deals 50 --format json"
    )
    assert alone.json[0].items() <= swept.items()


def test_a_swept_empty_column_is_a_key_with_words_and_a_weight_with_numbers(cli, tmp_path):
    found = []
    for values in ("['any', 'kings']", "[0, 1.5]"):
        plan = f"variant = 'wasp'\nplayer = 'greedy'\ndeals = 2\n[sweep]\nempty_column = {values}"
        (tmp_path / "plan.toml").write_text(plan)
        found += [(row["rules"], row["player"]) for row in cli("run plan.toml --format json").json]
    assert found == [
        ("standard", "greedy"),
        ("kings-only", "greedy"),
        ("standard", "greedy:empty_column=0"),
        ("standard", "greedy:empty_column=1.5"),
    ]


def test_only_a_player_that_was_made_for_another_game_is_said_to_be_not_fitted(cli, tmp_path):
    (tmp_path / "my.toml").write_text(EIGHT)
    run = "run --deals 5 --quiet --variant"
    assert "tips was not fitted to Eight, 1 suit" in cli(run, "my.toml --player tips").err
    assert "fitted" not in cli(run, "my.toml --player random,greedy,casual").err
    cli("tune greedy --variant my.toml --generations 1 --deals 20 --test-deals 20")
    assert "fitted" not in cli(run, "my.toml --player greedy-tuned.toml").err
    assert "not fitted to Spidike" in cli(run, "spidike --player greedy-tuned.toml").err
