"""Stock moves, their keys and their gains, against dealing card by card."""

import random

import pytest

from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.cards import CARD_CODES, MATCHES
from pauchok.engine.game.moves import DEAL, FOUNDATION, new_moves, source_of, target_of
from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.rules import apply_move, builds_on, can_deal
from pauchok.engine.game.table import WASTE, empty_count, height, removed_count, waste_size
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hidden
from pauchok.engine.kernels.jit import entry
from pauchok.engine.search.card_sets import children_of, set_of
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.keys import key_after, new_keys, position_key
from pauchok.engine.search.pruning import first_empty, is_idle_return
from pauchok.engine.search.scores import build_scores, move_gain, score_table
from pauchok.engine.search.stock_moves import apply_step, deals_in, list_steps, place_after
from tests.helpers import random_game

_RNG = random.Random(0)
SCORES = build_scores({name: _RNG.randint(-1024, 1024) for name in FEATURES})
KLONDIKE, BY_THREES = Game.of("klondike", 4), Game.of("klondike-by-threes", 4)
GAMES = [KLONDIKE, BY_THREES, *(random_game(_RNG, waste=True, returns=True) for _ in range(60))]


@entry
def _list_steps(rules, table, moves):
    return list_steps(rules, table, moves)


@entry
def _is_updated_rightly(scores, keys, rules, table, move):
    """Makes the move. Neither update foresees a whole run leaving."""
    removed = removed_count(table)
    score = score_table(scores, rules, table)
    score += move_gain(scores, rules, table, empty_count(table, rules.columns), move)
    key = key_after(keys, table, position_key(keys, rules, table, False), move)
    apply_step(rules, table, move)
    if not rules.one_by_one and removed_count(table) != removed:
        return True
    same_key = key == position_key(keys, rules, table, False)
    return same_key and score == score_table(scores, rules, table)


def steps_of(rules, table):
    moves = new_moves()
    return moves[: _list_steps(rules, table, moves)].tolist()


@pytest.fixture(scope="module")
def positions():
    """Along random games that deal often."""
    rng, found = random.Random(1), []
    for game in GAMES:
        position = numbered_position(game, rng.randrange(1, 10**6))
        for step in range(120):
            if not (moves := position.legal_moves()):
                break
            if step % 12 == 0:
                found.append((game, table_of(position).copy()))
            deals = [move for move in moves if move.is_deal and rng.random() < 0.7]
            position.push(rng.choice(deals or moves))
    return found


def plays_by_dealing(rules, table):
    """The fewest deals after which each place's card can go to each target."""
    table, plays, turned_over = table.copy(), {}, 0
    for deals in range(400):
        for move in steps_of(rules, table):
            target = target_of(move)
            spare = target not in (FOUNDATION, first_empty(rules, table)) and not height(
                table, target
            )
            if source_of(move) == WASTE and not deals_in(move) and not spare:
                plays.setdefault((waste_size(table), target), deals)
        if turned_over == 3 or not can_deal(rules, table):
            break
        apply_move(rules, table, DEAL)
        turned_over += waste_size(table) == 0
    return plays


def test_stock_moves_are_the_plays_that_dealing_allows_each_at_its_first_chance(positions):
    compared = 0
    for game, table in positions:
        rules = game.rules
        listed = [
            ((place_after(rules.draw, table, deals_in(move)), target_of(move)), deals_in(move))
            for move in steps_of(rules, table)
            if deals_in(move)
        ]
        wanted = [play for play in plays_by_dealing(rules, table).items() if play[1]]
        assert sorted(listed) == sorted(wanted)
        compared += len(listed)
    assert compared > 500


def test_a_view_offers_no_card_of_a_stock_that_is_not_yet_seen():
    table = table_of(numbered_position(KLONDIKE, 1))
    assert any(map(deals_in, steps_of(KLONDIKE.rules, table)))
    assert not any(map(deals_in, steps_of(KLONDIKE.rules, hidden(KLONDIKE.rules, table))))


def test_the_gain_and_the_key_of_a_step_are_those_of_the_table_it_leads_to(positions):
    sources = set()
    for game, true_table in positions:
        rules = game.rules
        for table in (true_table, hidden(rules, true_table)):
            for move in steps_of(rules, table):
                for keys in [new_keys(1, rules)] + [new_keys(1)] * (not deals_in(move)):
                    assert _is_updated_rightly(SCORES, keys, rules, table.copy(), move)
                sources.add(source_of(move))
    assert {WASTE, FOUNDATION} < sources


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_plain_key_tells_apart_every_table_of_a_limited_number_of_passes():
    game, keys, seen = Game.of("casino-klondike", 4), new_keys(1), []
    table = table_of(numbered_position(game, 1)).copy()
    while can_deal(game.rules, table):
        apply_move(game.rules, table, DEAL)
        seen.append(position_key(keys, game.rules, table, True))
    assert len(set(seen)) == len(seen) == 3 * 24 + 2


@pytest.mark.parametrize("build", MATCHES)
def test_a_cards_children_are_those_that_build_on_it(build):
    rules, cards = KLONDIKE.with_keys({"build": build}).rules, CARD_CODES.values()
    for card in cards:
        children = sum(set_of(each) for each in cards if builds_on(rules, card, each))
        assert children_of(rules, set_of(card)) == children


@pytest.mark.parametrize(("waiting", "is_idle"), [("6H", False), ("5S", False), ("5H", True)])
def test_a_card_comes_back_only_for_one_that_could_then_follow(waiting, is_idle):
    """The 7♣ would take the 6♥ at once, and the 5♠ once the 6♦ has come back too."""
    columns = ["8H", f"<??> {waiting}", "-", "-", "-", "<??> " * 5 + "QS", "<??> " * 5 + "KS"]
    position = parse_board(
        "\n".join([*columns, "foundations: 7C 6D", "stock: 24"]), KLONDIKE, unseen=True
    )
    (move,) = [each for each in position.legal_moves() if each.from_foundation]
    assert is_idle_return(KLONDIKE.rules, table_of(position), encode_move(move)) == is_idle
