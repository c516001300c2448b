"""Features that users write."""

import numpy as np
import pytest

import pauchok
from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.variants import Game
from pauchok.engine.players.referee import play_games
from pauchok.engine.plugins.features import definitions, snapshots
from pauchok.engine.plugins.features.snapshots import snapshot_of
from pauchok.engine.plugins.features.visible import VisibleTable, probe_of
from tests.helpers import EXAMPLES, board

SMALL = "run --variant spiderette --suits 1 --deals 4 --first-deal 7 --jobs 1 --player my.toml"
TEMPLATE = """import math, numpy, pauchok, random
SIZES, LISTED, BYTES = numpy.arange(3), [1, 2], numpy.uint8([1, 2, 200])
def broken_helper(table):
    return missing
@pauchok.feature
def idea(table):
    '''My idea.'''
    {body}
"""


@pytest.fixture(autouse=True)
def _fresh_notebook(monkeypatch):
    monkeypatch.setattr(definitions, "_defined", {})


def write_feature(folder, body, toml="[weights]\nidea = 0.5"):
    (folder / "ideas.py").write_text(TEMPLATE.format(body=body))
    head = "base = 'greedy'\ninherit = true\nfeatures = ['ideas.py']\n"
    (folder / "my.toml").write_text(head + toml)


@pytest.mark.parametrize("base", ["greedy", "planner:budget=30"])
def test_a_copy_of_a_built_in_feature_plays_the_very_same_games(base):
    @pauchok.feature
    def sent_up(table):
        return table.removed

    @pauchok.feature
    def any_empty(table):
        return min([table.height(column) for column in range(table.columns)]) == 0

    players = {
        "built in": f"{base}:removed=16:empty_column=-4",
        "own": f"{base}:removed=0:empty_column=0:sent_up=16:any_empty=-4",
        "neither": f"{base}:removed=16:empty_column=0",
    }
    games = pauchok.run("spidike", players=players, deals=60)
    built_in, own, neither = games["move_count"].to_numpy().reshape(3, -1).tolist()
    assert built_in == own != neither


def test_the_table_has_what_a_person_sees():
    @pauchok.feature
    def everything(table):
        return [
            (table.columns, table.stock_size, table.removed),
            (table.height(0), table.face_down(0), table.height(2)),
            (table.rank(0, 0), table.rank(0, 1), table.rank(0, -1), table.rank(0, -10)),
            (table.suit(0, 0), table.suit(1, -1)),
            (table.unseen(13), table.unseen(1), table.unseen(5)),
        ]

    position = board(
        "<KH> QH JH TH 9H 8H 7H 6H 5H 4H/3H/-/2H/-/-/-/stock: AH/foundations: KS KC KD"
    )
    seen = [(7, 1, 39), (10, 1, 0), (0, 12, 4, 0), (-1, 2), (1, 1, 0)]
    assert everything(position) == everything(position.view()) == seen


def test_in_a_search_hidden_cards_read_as_hidden_and_every_card_is_counted_once():
    @pauchok.feature
    def audit(table):
        counts = np.array([0] + [table.unseen(rank) for rank in range(1, 14)])
        for column in range(table.columns):
            for index in range(table.height(column)):
                rank = table.rank(column, index)
                hidden = table.suit(column, index) == -1
                if (rank == 0) != hidden or (index < table.face_down(column) and not hidden):
                    raise ValueError
                counts[rank] += 1
        if (counts[1:] != 4 - table.removed // 13).any():
            raise ValueError
        return 0

    players = ["greedy:audit=1", "planner:budget=20:audit=1:undos=1"]
    assert pauchok.run("spiderette", 1, players, deals=10)["won"].any()


def test_a_feature_needs_no_new_engine_and_a_tiny_weight_still_counts(cli, tmp_path):
    plain = pauchok.run("spiderette", 1, "greedy", deals=20)["move_count"]
    compiled = len(play_games.signatures)
    write_feature(tmp_path, "return 1e7 * table.height(0)", "[weights]\nidea = -1e-7")
    assert not pauchok.run("spiderette", 1, "my.toml", deals=20)["move_count"].equals(plain)
    assert len(play_games.signatures) == compiled


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return table.rank(0, 60)", "IndexError: 60 is out of range"),
        ("return table.height(-1)", "from 0 to 6 (ideas.py, line 8)"),
        ("return SIZES[table.columns]", "IndexError"),
        ("return 1 / table.removed", "ZeroDivisionError"),
        ("if table.removed: best = 1\n    return best", "UnboundLocalError"),
        ("return math.nan", "returned NaN"),
        ("if table.removed: return 1", "returned None"),
        ("return 1e12", "too large"),
        ("while True: pass", "(ideas.py, line 8). Is a loop endless?"),
    ],
)
def test_a_fault_in_play_names_the_feature_and_the_deal(cli, tmp_path, body, complaint):
    write_feature(tmp_path, body)
    message = cli.error(SMALL)
    assert "on deal 7 of Spiderette, 1 suit, the feature idea of player my " in message
    assert complaint in message


