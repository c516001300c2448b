"""What every player must do, and what the built-in ones promise besides."""

import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.position import numbered_position, packed, table_of, view_of
from pauchok.engine.game.table import new_table
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.kernels.jit import implements
from pauchok.engine.players.games import (
    new_stop_flag,
    numbered_openings,
    play_openings,
)
from pauchok.engine.players.referee import Ending, choose_line
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from tests.helpers import (
    EXAMPLES,
    MAIN_GAMES,
    SWITCHES,
    random_game,
    wins,
    with_budget,
    with_hidden_cards_shuffled,
)

BUILT_IN = [with_budget(kind, 500) for kind in KINDS]
USERS = [
    f"{EXAMPLES}/folk-advice.toml:budget=100:landing_places=1",
    f"{EXAMPLES}/tips.toml",
    f"{EXAMPLES}/tidy.py:Tidy",
    f"{EXAMPLES}/rollout.py:Rollout:samples=1:depth=1",
]


def looks(position):
    return position.face_up, position.face_down, position.stock_size, position.waste


def moves_until_the_tables_differ(player, first, second):
    """Asserts that both games are the same for as long as they look the same."""
    lines = [[*play_position(player, position, 3).moves, None] for position in (first, second)]
    first, second = first.copy(), second.copy()
    for step, (move, other) in enumerate(zip(*lines, strict=False)):
        assert move == other
        if move is None:
            break
        first.push(move)
        second.push(move)
        if looks(first) != looks(second):
            return step + 1
    return len(lines[0])


@pytest.mark.parametrize("spec", [*BUILT_IN, "planner:noise=0.5:budget=50", *USERS])
@pytest.mark.parametrize("game", MAIN_GAMES[1::2], ids=lambda game: game.title)
def test_shuffling_the_hidden_cards_does_not_change_a_choice(spec, game):
    player, rng = parse_player(spec), random.Random(spec)
    for deal in range(1, 4):
        position = numbered_position(game, deal)
        for move in play_position(parse_player("greedy"), position, 0).moves[: 8 * (deal - 1)]:
            position.push(move)
        assert moves_until_the_tables_differ(
            player, position, with_hidden_cards_shuffled(position, game, rng)
        )


@pytest.mark.parametrize("game", [*MAIN_GAMES, Game.of("spider", 2)], ids=lambda game: game.title)
def test_the_experts_whole_game_is_the_same_until_a_differing_card_shows(game):
    player, rng, same = parse_player("expert:budget=1000"), random.Random(1), 0
    for deal in range(1, 7):
        position = numbered_position(game, deal)
        keep = 21 if game.variant.one_by_one else 3 + deal % 3
        twin = with_hidden_cards_shuffled(
            position, game, rng, keep, stock_too=game.variant.one_by_one
        )
        same += moves_until_the_tables_differ(player, position, twin)
    assert same > 60


def test_the_honesty_check_catches_a_player_that_peeks():
    game, rng, undoer = MAIN_GAMES[1], random.Random(0), parse_player("planner:undos=3:budget=500")
    positions = [numbered_position(game, deal) for deal in range(1, 20)]
    with pytest.raises(AssertionError):
        [
            moves_until_the_tables_differ(undoer, p, with_hidden_cards_shuffled(p, game, rng))
            for p in positions
        ]


class Spy(NamedTuple):
    """A compiled player that keeps every byte of the first view it is handed."""

    seen: np.ndarray


@implements(choose_line, Spy)
def _keep_the_view(state, rules, view, stream, line):
    for cell in range(len(view)):
        state.seen[cell] = view[cell]
    return 0


def test_no_byte_of_a_compiled_players_view_depends_on_a_hidden_card():
    rng = random.Random(0)
    for game in (*MAIN_GAMES, *(random_game(rng) for _ in range(30))):
        position = numbered_position(game, 9)
        spies = Spy(new_table()), Spy(new_table())
        for spy, each in zip(
            spies, (position, with_hidden_cards_shuffled(position, game, rng)), strict=True
        ):
            play_openings(spy, game, packed(table_of(each)), np.zeros(1, np.uint64))
        assert spies[0].seen.any()
        assert (spies[0].seen == spies[1].seen).all()


def test_a_stopped_batch_holds_no_wins():
    game, stop = MAIN_GAMES[0], new_stop_flag()
    stop[0] = 1
    openings = numbered_openings(game, np.arange(1, 6))
    results = parse_player("greedy").play(game, openings, np.zeros(5, np.uint64), stop=stop)
    assert results["ending"].tolist() == [Ending.UNFINISHED] * 5


def test_every_built_in_player_finishes_games_drawn_at_random_from_the_keys():
    rng = random.Random(1)
    players = [parse_player(with_budget(kind, 20)) for kind in KINDS]
    for _ in range(40):
        position = numbered_position(random_game(rng), rng.randrange(1, 10**6))
        for player in players:
            record = play_position(player, position, 0)
            assert wins(position, record.moves) == (record.ending == "won")
            # A list may shuffle cards about for as long as each table is a new one.
            assert record.ending != "move limit" or player.kind in ("random", "tips")


def test_a_view_and_its_samples_carry_nothing_hidden():
    game = MAIN_GAMES[1]
    position = numbered_position(game, 9)
    twin = with_hidden_cards_shuffled(position, game, random.Random(0))
    views = [view_of(game, table_of(each)) for each in (position, twin)]
    assert (table_of(views[0]) == table_of(views[1])).all()
    samples = [view.sample(random.Random(5)) for view in views]
    assert str(samples[0]) == str(samples[1]) != str(position)
    assert looks(samples[0]) == looks(position)
    assert sorted(str(samples[0]).replace("<", "").replace(">", "").split()) == sorted(
        str(position).replace("<", "").replace(">", "").split()
    )
    assert len(views[0].unseen) == 45


