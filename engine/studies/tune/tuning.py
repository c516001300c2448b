"""Fitting a player by CMA-ES, on training deals that a whole generation shares."""

import contextlib
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game, split_names
from pauchok.engine.players.games import fitness
from pauchok.engine.players.options import LARGEST_BUDGET
from pauchok.engine.plugins.digests import completed_settings
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.frames import records, to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.storage.changes import check_same
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import PROGRESS, compare_games
from pauchok.engine.studies.tune.progress import Progress
from pauchok.engine.studies.tune.subjects import Subject, subject_of
from pauchok.engine.training.evolution import Evolution, Weights
from pauchok.engine.writing import check_output_file, write_text

GENERATIONS = 60
TRAINING_BUDGET = 100
_GENERATIONS_IN_A_TEST = 5  # a test has the deals of so many
_FEWEST_TEST_DEALS = 500


class TuningResult(NamedTuple):
    player: AnyPlayer
    values: Weights  # its weights, or its options that were tuned
    kept_start: bool  # the fitted values showed no gain, so these are the starting ones
    choice_deals: int  # the fresh training deals that decided it
    gain: Comparison  # of `player` over the start, on yet other deals


def optional_count(flag: str, value: object, most: int) -> int | None:
    return None if value is None else whole_number(flag, value, 1, most)


def compared(
    runner: Runner, game: Game, players: Sequence[AnyPlayer], deals: range, seed: int
) -> Comparison:
    requests = [Request(Play(game, player, seed), NumberedDeals(deals)) for player in players]
    games = to_frame(GAMES, runner.tables(requests, passing=True))
    return Comparison(compare_games(games), legend_of(requests))


def _progress_file(target: Path) -> Path:
    return target.with_suffix(".progress.json")


def _contents(text: str) -> tuple[dict[str, Any], int]:
    """What an edit to a player's file would change: its values, or its comments."""
    return tomllib.loads(text) | {"fitted_to": None}, text.count("#")


def _shows_a_gain(comparison: Comparison) -> bool:
    """Where wins are too rare to tell, it is enough to get further and to lose none of them."""
    (pair,) = records(comparison.pairs)
    gets_further = any(pair[f"{measure}_low"] > 0 for measure in PROGRESS)
    no_worse = not pair["only_second"] and all(pair[f"{m}_difference"] >= 0 for m in PROGRESS)
    return bool(pair["ci_low"] > 0 or (gets_further and no_worse))


