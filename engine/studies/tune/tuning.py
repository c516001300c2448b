"""Fitting a user's weights by CMA-ES, on training deals that a whole generation shares."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import fitness
from pauchok.engine.players.options import KINDS, check_weights
from pauchok.engine.players.specs import AnyPlayer
from pauchok.engine.running.counts import to_frame
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import GAMES, Play, Request
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.weights import weights_text
from pauchok.engine.storage.manifest import check_same
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.training.evolution import Evolution, Weights
from pauchok.engine.writing import write_text

FORMAT_VERSION = 1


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

    @property
    def _start(self) -> Weights:
        return dict.fromkeys(self.only or FEATURES, 0.0) | self.player.weights_in(self.game)

    def _setup(self) -> dict[str, Any]:
        settings = {
            "only": list(self.only),
            "deals": self.deals,
            "budget": self.budget,
            "seed": self.seed,
        }
        player = {
            "base": self.player.kind,
            "options": dict(self.player.options),
            "weight": self._start,
        }
        return self.game.identity | settings | player

    def _history(self, path: Path) -> list[list[float]]:
        if not path.exists():
            return []
        try:
            saved = json.loads(path.read_bytes())
            version, setup, history = saved["format_version"], saved["setup"], saved["fitness"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} is not a record of tuning. Remove it, or use another --out."
            ) from None
        check_format_version(version, FORMAT_VERSION, path)
        check_same(
            f"since {path} was begun, the tuning", setup, self._setup(), "Use another --out."
        )
        return list(history)

    def _trial(self, weights: Weights) -> CompiledPlayer:
        options = dict(self.player.options)
        if self.player.kind == "planner":
            options["budget"] = min(self.budget, self.player.option("budget"))
        return dataclasses.replace(self.player, options=options).with_weights(self._start | weights)

    def _generation(self, runner: Runner, evolution: Evolution) -> float:
        """Returns the generation's mean win rate."""
        first = FIRST_TRAINING_DEAL + len(evolution.history) * self.deals
        deals = NumberedDeals(range(first, first + self.deals))
        trials = [Play(self.game, self._trial(each), self.seed) for each in evolution.propose()]
        tables = runner.tables([Request(trial, deals) for trial in trials], passing=True)
        columns = [
            [table[name].to_numpy() for name in ("won", "turned_up", "removed")] for table in tables
        ]
        evolution.learn(
            [fitness(self.game, won, turned + removed) for won, turned, removed in columns]
        )
        return float(np.mean([won for won, *_ in columns]))

    def run(self, runner: Runner, generations: int, record: Path) -> CompiledPlayer:
        """Go on from `record` until there have been this many generations."""
        start = self._start
        scale = max(map(abs, start.values()))
        free = {name: start[name] for name in self.only or FEATURES}
        evolution = Evolution(free, self.seed, self._history(record)[:generations], scale)
        with progress_bar(
            "tuning", generations, " generations", runner.progress, len(evolution.history)
        ) as bar:
            while len(evolution.history) < generations:
                bar.set_postfix_str(
                    f"wins {self._generation(runner, evolution):.1%}", refresh=False
                )
                saved = {
                    "format_version": FORMAT_VERSION,
                    "setup": self._setup(),
                    "fitness": evolution.history,
                }
                write_text(record, json.dumps(saved) + "\n")
                bar.update()
        tuned = self.player.with_weights(start | evolution.best)
        return dataclasses.replace(tuned, name=f"{self.player.name} tuned")

    def gain(self, runner: Runner, tuned: CompiledPlayer, count: int) -> pd.DataFrame:
        """The tuned player against its start, at its own budget, on deals not trained on."""
        deals = NumberedDeals(range(1, count + 1))
        requests = [
            Request(Play(self.game, player, self.seed), deals) for player in (tuned, self.player)
        ]
        return compare_games(to_frame(GAMES, runner.tables(requests, passing=True)))


def player_text(player: CompiledPlayer) -> str:
    settings = {"name": player.name, "base": player.kind, **player.options}
    return weights_text(
        player.weights, {k: json.dumps(v, ensure_ascii=False) for k, v in settings.items()}
    )