def test_the_deal_that_is_named_is_the_first_that_fails(cli, tmp_path):
    write_feature(tmp_path, "return 0 / (39 - table.removed)")
    games = pauchok.run("spiderette", 2, "greedy", deals=400)
    first = games["deal"][games["removed"] >= 39].iloc[0]
    assert first > 10
    assert f"on deal {first} of" in cli.error("run --variant spiderette --suits 2 --player my.toml")


@pytest.mark.parametrize(
    ("body", "line", "hint"),
    [
        ("return broken_helper(table)", 4, "missing is not defined"),
        ("return LISTED[0]", 8, "Make it a tuple"),
        ("return sum(rank for rank in range(3))", 8, "square brackets"),
        ("return table.hieght(0)", 8, "The table has no hieght"),
        ("return table.rank(0, 0.5)", 8, "whole numbers"),
        ("return 'high'", 5, "does not return a number"),
        ("return idea(table)", 5, "calls itself"),
        ("return random.random()", 8, "may not be random"),
        ("print(table.removed)", 8, "may not print"),
        ("return (", 8, "SyntaxError"),
    ],
)
def test_code_that_cannot_be_compiled_gets_its_line_and_a_hint(cli, tmp_path, body, line, hint):
    write_feature(tmp_path, body)
    message = cli.error(SMALL, "--out results")
    assert f"ideas.py, line {line}" in message
    assert hint in message
    assert not (tmp_path / "results").exists()


def of_three(table, move, depth):
    return 0


@pytest.mark.parametrize("function", [5, lambda table: 0, pauchok.summary.__call__, of_three])
def test_only_a_function_of_a_table_and_perhaps_a_move_is_a_feature(function):
    with pytest.raises(pauchok.InputError):
        pauchok.feature(function)


def test_an_edit_to_a_feature_or_its_helper_is_noticed_and_a_comment_is_not(cli, tmp_path):
    write_feature(tmp_path, "return helper.SCALE * table.height(0)")
    source, helper = tmp_path / "ideas.py", tmp_path / "helper.py"
    source.write_text("import helper\n" + source.read_text())
    helper.write_text("SCALE = 1")
    cli(SMALL, "--out results --no-plot")
    source.write_text("# a comment\n" + source.read_text())
    assert "4 of 4 are stored" in cli(SMALL, "--out results --no-plot").err
    assert "Give it to --player" in cli.error("play 7 --from results")
    again = cli("play 7 --from results --player my.toml --format json").json
    assert len(again["moves"]) == pauchok.load("results")["move_count"][0]
    helper.write_text("SCALE = 2")
    assert "the feature idea was edited" in cli.error(SMALL, "--out results")


def test_a_notebooks_feature_is_taken_as_it_is_when_a_run_starts(tmp_path):
    cell = {"pauchok": pauchok, "SIGN": 1}
    exec("@pauchok.feature\ndef tall(table): return SIGN * table.height(6)", cell)
    asked = {"variants": "spidike", "players": "greedy:tall=1", "deals": 20}
    before = pauchok.run(**asked, out=tmp_path)
    cell["SIGN"] = -1
    assert not pauchok.run(**asked).equals(before)
    with pytest.raises(pauchok.InputError, match="the feature tall was edited"):
        pauchok.run(**asked, out=tmp_path)


