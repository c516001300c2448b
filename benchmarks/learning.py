"""The environment, batched players, and games as data."""

import resource
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np
import pyarrow.parquet as pq

import pauchok.gym
from benchmarks.measuring import command, show, timed
from pauchok.engine.plugins.classes.pool import close_hosts

ID = "pauchok/Patience-v0"


def _steps_a_second(envs, steps, clock):
    """Under random legal actions, whose choice is not timed. Steps that only deal are left out."""
    envs.reset(seed=0)
    envs.action_space.seed(0)
    envs.step(envs.action_space.sample())
    moves = seconds = 0
    for _ in range(steps):
        actions, started = envs.action_space.sample(), clock()
        _, _, terminated, truncated, _ = envs.step(actions)
        seconds += clock() - started
        moves += np.size(terminated) - np.count_nonzero(terminated | truncated)
        if terminated is True or truncated is True:
            envs.reset()
    return moves / seconds


def environment(settings):
    """steps a second, with observations, masks and new deals"""
    for variant in ("spiderette", "spidike", "klondike", "spider"):
        envs = gymnasium.make_vec(ID, 1024, variant=variant)
        speed = _steps_a_second(envs, 1000, time.process_time)
        target = "500,000" if variant == "spiderette" else None
        show(f"1,024 tables of {variant}", f"{speed:,.0f}", target, speed >= 500_000)
    speed = _steps_a_second(gymnasium.make(ID), 20_000, time.process_time)
    show("one table of spiderette", f"{speed:,.0f}")


def threads(settings):
    """the environment on two threads against one, by the clock"""
    for tables in (1024, 8192):
        pair = (gymnasium.make_vec(ID, tables, jobs=jobs) for jobs in (1, 2))
        one, two = (_steps_a_second(envs, 2**20 // tables, time.perf_counter) for envs in pair)
        show(f"{tables:,} tables", f"{one:,.0f} and {two:,.0f} steps a second: {two / one:.2f}×")


class Linear:
    """It scores all 547 actions, though only a few are legal."""

    def __init__(self):
        self.weights = np.random.default_rng(0).normal(size=(547, 9 * 52)).astype(np.float32)

    def scores(self, inputs, masks):
        return np.where(masks, inputs @ self.weights.T, -np.inf)

    def choose_batch(self, observations, masks):
        inputs = observations.reshape(len(masks), -1).astype(np.float32)
        return self.scores(inputs, masks).argmax(1)


class LinearOnLegalMoves(Linear):
    def scores(self, inputs, masks):
        games, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
        scores = np.full(masks.shape, -np.inf, np.float32)
        scores[games, actions] = np.einsum("mi,mi->m", inputs[games], self.weights[actions])
        return scores


def _processor_seconds_of_run(player, deals):
    """With the player's own process, which is counted once it has ended."""

    def children():
        close_hosts()
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = children()
    run = timed(pauchok.run, "spiderette", 2, player, deals=deals, jobs=1)
    return run.value, run.cpu_seconds + children() - before


def batched(settings):
    """a linear policy in NumPy through `run`, on one core"""
    for name, player in (("every action", Linear()), ("legal moves", LinearOnLegalMoves())):
        runs = [_processor_seconds_of_run(player, deals) for deals in (10, 10, 20_000)]
        _, (_, start_up), (games, seconds) = runs
        moves = games["move_count"].sum()
        speed, circles = moves / (seconds - start_up), (games["ending"] == "circles").mean()
        figure = f"{speed:,.0f} a second, of {moves:,} moves; {circles:.0%} of games end in circles"
        show(f"scoring {name}", figure, "100,000", speed >= 100_000)


def recording(settings):
    """the speed and peak memory of `record`"""
    for deals in (1000, 10_000, 40_000):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "games.parquet")
            asked = f"record --player greedy --suits 1 --deals {deals} --jobs 1 --out {file}"
            seconds, peak = command(asked)
            rows = pq.read_metadata(file).num_rows
            size = f"{file.stat().st_size / rows:.0f} bytes a move"
        show(f"{deals:,} games", f"{rows:,} moves in {seconds:.1f} s, {peak:.0f} MB, {size}")
