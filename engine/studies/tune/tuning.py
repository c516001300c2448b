"""Fitting a user's weights by CMA-ES, on training deals that a whole generation shares."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import fitness
from pauchok.engine.players.options import check_weights
from pauchok.engine.players.registry import KINDS
from pauchok.engine.players.specs import AnyPlayer
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.search.features import features_for
from pauchok.engine.search.weights import fingerprint, weights_text
from pauchok.engine.storage.changes import check_same
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.studies.tune.progress import Progress
from pauchok.engine.studies.tune.sizes import is_first_game
from pauchok.engine.training.evolution import Evolution, Weights
from pauchok.engine.training.linear import typical_size


def tunable(player: AnyPlayer) -> CompiledPlayer:
    if not isinstance(player, CompiledPlayer) or not KINDS[player.kind].weighted:
        raise InputError(
            f"{player.name} has no weights to tune. Give a TOML player, planner or greedy."
        )
    if player.mode == UNDO:
        raise InputError("tuning is for honest play. Tune without undos, and add them afterwards.")
    return player


@dataclass(frozen=True)
class Tuning:
    player: CompiledPlayer
    game: Game
    only: Sequence[str]  # the weights that may change; none means all
    deals: int  # in a generation
    budget: int  # while training
    seed: int

    def __post_init__(self) -> None:
        check_weights(dict.fromkeys(self.only, 0))

    def _new_progress(self) -> Progress:
        free = dict.fromkeys(self.only or features_for(self.game), 0.0)
        start = free | self.player.weights_in(self.game)
        setup = {
            "game": dict(self.game.variant.keys),
            "only": list(self.only),
            "deals": self.deals,
            "budget": self.budget,
            "seed": self.seed,
            "base": self.player.kind,
            "options": dict(self.player.options),
            "weight": start,
        }
        return Progress(self.game.identity | setup, [])

    def _progress(self, path: Path) -> Progress:
        """What is saved, if it is this tuning's. Features added since it began stay out of it."""
        fresh, saved = self._new_progress(), Progress.read(path)
        if saved is None:
            return fresh
        then, now = {"game": fresh.setup["game"]} | saved.setup, fresh.setup
        weights = {name: w for name, w in now["weight"].items() if w or name in then["weight"]}
        what = f"since {path} was begun, the tuning"
        check_same(what, then, now | {"weight": weights}, "Use another --out.")
        return Progress(then, saved.fitness)

    def _trial(self, weights: Weights) -> CompiledPlayer:
        options = dict(self.player.options)
        if "budget" in KINDS[self.player.kind].defaults:
            options["budget"] = min(self.budget, self.player.option("budget"))
        return dataclasses.replace(self.player, options=options).with_weights(weights)

    def _generation(self, runner: Runner, evolution: Evolution, start: Weights) -> float:
        """Returns the generation's mean win rate."""
        first = FIRST_TRAINING_DEAL + len(evolution.history) * self.deals
        deals = NumberedDeals(range(first, first + self.deals))
        trials = [
            Play(self.game, self._trial(start | each), self.seed) for each in evolution.propose()
        ]
        tables = runner.tables([Request(trial, deals) for trial in trials], passing=True)
        columns = [
            [table[name].to_numpy() for name in ("won", "turned_up", "removed")] for table in tables
        ]
        evolution.learn(
            [fitness(self.game, won, turned + removed) for won, turned, removed in columns]
        )
        return float(np.mean([won for won, *_ in columns]))

    def _evolution(self, start: Weights, fitness: list[list[float]]) -> Evolution:
        free = {name: start[name] for name in self.only or start}
        # Fewer deals are played in other games, so the steps there are smaller.
        scale = max(map(abs, start.values())) if is_first_game(self.game) else typical_size(start)
        return Evolution(free, self.seed, fitness, scale)

    def _tuned(self, weights: Weights) -> CompiledPlayer:
        tuned = self.player.with_weights(weights)
        name = f"{self.player.name} tuned"
        return dataclasses.replace(tuned, name=name, fitted_to=fingerprint(self.game))

    def check_output(self, target: Path, record: Path) -> None:
        """Refuse to replace a file unless some generation of this tuning wrote just that."""
        if not target.exists():
            return
        setup, fitness = self._progress(record)
        evolution, text = self._evolution(setup["weight"], []), target.read_bytes()
        for trials in fitness:
            evolution.propose()
            evolution.learn(trials)
            tuned = self._tuned(setup["weight"] | evolution.best)
            unmarked = dataclasses.replace(tuned, fitted_to="")  # as format 1's tuning wrote it
            if text in (player_text(tuned).encode(), player_text(unmarked).encode()):
                return
        cause = "has been edited" if fitness else "is already there, and tuning did not make it"
        raise InputError(f"{target} {cause}. Move it away, or use another --out.")

    def run(self, runner: Runner, generations: int, record: Path) -> CompiledPlayer:
        """Go on from `record` until there have been this many generations."""
        setup, fitness = self._progress(record)
        start = setup["weight"]
        evolution = self._evolution(start, fitness[:generations])
        done = len(evolution.history)
        with progress_bar("tuning", generations, " generations", runner.progress, done) as bar:
            while len(evolution.history) < generations:
                win_rate = self._generation(runner, evolution, start)
                Progress(setup, evolution.history).write(record)
                bar.set_postfix_str(f"wins {win_rate:.1%}", refresh=False)
                bar.update()
        return self._tuned(start | evolution.best)

    def gain(self, runner: Runner, tuned: CompiledPlayer, count: int) -> Comparison:
        """The tuned player against its start, at its own budget, on deals not trained on."""
        deals = NumberedDeals(range(1, count + 1))
        requests = [
            Request(Play(self.game, player, self.seed), deals) for player in (tuned, self.player)
        ]
        games = to_frame(GAMES, runner.tables(requests, passing=True))
        return Comparison(compare_games(games), legend_of(requests))


def player_text(player: CompiledPlayer) -> str:
    settings = {"name": player.name, "base": player.kind, **player.options}
    settings |= {"fitted_to": player.fitted_to} if player.fitted_to else {}
    return weights_text(
        player.weights, {k: json.dumps(v, ensure_ascii=False) for k, v in settings.items()}
    )
