"""The solver in games with a waste, or with cards that return."""

import collections
import math
import random

import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.definitions import CHOICES
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.solver import attempts
from pauchok.engine.solver.attempts import ExhaustiveSearch, KlondikeSearch
from pauchok.engine.solver.search import new_guide
from pauchok.engine.solver.trail import Status
from pauchok.engine.solver.verdicts import Solver
from tests import naive
from tests.helpers import own_game, random_game, random_waste_keys, suit_counts, wins
from tests.solver.brute_force import can_be_won
from tests.solver.positions import klondike_ending, position_with_waste

BUDGET = 100_000
GUIDE = new_guide({"in_suit": 100, "removed": 100})
POSITIONS_A_GAME = 8


def any_small_game(rng, waste):
    keys = {key: rng.choice(values) for key, values in CHOICES.items() if key != "stock"}
    keys |= random_waste_keys(rng) if waste else {"leave": "one-by-one"}
    if keys["leave"] == "one-by-one":
        keys["cards_return"] = not waste or rng.random() < 0.5
    columns, decks = [1] * rng.choice([2, 3, 3, 4]), rng.choice([1, 1, 1, 2])
    return own_game(rng.choice(suit_counts(keys)), columns=columns, decks=decks, **keys)


def small_klondike(rng):
    keys = {"build": "alternate-colours", "groups": "alternate-colours", "empty_column": "kings"}
    keys |= {"leave": "one-by-one", "cards_return": rng.random() < 0.7} | random_waste_keys(rng)
    return own_game(4, columns=[1] * rng.choice([2, 3, 3, 4, 5]), **keys)


def exhaustive(rules, table):
    return ExhaustiveSearch(rules, table, GUIDE, BUDGET)


FAMILIES = {
    "waste": (lambda rng: any_small_game(rng, True), position_with_waste, exhaustive),
    "returns": (lambda rng: any_small_game(rng, False), position_with_waste, exhaustive),
    "klondike": (small_klondike, klondike_ending, KlondikeSearch),
}


def check_against_brute_force(family, games, seed=0):
    """Both the solver and its one proving search. Returns how many of each verdict were checked."""
    new_game, new_position, new_search = FAMILIES[family]
    rng, checked = random.Random(seed), collections.Counter()
    for _ in range(games):
        game = new_game(rng)
        solver = Solver(game, BUDGET, new_stop_flag())
        for state in filter(None, (new_position(game, rng) for _ in range(POSITIONS_A_GAME))):
            position = parse_board(naive.write(state), game)
            table = table_of(position)
            if naive.is_won(state) or (truth := can_be_won(game.rules, table)) is None:
                continue
            answer, case = solver.settle(table), (game.variant.keys, naive.write(state))
            if answer.winnable is None:
                checked[None] += 1
                continue
            assert answer.winnable == truth, case
            assert wins(position, map(decode_move, answer.moves)) == truth, case
            allowance = attempts.Allowance(BUDGET, math.inf, new_stop_flag())
            status = allowance.pursue(new_search(game.rules, table))
            assert status == (Status.WON if truth else Status.ENDED), case
            checked[truth] += 1
    return checked


@pytest.mark.parametrize(("family", "games"), [("waste", 60), ("returns", 25), ("klondike", 80)])
def test_verdicts_match_a_search_with_no_pruning(family, games):
    checked = check_against_brute_force(family, games)
    assert min(checked[True], checked[False]) >= games // 2
    assert not checked[None]


@pytest.mark.parametrize("variant", ["klondike", "klondike-by-threes", "casino-klondike"])
def test_no_pruning_cuts_off_a_position_of_a_real_win(variant):
    game = Game.of(variant, 4)
    for row in pauchok.solve(variant, deals=4, budget=BUDGET, jobs=1).itertuples():
        position = pauchok.Position.deal(row.deal, variant, 4)
        for move in row.moves:
            assert KlondikeSearch(game.rules, table_of(position)).advance(200) != Status.ENDED
            assert exhaustive(game.rules, table_of(position)).advance(20) != Status.ENDED
            position.push(move)


def test_solutions_replay_in_games_of_any_shape():
    rng, won = random.Random(1), 0
    for deal in range(1, 31):
        game = random_game(rng, waste=deal % 3 > 0, returns=True)
        position, solver = numbered_position(game, deal), Solver(game, 5_000, new_stop_flag())
        answer = solver.settle(table_of(position))
        if answer.winnable:
            shortened = solver.shorter(table_of(position), answer.moves, 5_000, math.inf)
            for moves in (answer.moves, shortened.moves):
                assert wins(position, map(decode_move, moves))
            won += 1
    assert won >= 3


def test_where_a_klondike_search_pauses_does_not_change_its_answer(monkeypatch):
    asked = {"variants": "klondike-by-threes", "deals": 12, "budget": 20_000, "jobs": 1}
    usual = pauchok.solve(**asked)
    monkeypatch.setattr(attempts, "_SLICE", 137)
    assert usual["nodes"].max() > 2_000
    assert pauchok.solve(**asked).equals(usual)