@dataclass(frozen=True)
class Tuning:
    ending: ClassVar = ".toml"

    subject: Subject
    game: Game
    generations: int
    deals: int | None  # in a generation, if the user chose
    test_deals: int
    seed: int

    @classmethod
    def of(
        cls,
        plan: Plan,
        player: AnyPlayer,
        only: object = None,
        generations: object = None,
        budget: object = None,
        test_deals: object = None,
    ) -> "Tuning":
        """Check values as a user gave them. The plan's deals are those of one generation."""
        game = plan.games.one_game()
        positions = optional_count("--budget", budget, LARGEST_BUDGET) or TRAINING_BUDGET
        subject = subject_of(player, game, split_names(only), positions)
        usual_test = max(_GENERATIONS_IN_A_TEST * subject.usual_deals, _FEWEST_TEST_DEALS)
        return cls(
            subject,
            game,
            optional_count("--generations", generations, 10**5) or GENERATIONS,
            optional_count("--deals", plan.deals, 10**6),
            optional_count("--test-deals", test_deals, FIRST_TRAINING_DEAL - 1) or usual_test,
            plan.seed,
        )

    @property
    def player(self) -> AnyPlayer:
        return self.subject.player

    def _setup(self, deals: int) -> dict[str, Any]:
        return self.game.identity | {
            "game": dict(self.game.variant.keys),
            "only": list(self.subject.only),
            "deals": self.deals or deals,
            "seed": self.seed,
            **self.subject.setup,
            "weight": self.subject.start,
        }

    def _progress(self, target: Path | None) -> Progress:
        """What is saved, if it is this tuning's. Features added since it began stay out of it."""
        if target is None or (saved := Progress.read(_progress_file(target))) is None:
            return Progress(self._setup(self.subject.usual_deals), self.subject.scale, [])
        now = self._setup(saved.setup["deals"])
        then = {"game": now["game"]} | completed_settings(saved.setup, now)  # format 1 has no game
        start = self.subject.resumed_start(then["weight"])
        weights = {name: w for name, w in start.items() if w or name in then["weight"]}
        what = f"since {_progress_file(target)} was begun, the tuning"
        check_same(what, then, now | {"weight": weights}, "Use another --out.")
        return saved._replace(setup=then)

    def _evolution(self, progress: Progress, generations: int) -> Evolution:
        start = progress.setup["weight"]
        free = {name: start[name] for name in self.subject.only or start}
        return Evolution(free, self.seed, progress.fitness[:generations], progress.scale)

    def _earlier_results(self, progress: Progress) -> Iterator[Weights]:
        """All that this tuning may have saved so far."""
        start, evolution = progress.setup["weight"], self._evolution(progress, 0)
        for trials in progress.fitness:
            evolution.propose()
            evolution.learn(trials)
            yield from (start | evolution.best, start)

    def _check_output(self, target: Path, progress: Progress) -> None:
        """Refuse to replace a file that this tuning did not write."""
        self.subject.text(self.subject.start, target.parent)  # not every player can be written
        if not target.exists():
            return
        ours = (self.subject.text(each, target.parent) for each in self._earlier_results(progress))
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if _contents(target.read_text("utf-8-sig", "replace")) in map(_contents, ours):
                return
        begun = bool(progress.fitness)
        cause = "has been edited" if begun else "is already there, and tuning did not make it"
        raise InputError(f"{target} {cause}. Move it away, or use another --out.")

    def _generation(self, runner: Runner, evolution: Evolution, progress: Progress) -> float:
        """Returns the generation's mean win rate."""
        start, count = progress.setup["weight"], progress.setup["deals"]
        first = FIRST_TRAINING_DEAL + len(evolution.history) * count
        deals = NumberedDeals(range(first, first + count))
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

    def _fit(self, runner: Runner, progress: Progress, target: Path | None) -> Weights:
        evolution = self._evolution(progress, self.generations)
        done = len(evolution.history)
        with progress_bar("tuning", self.generations, " generations", runner.progress, done) as bar:
            while len(evolution.history) < self.generations:
                win_rate = self._generation(runner, evolution, progress)
                if target:
                    progress._replace(fitness=evolution.history).write(_progress_file(target))
                bar.set_postfix_str(f"wins {win_rate:.1%}", refresh=False)
                bar.update()
        return {**progress.setup["weight"], **evolution.best}

    def _against_start(
        self, runner: Runner, weights: Weights, first: int, count: int
    ) -> Comparison:
        """Both play at the player's own budget."""
        players = self.subject.tuned(weights), self.subject.player
        return compared(runner, self.game, players, range(first, first + count), self.seed)

    def run(self, runner: Runner, target: Path | None) -> TuningResult:
        """With a target, the tuned player is written there, and tuning resumes from beside it."""
        if target:
            check_output_file(target, (self.ending,))
        progress = self._progress(target)
        if target:
            self._check_output(target, progress)
        if target and progress.fitness:
            progress.write(_progress_file(target))  # an older format holds the player's source
        fitted, deals = self._fit(runner, progress, target), progress.setup["deals"]
        first_fresh = FIRST_TRAINING_DEAL + self.generations * deals
        choice_deals = max(self.test_deals, _GENERATIONS_IN_A_TEST * deals)
        choice = self._against_start(runner, fitted, first_fresh, choice_deals)
        kept_start = not _shows_a_gain(choice)
        chosen = progress.setup["weight"] if kept_start else fitted
        if target:
            write_text(target, self.subject.text(chosen, target.parent))
        gain = self._against_start(runner, chosen, 1, self.test_deals)
        player, values = self.subject.tuned(chosen), self.subject.values(chosen)
        return TuningResult(player, values, kept_start, choice_deals, gain)
