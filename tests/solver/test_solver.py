import collections
import itertools
import math
import random

import pandas as pd
import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.definitions import CHOICES
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.position import game_of, numbered_position, table_of
from pauchok.engine.game.variants import VARIANTS
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.running.tasks import Solve, answer_row
from pauchok.engine.solver.attempts import ExhaustiveSearch
from pauchok.engine.solver.search import new_guide
from pauchok.engine.solver.trail import Status
from pauchok.engine.solver.verdicts import Solver
from tests import naive
from tests.helpers import own_game, random_game, suit_counts, wins
from tests.solver.positions import small_position

POSITIONS = 3  # winnable, and as many not, for each combination of keys
GUIDE = new_guide({"in_suit": 100, "removed": 100})


def is_proved_lost(game, position, budget):
    """By the exhaustive search alone, without the beams that usually come first."""
    search = ExhaustiveSearch(game.rules, table_of(position), GUIDE, budget)
    return search.advance(budget) == Status.ENDED


def check_against_brute_force(keys, positions):
    """Returns how many positions of each verdict were checked."""
    rng, found = random.Random(str(keys)), collections.Counter()
    for _ in range(40 * positions):
        columns = [1] * rng.choice([2, 3, 3, 4])
        game = own_game(rng.choice(suit_counts(keys)), columns=columns, **keys)
        state = small_position(game, rng)
        truth = state and naive.can_be_won(state, game, 250)
        if truth is None or found[truth] == positions:
            continue
        position = parse_board(naive.write(state), game)
        answer = Solver(game, 100_000, new_stop_flag()).settle(table_of(position))
        assert answer.winnable == truth, naive.write(state)
        assert wins(position, answer_row(answer)["moves"]) == truth
        assert is_proved_lost(game, position, 100_000) != truth
        found[truth] += 1
        if found.total() == 2 * positions:
            break
    return found


