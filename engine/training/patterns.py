"""Trains the Klondike expert's networks by self-play, with TD(lambda) targets.

python -m pauchok.engine.training.patterns klondike-by-threes
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Floats, Ints, Longs, at, entry, kernel
from pauchok.engine.kernels.vectors import WIDTH
from pauchok.engine.players.expert.klondike.inputs import MOST_ROWS, ROWS, STAGES, stage_of
from pauchok.engine.players.expert.klondike.network import (
    NETWORKS,
    STEP,
    PatternNetwork,
    network_bytes,
    network_path,
)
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
from pauchok.engine.search.weights import DATA
from pauchok.engine.solver.klondike.state import State, new_layout, play, read_state
from pauchok.engine.training.deals import training_batch
from pauchok.engine.writing import replacing

GENERATIONS = {"klondike": 800, "klondike-by-threes": 1600}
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

    def network(self) -> PatternNetwork:
        steps = (self.first_layer.weight.detach() / STEP).round().to(torch.int16)
        return PatternNetwork(steps.numpy(), self.outputs.detach().numpy().copy())


def _samples_of(game: Game, network: PatternNetwork, deals: Longs) -> tuple[Samples, int]:
    most = len(deals) * _MOST_TURNS
    rows = np.full((most, MOST_ROWS), ROWS, np.int32)
    samples = Samples(rows, np.zeros(most, np.int64), np.zeros(most, np.float32))
    planner = new_set_planner(network, new_layout(), _POSITIONS, 1)
    count, wins = _self_play(
        planner, game.rules, numbered_openings(game, deals), new_table(), samples
    )
    return Samples(rows[:count], samples.stages[:count], samples.targets[:count]), wins


def train(name: str, generations: int, seed: int) -> Iterator[tuple[PatternNetwork, float]]:
    """Yields the network after each generation, and the share of its games that was won."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    game, model, is_met = Game.of(name, 4), PatternModel(), np.zeros(ROWS + 1, bool)
    optimiser = torch.optim.Adam(model.parameters(), _LEARNING_RATE, eps=_EPSILON, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, generations)
    network = model.network()
    for generation in range(generations):
        samples, wins = _samples_of(game, network, training_batch(seed, _GAMES, generation))
        is_met[samples.rows] = True
        rows, stages, targets = map(torch.from_numpy, samples)
        for batch in torch.randperm(len(rows)).tensor_split(-(-len(rows) // _BATCH)):
            optimiser.zero_grad()
            logits = model(rows[batch], stages[batch])
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                logits, targets[batch], reduction="sum"
            )
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        schedule.step()
        network = model.network()
        network.first_layer[~is_met[:ROWS]] = 0  # these hold only their first noise
        yield network, wins / _GAMES


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a network of the Klondike expert.")
    parser.add_argument("name", choices=NETWORKS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--generations", type=int, help=f"of {_GAMES} games each")
    parser.add_argument("--out", type=Path, default=DATA, help="a folder")
    chosen = parser.parse_args()
    generations, rates = chosen.generations or GENERATIONS[chosen.name], []
    bar = tqdm(
        train(chosen.name, generations, chosen.seed), chosen.name, generations, mininterval=20
    )
    for network, rate in bar:  # noqa: B007
        rates.append(rate)
        bar.set_postfix_str(f"wins {np.mean(rates[-50:]):.1%}", refresh=False)
    with replacing(network_path(chosen.name, chosen.out)) as file:
        file.write(network_bytes(network))


if __name__ == "__main__":
    main()
