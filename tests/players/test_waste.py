"""The built-in players in games with a waste, or with cards that return."""

import random

import numpy as np
import pytest

import pauchok
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.players.fitting.fits import FitBudget, fit_weights
from pauchok.engine.players.fitting.starts import first_guess
from pauchok.engine.players.games import numbered_openings
from pauchok.engine.players.referee import Ending
from pauchok.engine.players.undo import _follow_guess
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.search.features import features_for
from tests.helpers import board, own_game, random_game, wins, with_hidden_cards_shuffled

KLONDIKE, BY_THREES, VEGAS, CASINO, WESTCLIFF = (
    Game.of(name, 4)
    for name in ("klondike", "klondike-by-threes", "vegas-klondike", "casino-klondike", "westcliff")
)
QUICK_PLANNER = "planner:budget=50"
THINKERS = ["greedy", QUICK_PLANNER]


def results(player, game, deals):
    player = parse_player(player) if isinstance(player, str) else player
    seeds = np.arange(deals, dtype=np.uint64)
    return player.play(game, numbered_openings(game, np.arange(1, deals + 1)), seeds)


def win_rate(player, game, deals):
    return np.mean(results(player, game, deals)["ending"] == Ending.WON)


def moves_of(spec, position):
    return list(map(str, play_position(parse_player(spec), position, 0).moves))


@pytest.mark.parametrize("spec", ["random", *THINKERS, "expert:budget=1000"])
def test_no_move_depends_on_a_card_that_has_not_been_seen(spec):
    rng, compared = random.Random(spec), 0
    for game in (KLONDIKE, BY_THREES, VEGAS, CASINO):
        for played in (0, 5, 12, 30, 45):
            position = numbered_position(game, played + 1)
            for move in moves_of("greedy", position)[:played]:
                position.push(move)
            twin = with_hidden_cards_shuffled(position, game, rng)
            lines = [[*moves_of(spec, each), None] for each in (position, twin)]
            for move, other in zip(*lines, strict=False):
                assert move == other
                if move is None:
                    break
                position.push(move)
                twin.push(move)
                compared += 1
                if position.view() != twin.view():
                    break
    assert compared > 20


@pytest.mark.parametrize("spec", THINKERS)
@pytest.mark.parametrize(("game", "deals"), [(KLONDIKE, 24), (BY_THREES, 8)])
def test_it_looks_through_the_stock_first_where_that_is_free(spec, game, deals):
    assert moves_of(spec, numbered_position(game, 1))[:deals] == ["deal"] * deals


ONE_SUIT_LEFT = "-/-/-/-/-/-/-/foundations: KC KS KH 7D/pass: 2/stock: "


@pytest.mark.parametrize("spec", THINKERS)
def test_it_deals_straight_to_a_card_that_it_remembers(spec):
    position = board(ONE_SUIT_LEFT + "KD QD JD TD 9D 8D", "klondike-by-threes")
    assert moves_of(spec, position) == ["deal", "deal", *["w>f"] * 6]


@pytest.mark.parametrize("spec", THINKERS)
def test_it_gives_up_at_once_when_no_card_within_reach_has_a_place(spec):
    position = board(
        ONE_SUIT_LEFT + "8D KD QD 9D TD JD", "klondike-by-threes", 4, "cards-return=false"
    )
    record = play_position(parse_player(spec), position, 0)
    assert (record.moves, record.ending) == ([], "gave up")


def test_the_planner_takes_a_card_back_to_turn_one_up():
    """Only the J♣ can take the 10♦, and no other move turns a card up."""
    columns = "KS QH/<9D> TD/KD/KH/KC/QD/<JS> <QC> <QS> JD"
    position = board(f"{columns}/foundations: JC TS JH 8D", "klondike")
    assert moves_of(QUICK_PLANNER, position)[0].startswith("fJC>")


def with_first_guess(spec, game):
    player = parse_player(spec)
    return player if spec == "random" else player.with_weights(first_guess(game))


@pytest.mark.parametrize("spec", ["random", "greedy", "planner:budget=5"])
def test_it_ends_every_game_by_itself_under_any_keys(spec):
    rng = random.Random(2)
    for index in range(60):
        game = random_game(rng, waste=index % 4 > 0, returns=True)
        endings = results(with_first_guess(spec, game), game, 3)["ending"]
        assert Ending.MOVE_LIMIT not in endings, game.variant.keys


@pytest.mark.parametrize("kind", ["greedy", "planner:budget=5"])
def test_no_weights_send_cards_up_and_down_for_ever(kind):
    rng = random.Random(3)
    for game in [KLONDIKE, CASINO, Game.of("easthaven", 4).with_keys({"cards_return": True})] * 8:
        weights = {name: rng.uniform(-1, 1) for name in features_for(game)}
        assert results(parse_player(kind).with_weights(weights), game, 5)["move_count"].max() < 1000