@pytest.mark.parametrize("leave", CHOICES["leave"])
@pytest.mark.parametrize("groups", CHOICES["groups"])
@pytest.mark.parametrize("build", CHOICES["build"])
def test_verdicts_match_brute_force_on_small_positions(build, groups, leave):
    # With alternate colours, a run of one suit either cannot be built or cannot be moved.
    seldom_won = "alternate-colours" in (build, groups) and leave == "whole-runs"
    found = collections.Counter()
    for empty_column, deal_on_empty in itertools.product(CHOICES["empty_column"], (False, True)):
        keys = {"build": build, "groups": groups, "leave": leave, "empty_column": empty_column}
        found += check_against_brute_force(keys | {"deal_on_empty": deal_on_empty}, POSITIONS)
        stuck = {"deal_on_empty": deal_on_empty, "deal_when": "stuck"}
        found += check_against_brute_force(keys | stuck, POSITIONS // 2)
    assert found[False] >= POSITIONS
    assert found[True] >= POSITIONS or seldom_won


@pytest.mark.parametrize(
    "rules", ["standard", "mixed-runs", "kings-only,deal-on-empty", "no-kings-only"]
)
def test_no_pruning_cuts_off_a_position_of_a_real_win(rules):
    verdicts = pauchok.solve(
        ["spiderette", "spidike", "simple-simon"], [2, 4], rules=rules, deals=8, budget=20_000
    )
    assert (verdicts["verdict"] == "winnable").sum() > 10
    for row in verdicts.itertuples():
        position = pauchok.Position.deal(row.deal, row.variant, row.suits, rules)
        for move in row.moves:
            assert not is_proved_lost(game_of(position), position, 30)
            position.push(move)


@pytest.mark.parametrize("variant", ["easthaven", "yukon", "scorpion", "wasp", "freds-spider"])
def test_nor_under_other_rules_of_building_and_moving(variant):
    verdicts = pauchok.solve(variant, deals=12, budget=20_000)
    assert (verdicts["verdict"] == "winnable").any()
    for row in verdicts.itertuples():
        position = pauchok.Position.deal(row.deal, variant, 4)
        for move in row.moves:
            assert not is_proved_lost(game_of(position), position, 30)
            position.push(move)


@pytest.mark.parametrize("variant", VARIANTS)
def test_solutions_replay_and_no_deal_that_a_player_won_is_unwinnable(variant):
    one_deck, suits = VARIANTS[variant].decks == 1, suit_counts(VARIANTS[variant].keys)
    deals, has_waste = 12 if one_deck else 2, VARIANTS[variant].has_waste
    verdicts = pauchok.solve(variant, suits, deals=deals, budget=60_000)
    won = pauchok.run(variant, suits, "planner:budget=200", deals=deals)["won"]
    assert not (won & (verdicts["verdict"] == "unwinnable")).any()
    solved = verdicts[verdicts["verdict"] == "winnable"]
    assert len(solved) >= deals // (3 if has_waste else 1)
    assert all(
        wins(pauchok.Position.deal(r.deal, variant, r.suits), r.moves) for r in solved.itertuples()
    )
    assert not one_deck or solved["moves"].map(len).median() <= (260 if has_waste else 150)


def test_solutions_replay_in_games_of_any_shape():
    rng, won = random.Random(0), 0
    for deal in range(1, 41):
        game = random_game(rng)
        position, solver = numbered_position(game, deal), Solver(game, 8_000, new_stop_flag())
        answer = solver.settle(table_of(position))
        if answer.winnable:
            shortened = solver.shorter(table_of(position), answer.moves, 8_000, math.inf)
            for moves in (answer.moves, shortened.moves):
                assert wins(position, map(decode_move, moves))
            won += 1
    assert won >= 5


def test_a_search_cut_short_is_unknown_and_widens_the_interval():
    verdicts = pauchok.solve("spidike", deals=5, budget=3)
    assert verdicts[["verdict", "nodes"]].to_numpy().tolist() == [["unknown", 3]] * 5
    assert pauchok.summary(verdicts)[["share", "ci_low", "ci_high"]].to_numpy().tolist() == [
        [0, 0, 1]
    ]


def test_a_larger_budget_works_only_on_the_unknown_deals(tmp_path, monkeypatch):
    first = pauchok.solve("spiderette", 4, deals=20, budget=5000, out=tmp_path)
    unknown = first["deal"][first["verdict"] == "unknown"].tolist()
    assert 0 < len(unknown) < 20
    fresh, worked, work = pauchok.solve("spiderette", 4, deals=20, budget=50_000), [], Solve.work
    monkeypatch.setattr(
        Solve,
        "work",
        lambda task, deals, stop: worked.extend(deals.numbers) or work(task, deals, stop),
    )
    for _ in range(2):
        pd.testing.assert_frame_equal(
            pauchok.solve("spiderette", 4, deals=20, budget=50_000, out=tmp_path), fresh
        )
    assert sorted(worked) == unknown
    pd.testing.assert_frame_equal(pauchok.load(tmp_path), fresh)


def test_one_deal_or_board_is_solved_and_replay_accepts_the_output(cli, tmp_path):
    number = 10**20 - 1
    (tmp_path / "board.txt").write_text(cli(f"deal {number} --suits 1").out)
    for where in (f"{number}", "--board board.txt"):
        solved = cli(f"solve {where} --suits 1 --format json")
        assert list(solved.json[0]) == [
            "variant",
            "suits",
            "rules",
            "deal",
            "label",
            "verdict",
            "nodes",
            "moves",
        ]
        assert solved.json[0]["deal"] == (number if where.isdigit() else None)
        assert cli(f"replay {where} --suits 1 --moves - --format json", stdin=solved.out).json[
            "won"
        ]


def test_a_house_rule_reaches_the_solver(cli):
    text = "KC QC JC TC 9C 8C 7C 6C 5C 4C\n-\n-\n-\n-\n-\n-\nstock: 3C 2C AC\nfoundations: KC KC KC"
    verdicts = [
        cli(f"solve --board - --suits 1 --rule {rules} --format json", stdin=text).json[0][
            "verdict"
        ]
        for rules in ("standard", "kings-only", "kings-only,deal-on-empty")
    ]
    assert verdicts == ["winnable", "unwinnable", "winnable"]
