"""A search updates scores and keys move by move. They must equal those worked out afresh."""

import random

import numpy as np
import pytest

from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.rules import apply_move
from pauchok.engine.game.table import empty_count, new_table, removed_count
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import entry
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.search.features import FEATURES, LANDINGS, PROSPECTS
from pauchok.engine.search.keys import key_after, new_keys, position_key
from pauchok.engine.search.scores import build_scores, move_gain, score_table
from pauchok.engine.solver.foresight import (
    build_foresight,
    foresee,
    foreseen_gain,
    rounds_left,
    study_stock,
)
from tests.helpers import random_game

_RNG = random.Random(0)
POINTS = {name: _RNG.randint(-1024, 1024) for name in (*FEATURES, *LANDINGS, *PROSPECTS)}
GAMES = [*(Game.of(name, 4) for name in VARIANTS), *(random_game(_RNG) for _ in range(60))]


@entry
def _hidden(rules, table, view):
    hide(rules, table, view)


@entry
def _score_gaps(scores, sight, rules, table, move):
    """Makes the move. Returns the error of each update, and whether a whole run left."""
    study_stock(sight, rules, table)
    removed = removed_count(table)
    score = score_table(scores, rules, table)
    score += move_gain(scores, rules, table, empty_count(table, rules.columns), move)
    outlook = foresee(sight, rules, table)
    deals = rounds_left(rules, table)
    outlook += foreseen_gain(sight, rules, table, deals, move) if deals else 0
    apply_move(rules, table, move)
    left = not rules.one_by_one and removed_count(table) != removed
    return score - score_table(scores, rules, table), outlook - foresee(sight, rules, table), left


@entry
def _keys(keys, rules, table, move, stock_known):
    before = position_key(keys, rules, table, stock_known)
    updated = key_after(keys, table, before, move)
    apply_move(rules, table, move)
    return before, updated, position_key(keys, rules, table, stock_known)


def tables_and_moves(game, rng):
    """Some legal moves of each position along a game, with all cards known and as a view."""
    position = numbered_position(game, rng.randrange(1, 10**6))
    for played in play_position(parse_player("greedy"), position, 0).moves[:60]:
        moves = [move for move in position.legal_moves() if not move.is_deal]
        view = new_table()
        _hidden(game.rules, table_of(position), view)
        for move in rng.sample(moves, min(len(moves), 4)):
            yield table_of(position), encode_move(move), True
            yield view, encode_move(move), False
        position.push(played)


@pytest.fixture(scope="module")
def cases():
    """Neither update foresees a whole run leaving, so such moves are left out."""
    scores, sight, rng, found = build_scores(POINTS), build_foresight(POINTS), random.Random(1), []
    for game in GAMES:
        for table, move, known in tables_and_moves(game, rng):
            *gaps, left = _score_gaps(scores, sight, game.rules, table.copy(), move)
            if not left:
                found.append((game, table, move, known, gaps))
    assert len(found) > 5000
    return found


def test_a_moves_gain_is_the_change_in_the_tables_score(cases):
    assert not np.any([gaps for *_, gaps in cases])


def test_the_key_after_a_move_is_the_key_of_the_position_it_leads_to(cases):
    keys, changed = new_keys(1), 0
    for game, table, move, known, _ in cases:
        before, updated, afresh = _keys(keys, game.rules, table.copy(), move, known)
        assert updated == afresh
        changed += before != afresh
    assert changed > 0.8 * len(cases)