@pytest.mark.parametrize("spec", [*BUILT_IN, "planner:undos=1:budget=100"])
def test_rows_depend_on_neither_workers_nor_the_range(spec):
    whole = pauchok.run(suits=2, players=spec, deals=30, jobs=2)
    tail = pauchok.run(suits=2, players=spec, deals=10, first_deal=21, jobs=1)
    pd.testing.assert_frame_equal(whole[whole["deal"] > 20].reset_index(drop=True), tail)


def test_the_seed_and_the_stream_change_noisy_play():
    counts = [
        pauchok.run("spidike", players=player, deals=20, seed=seed)["move_count"].tolist()
        for player, seed in (("random", 0), ("random", 1), ("random:stream=1", 0))
    ]
    assert counts[0] != counts[1] != counts[2] != counts[0]


@pytest.mark.parametrize("switches", SWITCHES, ids=",".join)
def test_every_built_in_player_finishes_every_game_by_itself(switches):
    players = [with_budget(kind, 20) for kind in KINDS]
    players += ["planner:budget=20:noise=5", "planner:budget=5:deal=last"]
    variants = ["spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider"]
    games = pauchok.run(variants, [1, 2, 4], players, rules=switches, deals=6)
    assert set(games["ending"]) == {"won", "no moves", "gave up"}
    assert (
        games["won"] == (games["removed"] == games["variant"].map(lambda v: VARIANTS[v].cards))
    ).all()


def test_the_expert_plays_on_when_its_solver_runs_out_of_budget():
    games = pauchok.run("simple-simon", 1, players=["expert:budget=100", "planner"], deals=20)
    won = games.groupby("player")["won"].sum()
    assert won["expert:budget=100"] >= won["planner"] >= 18


def test_each_step_up_the_ladder_wins_more():
    games = pauchok.run(
        "spiderette", 2, ["random", "greedy", "planner:budget=100", "expert:budget=100"], deals=1500
    )
    rates = pauchok.summary(games)["win_rate"]
    assert all(weaker < stronger for weaker, stronger in pairwise(rates))


@pytest.mark.parametrize("game", MAIN_GAMES[1::2], ids=lambda game: game.title)
def test_undo_keeps_every_win_adds_more_and_ends_in_a_legal_line(game):
    honest, undoing = (
        pauchok.run(game.variant.name, game.suits, "planner:budget=200", deals=40, undos=undos)
        for undos in (0, 2)
    )
    assert set(undoing["mode"] + " " + undoing["player"]) == {"undo planner:budget=200:undos=2"}
    assert undoing["won"][honest["won"]].all()
    gained = undoing["deal"][undoing["won"] & ~honest["won"]]
    assert len(gained) > 3
    position = numbered_position(game, int(gained.iloc[0]))
    assert wins(
        position,
        play_position(
            parse_player("planner:budget=200:undos=2"), position, 0, int(gained.iloc[0])
        ).moves,
    )


def test_undo_remembers_only_cards_that_were_seen():
    """Two cards that no try turns up can trade places without changing any try."""
    game, checked = MAIN_GAMES[2], 0
    tries = [parse_player(f"planner:budget=100:undos={undos}") for undos in (0, 1, 2)]
    for deal in range(1, 25):
        position = numbered_position(game, deal)
        lines = [play_position(player, position, 0).moves for player in tries]
        ends = [position.copy() for _ in lines]
        for end, line in zip(ends, lines, strict=True):
            list(map(end.push, line))
        if all(end.face_down[6] >= 2 for end in ends):
            columns = str(position).split("\n")
            first, second, *rest = columns[6].split()
            columns[6] = " ".join([second, first, *rest])
            twin = parse_board("\n".join(columns), game)
            assert play_position(tries[2], twin, 0).moves == lines[2]
            checked += lines[2] != lines[0]
    assert checked >= 3


def test_a_toml_player_is_its_weights(cli, tmp_path):
    (tmp_path / "same.toml").write_bytes(b"\xef\xbb\xbfBase = 'Greedy'\r\ninherit = true\r\n")
    (tmp_path / "idle.toml").write_text("base = 'greedy'\n[weights]\nin-suit = -1")
    rows = cli(
        "run --variant spiderette --suits 1 --deals 200 --player greedy,same.toml,idle.toml "
        "--format json"
    ).json
    assert rows[0]["wins"] == rows[1]["wins"] > rows[2]["wins"]


def test_hint_ranks_every_legal_move_and_ignores_named_hidden_cards(cli):
    game = MAIN_GAMES[1]
    position = numbered_position(game, 3)
    named = cli("hint --board - --samples 20 --format json", stdin=str(position))
    blind = cli(
        "hint --board - --samples 20 --format json", stdin=str(view_of(game, table_of(position)))
    )
    assert named.out == blind.out
    assert "does not use them" in named.err
    assert "does not use them" not in blind.err
    moves = named.json["moves"]
    assert sorted(row["move"] for row in moves) == sorted(map(str, position.legal_moves()))
    assert all(a["win_chance"] >= b["win_chance"] >= b["ci_low"] for a, b in pairwise(moves))
    list(map(position.push, named.json["line"]))
    assert sum(position.face_down) + position.stock_size < 45


def test_hint_sees_a_sure_win(cli):
    text = "KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C\nAC\n-\n-\n-\n-\n-\nfoundations: KC KH KH"
    advice = cli("hint --board - --samples 5 --format json", stdin=text).json
    assert (advice["moves"][0]["win_chance"], advice["line"]) == (1, ["2>1"])
