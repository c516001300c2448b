"""Trains the Klondike expert's networks by self-play, with TD(λ) targets. It needs PyTorch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Floats, Ints, Longs, at, entry, kernel
from pauchok.engine.kernels.vectors import WIDTH
from pauchok.engine.players.expert.klondike.inputs import MOST_ROWS, ROWS, STAGES, stage_of
from pauchok.engine.players.expert.klondike.network import STEP, PatternNetwork
from pauchok.engine.players.expert.klondike.planning import (
    SetPlanner,
    before_end,
    describe_end,
    new_set_planner,
    plan,
)
from pauchok.engine.players.expert.klondike.rollouts import is_deduced, wins_endgame
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.games import numbered_openings
from pauchok.engine.solver.klondike.state import State, new_layout, play, read_state
from pauchok.engine.training.deals import training_batch

_GAMES = 200  # a generation
_MOST_TURNS = 21  # of a game
_POSITIONS = 100  # of a plan
_LAMBDA = 0.6
_BATCH = 512
_LEARNING_RATE = 1e-3
_EPSILON = 0.25  # Adam's. So large a one keeps a rare row from taking a full step on one sample.
_FIRST_SPREAD = 0.03
_FIRST_OUTPUT = 0.2


class Samples(NamedTuple):
    """The ends that were chosen."""

    rows: Ints  # padded with ROWS
    stages: Longs
    targets: Floats


@kernel
def _play_game(
    planner: SetPlanner, rules: Rules, state: State, samples: Samples, count: int
) -> tuple[int, bool]:
    """Add its ends, each with its own value as the target. Returns their new count, and who won."""
    while not is_deduced(state):
        if not plan(planner, rules, state):
            return count, False
        state, head, goes_up = before_end(planner, 0)
        for index in range(describe_end(planner, rules, state, head, goes_up)):
            samples.rows[at(count), at(index)] = planner.inputs.rows[at(index)]
        samples.stages[at(count)] = stage_of(state)
        samples.targets[at(count)] = win_chance(planner.ends[0]["logit"])
        count += 1
        state = play(planner.layout, rules, state, head, goes_up)
    return count, wins_endgame(planner, rules, state)


@entry
def _self_play(
    planner: SetPlanner, rules: Rules, openings: Bytes, table: Table, samples: Samples
) -> tuple[int, int]:
    """Returns the counts of samples and of wins."""
    count = wins = 0
    for game in range(len(openings)):
        unpack(openings[game], 0, table, rules.columns)
        first = count
        count, won = _play_game(
            planner, rules, read_state(planner.layout, rules, table), samples, count
        )
        wins += won
        target = 1.0 if won else 0.0
        for sample in range(count - 1, first - 1, -1):
            value, samples.targets[at(sample)] = samples.targets[at(sample)], target
            target = _LAMBDA * target + (1 - _LAMBDA) * value
    return count, wins


class PatternModel(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first_layer = torch.nn.EmbeddingBag(ROWS, WIDTH, mode="sum")
        torch.nn.init.normal_(self.first_layer.weight, std=_FIRST_SPREAD)
        signs = torch.tensor([1.0, -1.0]).repeat(STAGES, WIDTH // 2)
        self.outputs = torch.nn.Parameter(_FIRST_OUTPUT * signs)

    def forward(self, rows: torch.Tensor, stages: torch.Tensor) -> torch.Tensor:
        listed = rows < ROWS
        counts = listed.sum(1, dtype=rows.dtype)
        units = self.first_layer(rows[listed], counts.cumsum(0, dtype=rows.dtype) - counts)
        return (torch.relu(units) * self.outputs[stages]).sum(1)

    def write_into(self, network: PatternNetwork) -> None:
        """In place, since fresh arrays of this size in each generation fragment the heap."""
        weights = self.first_layer.weight.detach().numpy()
        np.rint(weights / STEP, out=network.first_layer, casting="unsafe")
        network.outputs[...] = self.outputs.detach().numpy()


def _learn(model: PatternModel, optimiser: torch.optim.Optimizer, samples: Samples) -> None:
    """One epoch."""
    rows, stages, targets = map(torch.from_numpy, samples)
    for batch in torch.randperm(len(rows)).tensor_split(-(-len(rows) // _BATCH)):
        optimiser.zero_grad(set_to_none=False)
        logits = model(rows[batch], stages[batch])
        loss = functional.binary_cross_entropy_with_logits(logits, targets[batch], reduction="sum")
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()


def train(game: Game, generations: int, seed: int) -> Iterator[tuple[PatternNetwork, float]]:
    """Yields the network after each generation, and the share of its games that was won."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    model, is_met = PatternModel(), np.zeros(ROWS + 1, bool)
    optimiser = torch.optim.Adam(model.parameters(), _LEARNING_RATE, eps=_EPSILON, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, generations)
    network = PatternNetwork(np.zeros((ROWS, WIDTH), np.int16), np.zeros((STAGES, WIDTH), "f4"))
    model.write_into(network)
    planner, most = new_set_planner(network, new_layout(), _POSITIONS, 1), _GAMES * _MOST_TURNS
    room = Samples(np.empty((most, MOST_ROWS), "i4"), np.empty(most, "i8"), np.empty(most, "f4"))
    for generation in range(generations):
        room.rows.fill(ROWS)
        openings = numbered_openings(game, training_batch(seed, _GAMES, generation))
        count, wins = _self_play(planner, game.rules, openings, new_table(), room)
        is_met[room.rows] = True
        _learn(
            model, optimiser, Samples(room.rows[:count], room.stages[:count], room.targets[:count])
        )
        schedule.step()
        model.write_into(network)
        network.first_layer[~is_met[:ROWS]] = 0  # these hold only their first noise
        yield network, wins / _GAMES
