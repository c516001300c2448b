"""Kernels check no bounds unless Numba is told to, which takes a process of its own."""

import os
import random
import subprocess
import sys

import pytest

from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.table import TABLE_SIZE, height, new_table
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.kernels.jit import entry
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.solver.verdicts import Solver
from tests.helpers import ROOT, make_fits_tiny, random_game, wins, with_budget

BUDGET = 1300  # at which the expert samples hidden cards in every game
UNDOERS = ["planner:budget=20:undos=1", "planner:budget=20:undos=1:back=deal"]


@entry
def _read_past_the_end(table):
    return height(table, TABLE_SIZE)


def play_everything():
    with pytest.raises(IndexError):
        _read_past_the_end(new_table())
    make_fits_tiny()
    rng = random.Random(0)
    games = [
        Game.of(name, 4) for name, each in VARIANTS.items() if each.decks == 1 or name == "spider"
    ]
    games += [random_game(rng, waste=index % 3 == 0, returns=True) for index in range(15)]
    players = list(map(parse_player, [*(with_budget(kind, BUDGET) for kind in KINDS), *UNDOERS]))
    for deal, game in enumerate(games, 1):
        position = numbered_position(game, deal)
        for player in players[: -1 if game.rules.draw else None]:  # a waste may have no rounds
            record = play_position(player, position, 0)
            assert wins(position, record.moves) == (record.ending == "won")
        Solver(game, 20_000, new_stop_flag()).settle(table_of(position))


def test_no_player_and_no_solver_reaches_outside_an_array_in_any_game():
    checked = subprocess.run(
        [sys.executable, "-c", f"import {__name__} as test; test.play_everything()"],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stderr
