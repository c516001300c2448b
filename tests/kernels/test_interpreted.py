import json
import os
import subprocess

import pytest

from tests.helpers import COMMAND


@pytest.mark.parametrize(
    ("player", "game"),
    [
        ("random", "--variant spidike"),
        ("greedy:noise=0.3", "--suits 1"),
        ("planner:budget=10:noise=0.3", "--suits 1"),
        ("expert:budget=10", "--suits 4"),
    ],
)
def test_plain_python_plays_the_same_game_as_compiled_code(cli, player, game):
    command = f"play 2 {game} --player {player} --format json"
    plain = subprocess.run(
        [*COMMAND, *command.split()],
        stdout=subprocess.PIPE,
        check=True,
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
    )
    compiled = cli(command).json
    assert json.loads(plain.stdout) == compiled
    assert len(compiled["moves"]) > 10
