import itertools
import random

import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.position import table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.search.families import fingerprint
from pauchok.engine.solver.verdicts import Solver
from pauchok.reports.rules_text import rules_sentences
from tests import naive
from tests.helpers import board, legal, own_game

STUCK = "deal-when=stuck,deal-on-empty"


def clubs(columns, rules=STUCK):
    """The last suit of Spiderette. The clubs that are not in the columns are the stock."""
    stock = " ".join(rank + "C" for rank in naive.RANKS if rank + "C" not in columns)
    empty = "/-" * (6 - columns.count("/"))
    return board(f"{columns}{empty}/stock: {stock}/foundations: KS KH KD", rules=rules)


@pytest.mark.parametrize("columns", ["<2C> 9C", "9C/8C", "9C/2C 8C"])
def test_a_move_that_makes_progress_forbids_the_deal(columns):
    with pytest.raises(pauchok.IllegalMoveError, match="no deal is allowed while a move would"):
        clubs(columns).push("deal")
    assert "deal" in legal(clubs(columns, "deal-on-empty"))


@pytest.mark.parametrize("columns", ["9C 8C", "2C 9C", "9C"])
def test_a_move_to_an_empty_column_that_shows_nothing_does_not(columns):
    assert "deal" in legal(clubs(columns))


def test_a_card_that_can_go_up_forbids_the_deal():
    assert "deal" in legal(clubs("AC"))
    assert "deal" not in legal(clubs("AC", f"{STUCK},leave=one-by-one"))


def test_a_move_between_parents_forbids_the_deal_only_if_it_completes_a_run():
    hearts = "stock: KH QH JH TH 9H 8H 7H 6H 5H 4H 3H AH"
    table = f"2H AC/-/-/-/-/foundations: KS KD/{hearts}"
    lower = "JC TC 9C 8C 7C 6C 5C 4C 3C 2C"
    assert "deal" in legal(board(f"QC KC {lower}/-/{table}", rules=STUCK))
    assert "deal" not in legal(board(f"KC QC {lower}/-/{table}", rules=STUCK))


def test_the_default_changes_no_name_of_a_game():
    usual, spelt_out = Game.of("spiderette", 2), Game.of("spiderette", 2, "deal-when=any-time")
    stuck = Game.of("spiderette", 2, "deal-when=stuck")
    assert spelt_out == usual
    assert "deal_when" not in own_game(columns=[1, 2], deal_when="any-time").variant.keys
    assert fingerprint(usual) == "56a7f55fcb34" != fingerprint(stuck)
    assert Game.from_record(stuck.to_record()) == stuck
    assert stuck.rules_label == "deal-when=stuck"
    assert len(rules_sentences(stuck)) == len(rules_sentences(usual)) + 1


@pytest.mark.parametrize("player", ["greedy", "casual", "planner:budget=50", "expert:budget=50"])
def test_a_player_makes_the_moves_that_the_rule_asks_for_and_goes_on_to_win(player):
    games = pauchok.run("spiderette", 1, player, rules=STUCK, deals=30, jobs=1)
    assert games["won"].mean() > 0.3
    assert "move limit" not in set(games["ending"])


def test_the_solver_keeps_back_a_safe_card_that_would_uncover_an_unwanted_move():
    """Every table of the last six cards, on two columns, that the rule decides is checked."""
    game = own_game(1, columns=[1, 1], leave="one-by-one", deal_when="stuck", deal_on_empty=True)
    free = game.with_keys({"deal_when": "any-time"})
    solver, rng, decided = Solver(game, 10_000, new_stop_flag()), random.Random(0), 0
    cards = ["9C", "TC", "JC", "JC", "QC", "QC", "KC", "KC"]
    for first, second in itertools.islice(itertools.cycle([(2, 5), (3, 6), (1, 4)]), 900):
        order = tuple(rng.sample(cards, len(cards)))
        columns = (order[:first], order[first:second])
        state = naive.State(columns, order[second:], ("8C", "KC", "KC", "TC"))
        truth = naive.can_be_won(state, game, 5000)
        decided += truth != naive.can_be_won(state, free, 5000)
        assert solver.settle(table_of(parse_board(naive.write(state), game))).winnable == truth
    assert decided > 0
