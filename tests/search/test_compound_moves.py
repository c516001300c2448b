import random

import pytest

from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.rules import apply_move
from pauchok.engine.game.table import empty_count, pile_cards, removed_count
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import entry
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.search.compound_moves import add_compound_moves, spell_out
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.scores import build_scores, carried_gain, move_gain, score_table

GAMES = [Game.of(name, 4) for name in ("spider", "tarantula", "simple-simon", "freds-spider")]
_RNG = random.Random(0)
SCORES = build_scores({name: _RNG.randint(-1024, 1024) for name in FEATURES})


@entry
def _list_compound_moves(rules, table, moves):
    return add_compound_moves(rules, table, moves, 0)


@entry
def _make_at_once(scores, rules, table, spare, line):
    """Returns the cards turned up, the error of the move's gain, and its count of plain moves."""
    move, empties = int(line[0]), empty_count(table, rules.columns)
    score = score_table(scores, rules, table) + move_gain(scores, rules, table, empties, move)
    score += carried_gain(scores, rules, table, move)
    turned = apply_move(rules, table, move)
    return turned, score - score_table(scores, rules, table), spell_out(rules, spare, line, 1)


def compound_moves_in(game):
    for deal in range(1, 5):
        position, moves = numbered_position(game, deal), new_moves()
        for played in play_position(parse_player("planner:budget=200"), position, 0).moves:
            for move in moves[: _list_compound_moves(game.rules, table_of(position), moves)]:
                yield position.copy(), move
            position.push(played)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.title)
def test_a_compound_move_equals_its_legal_steps_and_shows_no_card(game):
    lengths = set()
    for position, move in compound_moves_in(game):
        table, line = table_of(position).copy(), new_moves()
        line[0], removed = move, removed_count(table)
        turned, error, length = _make_at_once(SCORES, game.rules, table, table.copy(), line)
        for step in line[:length].tolist():
            position.push(decode_move(step))
        for column in range(game.rules.columns):
            assert pile_cards(table, column) == pile_cards(table_of(position), column)
        assert (turned, error) == (0, 0) or removed_count(table) != removed
        lengths.add(length)
    assert 3 in lengths
    assert lengths <= {3, 5, 7, 9}


def test_there_are_none_where_only_kings_fill_columns():
    assert list(compound_moves_in(Game.of("spidike", 4))) == []
