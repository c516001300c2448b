"""Fitting a player by CMA-ES, on training deals that a whole generation shares."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game, split_names
from pauchok.engine.players.games import fitness
from pauchok.engine.players.options import LARGEST_BUDGET
from pauchok.engine.plugins.classes.player import PythonPlayer
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.storage.changes import check_same
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.studies.tune.progress import Progress
from pauchok.engine.studies.tune.sizes import PYTHON_SHARE, TEST_DEALS_PER_DEAL, usual_deals
from pauchok.engine.studies.tune.subjects import Subject, subject_of
from pauchok.engine.training.evolution import Evolution, Weights
from pauchok.engine.writing import check_output_file, write_text

GENERATIONS = 60
TRAINING_BUDGET = 100


class Fit(NamedTuple):
    player: AnyPlayer
    values: Weights  # its weights, or its options that were tuned


def _count(flag: str, value: object, default: int, most: int) -> int:
    return default if value is None else whole_number(flag, value, 1, most)


def _progress_file(target: Path) -> Path:
    return target.with_suffix(".progress.json")


@dataclass(frozen=True)
class Tuning:
    subject: Subject
    game: Game
    generations: int
    deals: int  # in a generation
    test_deals: int
    seed: int

    @classmethod
    def of(
        cls,
        plan: Plan,
        only: object = None,
        generations: object = None,
        budget: object = None,
        test_deals: object = None,
    ) -> "Tuning":
        """Check values as a user gave them. The plan's deals are those of one generation."""
        if len(plan.players) != 1:
            raise InputError("name one player to tune, as in: pauchok tune my.toml")
        if plan.given:
            raise InputError("tuning picks its own deals. Give a count.")
        game, (player,) = plan.games.one_game(), plan.load_players()
        usual = usual_deals(game)
        usual = max(1, round(usual * PYTHON_SHARE)) if isinstance(player, PythonPlayer) else usual
        positions = _count("--budget", budget, TRAINING_BUDGET, LARGEST_BUDGET)
        subject = subject_of(player, game, split_names(only), positions)
        return cls(
            subject,
            game,
            _count("--generations", generations, GENERATIONS, 10**5),
            _count("--deals", plan.deals, usual, 10**6),
            _count(
                "--test-deals", test_deals, TEST_DEALS_PER_DEAL * usual, FIRST_TRAINING_DEAL - 1
            ),
            plan.seed,
        )

    def _new_progress(self) -> Progress:
        setup = {
            "game": dict(self.game.variant.keys),
            "only": list(self.subject.only),
            "deals": self.deals,
            "seed": self.seed,
            **self.subject.setup,
            "weight": self.subject.start,
        }
        return Progress(self.game.identity | setup, [])

    def _progress(self, target: Path | None) -> Progress:
        """What is saved, if it is this tuning's. Features added since it began stay out of it."""
        fresh = self._new_progress()
        if target is None or (saved := Progress.read(_progress_file(target))) is None:
            return fresh
        then, now = {"game": fresh.setup["game"]} | saved.setup, fresh.setup
        weights = {name: w for name, w in now["weight"].items() if w or name in then["weight"]}
        what = f"since {_progress_file(target)} was begun, the tuning"
        check_same(what, then, now | {"weight": weights}, "Use another --out.")
        return Progress(then, saved.fitness)

    def _generation(self, runner: Runner, evolution: Evolution, start: Weights) -> float:
        """Returns the generation's mean win rate."""
        first = FIRST_TRAINING_DEAL + len(evolution.history) * self.deals
        deals = NumberedDeals(range(first, first + self.deals))
        trials = [self.subject.trial(start | each) for each in evolution.propose()]
        requests = [Request(Play(self.game, trial, self.seed), deals) for trial in trials]
        tables = runner.tables(requests, passing=True)
        columns = [
            [table[name].to_numpy() for name in ("won", "turned_up", "removed")] for table in tables
        ]
        evolution.learn(
            [fitness(self.game, won, turned + removed) for won, turned, removed in columns]
        )
        return float(np.mean([won for won, *_ in columns]))

    def _evolution(self, start: Weights, fitness: list[list[float]]) -> Evolution:
        free = {name: start[name] for name in self.subject.only or start}
        return Evolution(free, self.seed, fitness, self.subject.scale(start))

    def _check_output(self, target: Path) -> None:
        """Refuse to replace a file unless some generation of this tuning wrote just that."""
        check_output_file(target, (".toml",))
        setup, fitness = self._progress(target)
        self.subject.texts(setup["weight"], target.parent)  # not every player can be written
        if not target.exists():
            return
        evolution = self._evolution(setup["weight"], [])
        written = target.read_bytes().decode(errors="replace")
        for trials in fitness:
            evolution.propose()
            evolution.learn(trials)
            if written in self.subject.texts(setup["weight"] | evolution.best, target.parent):
                return
        cause = "has been edited" if fitness else "is already there, and tuning did not make it"
        raise InputError(f"{target} {cause}. Move it away, or use another --out.")

    def run(self, runner: Runner, target: Path | None) -> Fit:
        """With a target, the tuned player is written there, and tuning resumes from beside it."""
        if target:
            self._check_output(target)
        setup, fitness = self._progress(target)
        start = setup["weight"]
        evolution = self._evolution(start, fitness[: self.generations])
        done = len(evolution.history)
        with progress_bar("tuning", self.generations, " generations", runner.progress, done) as bar:
            while len(evolution.history) < self.generations:
                win_rate = self._generation(runner, evolution, start)
                if target:
                    Progress(setup, evolution.history).write(_progress_file(target))
                bar.set_postfix_str(f"wins {win_rate:.1%}", refresh=False)
                bar.update()
        best = start | evolution.best
        if target:
            write_text(target, self.subject.texts(best, target.parent)[0])
        return Fit(self.subject.tuned(best), self.subject.values(best))

    def gain(self, runner: Runner, tuned: AnyPlayer) -> Comparison:
        """The tuned player against its start, at its own budget, on deals not trained on."""
        deals = NumberedDeals(range(1, self.test_deals + 1))
        players = (tuned, self.subject.player)
        requests = [Request(Play(self.game, player, self.seed), deals) for player in players]
        games = to_frame(GAMES, runner.tables(requests, passing=True))
        return Comparison(compare_games(games), legend_of(requests))