def test_the_planner_passes_ensemble_uct_and_greedy_the_best_list_of_rules_by_threes():
    assert win_rate("planner:budget=100", BY_THREES, 1000) > 0.3697
    assert win_rate("greedy", BY_THREES, 2000) > 0.178


@pytest.mark.parametrize("spec", THINKERS)
def test_a_game_with_one_pass_is_won_in_few_more_moves_than_it_has_cards_to_move(spec):
    games = results(spec, WESTCLIFF, 40)
    assert games["move_count"][games["ending"] == Ending.WON].mean() < 140


def test_a_fit_gives_a_users_game_a_weight_for_each_feature_and_plays_it_well():
    game = own_game(**BY_THREES.variant.keys | {"draw": 2})
    weights = fit_weights("greedy", game, FitBudget(2_000_000, 2_000_000))
    assert list(weights) == features_for(game)
    fitted = parse_player("greedy").with_weights(weights)
    assert win_rate(fitted, game, 500) > win_rate("greedy", BY_THREES, 500)


def test_undo_keeps_every_win_and_adds_more_in_legal_lines():
    undoer = f"{QUICK_PLANNER}:undos=2"
    honest, undoing = (results(spec, BY_THREES, 12)["ending"] for spec in (QUICK_PLANNER, undoer))
    gains = (undoing == Ending.WON).astype(int) - (honest == Ending.WON)
    assert (gains.min(), gains.max()) == (0, 1)
    position = numbered_position(BY_THREES, int(gains.argmax()) + 1)
    record = play_position(parse_player(undoer), position, 0)
    assert wins(position, record.moves) == (record.ending == "won")


def test_undo_drops_a_guess_at_the_first_turned_card_that_differs_even_a_covered_one():
    *columns, stock = str(numbered_position(BY_THREES, 1)).split("\n")
    cards = [card for card in stock.split() if len(card) == 2]
    cards[3], cards[4] = cards[4], cards[3]
    guess = board("/".join([*columns, f"stock: {' '.join(cards)}"]), "klondike-by-threes")
    tables = [table_of(each).copy() for each in (numbered_position(BY_THREES, 1), guess)]
    assert _follow_guess(BY_THREES.rules, *tables, np.full(8, DEAL, np.int16)) == 2


def test_a_round_is_taken_back_only_where_a_deal_can_be_regretted():
    spec = f"{QUICK_PLANNER}:undos=1:back=deal"
    with pytest.raises(pauchok.InputError, match="nothing to take back in Klondike"):
        pauchok.run("klondike", players=spec, deals=1)
    changed = 0
    for deal in range(1, 12):
        position = numbered_position(CASINO, deal)
        honest, undone = moves_of(QUICK_PLANNER, position), moves_of(spec, position)
        last_new_card = [place for place, move in enumerate(honest) if move == "deal"][23]
        assert undone[:last_new_card] == honest[:last_new_card]
        changed += undone != honest
    assert changed


@pauchok.feature
def all_about_the_waste(table, move):
    top = table.waste_rank(-1) + table.waste_suit(0) if table.waste_size else 0
    coming = table.stock_rank(-1) + table.stock_suit(0) if table.stock_size else 0
    kinds = move.from_waste + 2 * move.from_foundation
    return (top + coming + kinds + table.pass_number + table.foundation(2) + move.rank) / 50


@pauchok.feature
def plays_from_the_waste(table, move):
    """A card that was dealt to is on top of the waste by the time that its move is weighed."""
    if move.from_waste and (move.rank, move.suit) != (table.waste_rank(-1), table.waste_suit(-1)):
        raise ValueError
    return move.from_waste


def test_a_feature_sees_the_stock_only_after_the_first_pass():
    @pauchok.feature
    def next_card(table):
        return table.stock_rank(-1), table.stock_suit(-1), table.pass_number, table.waste_size

    position = numbered_position(BY_THREES, 1)
    assert next_card(position) == (0, -1, 1, 0)
    position.push("deal")
    first = position.waste[0]
    for _ in range(8):
        position.push("deal")
    assert next_card(position) == (first.rank, "CSHD".index(str(first)[1]), 2, 0)


def test_features_of_the_waste_compile_and_steer_a_player():
    usual = results("greedy", BY_THREES, 50)["move_count"]
    for option in ("all_about_the_waste=1", "plays_from_the_waste=3"):
        assert (results(f"greedy:{option}", BY_THREES, 50)["move_count"] != usual).any()