def test_a_files_features_are_listed_and_do_not_reach_other_players(cli, tmp_path):
    write_feature(tmp_path, "return 0", "")
    for file in ("ideas.py", "my.toml"):
        rows = cli("players --features --format json", file).json
        assert rows[-1] == {"feature": "idea", "meaning": "My idea."}
    assert "unknown option of greedy 'idea'" in cli.error("run --player my.toml,greedy:idea=1")


def test_the_example_features_count_what_they_say():
    cell = {}
    exec((EXAMPLES / "folk_advice.py").read_text(), cell)
    position = board("<KH> QH TH/JH 9H 8H/7H 6H/5H/4H 3H/-/-/stock: AH 2H/foundations: KS KC KD")
    assert (cell["untidy_columns"](position), cell["landing_places"](position)) == (2, 1)


def compiled_and_plain(function, position, move):
    """What a feature gives as a compiled player calls it, and as its author does."""
    compiled = snapshots._compiled(snapshot_of(function.__wrapped__))
    return compiled.value_at(probe_of(position, encode_move(move))), function(position, move)


def test_a_move_has_the_same_members_compiled_and_in_plain_python():
    @pauchok.feature
    def digits(table, move):
        columns = 10_000 * (move.source + 1) + 1000 * (move.target + 1)
        return columns + 100 * move.cards + 10 * move.is_deal + move.to_foundation

    position = pauchok.Position.deal(1, "spidike", 4)
    for text, value in {"3>5x2": 35_200, "1>2": 12_100, "2>f": 20_101, "deal": 10}.items():
        assert compiled_and_plain(digits, position, pauchok.Move.parse(text)) == (value, value)


@pytest.mark.parametrize("base", ["greedy", "planner:budget=30"])
def test_a_feature_of_a_move_can_stand_in_for_one_of_the_table(base):
    @pauchok.feature
    def goes_up(table, move):
        return move.to_foundation and table.rank(move.source, -1) > 0

    players = [
        f"{base}:removed={one}:goes_up={other}" for one, other in [(16, 0), (0, 16), (0, -16)]
    ]
    games = pauchok.run("spidike", players=players, deals=60, jobs=1)
    of_table, of_move, against = games["removed"].to_numpy().reshape(3, -1).mean(axis=1)
    assert abs(of_move - of_table) < 3
    assert against < of_move / 2


def test_a_second_parameter_with_a_default_is_no_move():
    @pauchok.feature
    def scaled(table, scale=2):
        return scale * table.columns

    assert not snapshot_of(scaled.__wrapped__).takes_move
    assert scaled(pauchok.Position.deal(1)) == 14


def test_a_negative_power_is_a_fraction_and_a_power_can_still_be_a_mask():
    @pauchok.feature
    def halved(table, move):
        return 2**-move.cards

    @pauchok.feature
    def masked(table, move):
        return 2**move.cards & 6

    position, move = pauchok.Position.deal(1), pauchok.Move(2, 4, 2)
    assert compiled_and_plain(halved, position, move) == (0.25, 0.25)
    assert compiled_and_plain(masked, position, move) == (4, 4)


@pytest.mark.parametrize(
    "body",
    [
        "return (int(BYTES[0]) - int(BYTES[1])) / 1e18",
        "return (BYTES[2] + BYTES[2]) * (table.removed >= 39)",
        "return (table.columns * 2**61 + 1) % 5",
        "return 5 >> 10 * table.columns",
        "return (1 << 10 * table.columns) % 5",
        "return 2 ** -table.columns + (2**table.columns & 1)",
    ],
)
def test_a_feature_that_compiles_to_other_values_is_refused(cli, tmp_path, body):
    write_feature(tmp_path, body)
    assert "in plain Python, but" in cli.error(SMALL)


def test_the_check_has_positions_from_the_first_move_to_the_last_runs():
    tables = list(map(VisibleTable, snapshots._sample_probes(Game.of("spiderette", 1), False)))
    assert {table.removed for table in tables} >= {0, 13, 26, 39}
    assert {table.stock_size for table in tables} == {24, 17, 10, 3, 0}
