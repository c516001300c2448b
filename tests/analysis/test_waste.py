"""The judge in games with a waste, where a deal may show nothing new and may be taken back."""

import itertools
import random

import numpy as np
import pytest

from pauchok.engine.analysis.chances import QUICK, Judge
from pauchok.engine.analysis.losses import _by_the_way_back, losses_in
from pauchok.engine.analysis.luck import luck_in
from pauchok.engine.analysis.seen import watch
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.formats.moves import parse_moves
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.notation import decode_move, encode_move
from pauchok.engine.game.position import Position, game_of, table_of, unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.studies.review.measures import Habit, habit_counts
from tests.formats.test_waste import wander

ENDING = """
<{}> QD
KS
-
-
-
-
-
stock: {} {} {}
waste: KD JH
foundations: QC JS TH JD
"""
UNSEEN = ("KH", "KC", "QH", "QS")


class ArbitraryJudge(Judge):
    """Luck must average zero whatever the judge thinks, and this one's errors never cancel."""

    def _chances(self, views):
        boards = (str(Position(self.game, unpacked(view))) for view in views)
        return np.array([random.Random(board).random() for board in boards])


def seen_in(start, moves):
    return watch(game_of(start), table_of(start), list(map(encode_move, moves)))


def honest_moves(start, count):
    """Drawn at random from what the player sees."""
    position, moves = start.copy(), []
    while len(moves) < count and (legal := position.legal_moves()):
        rng = random.Random(f"{position.view()} {len(moves)}")
        moves.append(legal[-1] if rng.random() < 0.6 else rng.choice(legal))
        position.push(moves[-1])
    return moves


@pytest.mark.parametrize("rules", ["standard", "draw=2", "draw=3,passes=2", "passes=1"])
def test_luck_averages_exactly_zero_over_every_order_of_the_unseen_cards(rules):
    game, lucks = Game.of("klondike", 4, rules), []
    judge = ArbitraryJudge(game, QUICK._replace(samples=24), new_stop_flag())
    for order in itertools.permutations(UNSEEN):
        start = parse_board(ENDING.format(*order), game)
        lucks.append(luck_in(judge, seen_in(start, honest_moves(start, 16))).moves.sum())
    assert np.mean(lucks) == pytest.approx(0, abs=1e-9)
    assert np.std(lucks) > 0.1


def test_only_the_first_pass_shows_cards():
    start = Position.deal(1, "klondike-by-threes", 4)
    facts = seen_in(start, parse_moves("deal x20", start).moves).facts
    assert facts["shows"].tolist() == [True] * 8 + [False] * 12
    assert facts["reversible"].tolist() == [False] * 9 + [True] * 11


@pytest.mark.parametrize("variant", ["klondike", "klondike-by-threes", "casino-klondike"])
def test_the_way_back_from_a_reversible_move_restores_the_position(variant):
    start, end = Position.deal(2, variant, 4), list(wander(variant, 2, 200))[-1]
    moves = [end.pop() for _ in iter(lambda: end == start, True)][::-1]
    position, kinds = start.copy(), set()
    for move, facts in zip(moves, seen_in(start, moves).facts, strict=True):
        before = position.copy()
        position.push(move)
        if facts["reversible"]:
            back = position.copy()
            for _ in range(facts["times_back"]):
                back.push(decode_move(int(facts["way_back"])))
            assert back == before
            kinds.add("deal" if move.is_deal else "card")
    assert ("deal" in kinds) == (variant != "casino-klondike")


def test_a_card_that_may_come_back_goes_up_reversibly():
    for rules, reversible in (("standard", True), ("cards_return=false", False)):
        start = parse_board(ENDING.format(*UNSEEN), Game.of("klondike", 4, rules))
        facts = seen_in(start, parse_moves("1>2 2>f w>f", start).moves).facts
        assert facts["reversible"].tolist() == [False, reversible, False]


def test_a_line_from_before_a_deal_never_goes_right_round_the_stock():
    start = parse_board(ENDING.format(*UNSEEN) + "pass: 2", Game.of("klondike", 4))
    seen, play = seen_in(start, parse_moves("deal", start).moves), 999
    assert _by_the_way_back(seen, 0, [play]) == [DEAL] * 5 + [play]
    assert _by_the_way_back(seen, 0, [DEAL] * 3 + [play]) == [DEAL] * 2 + [play]


def test_passing_over_a_card_costs_the_game_only_in_the_last_pass():
    board = "-\n" * 7 + "stock: JH QH KH\nfoundations: KC KS TH KD\npass: 2"
    for passes, lost in (("2", 1), ("unlimited", 0)):
        game = Game.of("klondike", 4, f"passes={passes},cards_return=false")
        start = parse_board(board, game)
        seen = seen_in(start, parse_moves("deal x3", start).moves)
        judge = Judge(game, QUICK, new_stop_flag())
        assert sum(losses_in(judge, seen).losses) == lost
        assert not luck_in(judge, seen).moves.any()


@pytest.mark.parametrize(("variant", "hasty"), [("klondike", 0), ("casino-klondike", 30)])
def test_dealing_past_a_move_is_a_habit_only_where_it_gives_something_up(variant, hasty):
    start = Position.deal(1, variant, 4)
    counts = habit_counts(seen_in(start, parse_moves("deal x30", start).moves))
    assert counts[Habit.EARLY_DEAL] == hasty


def test_the_order_of_the_stock_changes_no_figure_until_it_is_turned():
    start = Position.deal(4, "vegas-klondike", 4)
    *columns, stock = str(start).split("\n")
    cards = stock.split()[1:]
    other = "\n".join([*columns, "stock: " + " ".join(cards[:5] + cards[:4:-1])])
    found = []
    for position in (start, parse_board(other, game_of(start))):
        seen = seen_in(position, parse_moves("deal x5", position).moves)
        judge = Judge(game_of(start), QUICK, new_stop_flag())
        found.append((luck_in(judge, seen).moves.tolist(), losses_in(judge, seen)))
    assert found[0] == found[1]
    assert any(found[0][0])
