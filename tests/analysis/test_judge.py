import random

import numpy as np
import pytest

from pauchok.engine.analysis.chances import QUICK, Judge
from pauchok.engine.analysis.losses import losses_in
from pauchok.engine.analysis.luck import luck_in
from pauchok.engine.analysis.outcomes import other_openings, outcomes_of
from pauchok.engine.analysis.seen import opposite, watch
from pauchok.engine.game.cards import FACE_DOWN, face_of
from pauchok.engine.game.moves import DEAL
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.position import Position, numbered_position, table_of, unpacked
from pauchok.engine.game.table import STOCK, card_at, set_card, top_card
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from tests import naive
from tests.helpers import MAIN_GAMES, board

TWO_SUITS = Game.of("spiderette", 2)


def greedy_moves(position):
    return list(map(encode_move, play_position(parse_player("greedy"), position, 0).moves))


def judged(game, position, moves):
    judge, seen = Judge(game, QUICK, new_stop_flag()), watch(game, table_of(position), moves)
    return luck_in(judge, seen), losses_in(judge, seen)


def twin(game, start, hidden_in_each_pile, rng):
    """The same position with the lowest few cards of each column and of the stock shuffled."""
    state = naive.read(str(start))
    piles = [*map(list, state.columns), list(state.stock[::-1])]
    places = [
        (p, i) for p, count in zip(piles, hidden_in_each_pile, strict=True) for i in range(count)
    ]
    cards = rng.sample([pile[level].strip("<>") for pile, level in places], len(places))
    for (pile, level), card in zip(places, cards, strict=True):
        pile[level] = card if pile is piles[-1] else f"<{card}>"
    state = state._replace(columns=tuple(map(tuple, piles[:-1])), stock=tuple(piles[-1][::-1]))
    return board(naive.write(state), game.variant.name, game.suits)


@pytest.mark.parametrize("game", MAIN_GAMES, ids=lambda game: game.title)
def test_cards_that_the_player_never_saw_change_nothing(game):
    for deal in (1, 2, 3):
        start = numbered_position(game, deal)
        moves, end = play_position(parse_player("greedy"), start, 0).moves[:18], start.copy()
        for move in moves:
            end.push(move)
        other = twin(game, start, [*end.face_down, end.stock_size], random.Random(deal))
        assert str(other) != str(start)
        codes = list(map(encode_move, moves))
        (luck, losses), (other_luck, other_losses) = (
            judged(game, p, codes) for p in (start, other)
        )
        assert losses == other_losses
        assert (luck.opening, list(luck.moves)) == (other_luck.opening, list(other_luck.moves))


def test_a_move_is_judged_without_the_card_that_it_shows():
    start = numbered_position(TWO_SUITS, 1)
    other = twin(TWO_SUITS, start, [*start.face_down, start.stock_size], random.Random(1))
    (luck, losses), (other_luck, other_losses) = (
        judged(TWO_SUITS, p, [DEAL]) for p in (start, other)
    )
    assert losses.losses == other_losses.losses
    assert losses.losses[0] > 0.02
    assert luck.moves[0] != other_luck.moves[0]


def test_a_turned_cards_luck_averages_zero_over_the_cards_it_could_be():
    start, move, lucks = numbered_position(TWO_SUITS, 1), encode_move(Move.parse("4>5")), []
    counts = [*start.face_down, start.stock_size]
    for pile, count in zip([*range(7), STOCK], counts, strict=True):
        for level in range(1, count + 1):
            table = table_of(start).copy()
            theirs, ours = card_at(table, pile, level), card_at(table, 3, 3)
            set_card(table, pile, level, theirs - face_of(theirs) + face_of(ours))
            set_card(table, 3, 3, FACE_DOWN + face_of(theirs))
            lucks.append(judged(TWO_SUITS, Position(TWO_SUITS, table), [move])[0].moves[0])
    assert len(lucks) == 45
    assert np.mean(lucks) == pytest.approx(0, abs=1e-6)
    assert np.std(lucks) > 0.01


def test_each_column_meets_each_card_equally_often_in_imagined_deals():
    game = Game.of("spidike", 4)
    view = watch(game, table_of(numbered_position(game, 1)), []).view(0)
    tables = list(map(unpacked, outcomes_of(game.rules, view, DEAL, 24).views))
    assert [len({top_card(table, column) for table in tables}) for column in range(7)] == [24] * 7
    assert len(tables) == 24


def test_harmless_shuffling_costs_nothing():
    shuffled = 0
    for deal in range(1, 7):
        start = numbered_position(TWO_SUITS, deal)
        moves = greedy_moves(start)
        reversible = watch(TWO_SUITS, table_of(start), moves).facts["reversible"]
        longer, added = [], []
        for move, harmless in zip(moves, reversible, strict=True):
            added += [len(longer), len(longer) + 1] if harmless else []
            longer += [move, opposite(move), move] if harmless else [move]
        plain, padded = (judged(TWO_SUITS, start, line)[1].losses for line in (moves, longer))
        assert [padded[index] for index in added] == [0] * len(added)
        assert sum(padded) == pytest.approx(sum(plain), abs=0.02)
        shuffled += len(added)
    assert shuffled > 20


@pytest.mark.parametrize("name", VARIANTS)
def test_every_game_gets_chances_and_legal_better_lines(name):
    game = Game.of(name, 4)
    start = numbered_position(game, 1)
    moves = greedy_moves(start)[:12]
    luck, found = judged(game, start, moves)
    assert np.isfinite(luck.total)
    assert all(0 <= value <= 1 for value in [*found.chances, *found.losses])
    position = start.copy()
    for move, loss, better in zip(moves, found.losses, found.better, strict=True):
        assert bool(better) == (loss > 0)
        assert better[:1] != [move]
        trial = position.copy()
        for code in better:
            trial.push(decode_move(code))
        position.push(decode_move(move))


def test_an_opening_is_set_against_the_openings_that_stored_luck_was_measured_by():
    view = watch(TWO_SUITS, table_of(numbered_position(TWO_SUITS, 1)), []).view(0)
    first = Position(TWO_SUITS, unpacked(other_openings(TWO_SUITS, view, 16).views[0]))
    assert " ".join(str(cards[0]) for cards in first.face_up) == "7H TC 5H 4H 3C 7H JH"
