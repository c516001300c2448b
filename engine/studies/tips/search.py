"""The search for the best short list: mutate the best so far, and race the mutants on new deals."""

import dataclasses
import logging
import math
import random
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.game.openings import work_in
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.plugins.toml_players import player_text
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.search.facts import WORDS
from pauchok.engine.search.families import fingerprint
from pauchok.engine.search.tip_lists import Tips, parse_tips
from pauchok.engine.storage.changes import check_same
from pauchok.engine.studies.tips.mutations import Mutator, Vocabulary, shortened, simplifications
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import check_output_file, check_replaceable, short_digest, write_text

FORMAT_VERSION = 1
_MUTANTS = 100
# Successive halving: the deals that a list has played by the end of a round, and how many go on.
_ROUNDS = ((100, 40), (500, 14), (2000, 5), (6000, 3))
_DEALS_A_GENERATION = _ROUNDS[-1][0]
_DEALS_A_SEED = 10**9
_MOST_SHUFFLING = 40  # moves for one new card; a list that needs more has lost
_MOST_PRUNINGS = 12
_PRUNING_TIME = 0.15  # on top of the time limit, as a share of it
_CAUTION = 0.7  # standard errors

# Each is the share of its fitness that a list pays.
_COST_OF_A_WORD = 0.0015
_COST_OF_A_MOVE = 0.001
_SHARE_WITH_A_WASTE = 0.25  # of that cost, since most moves then only turn the stock


class SearchProgress(msgspec.Struct):
    """The file from which a search resumes."""

    format_version: int
    setup: dict[str, object]
    generation: int
    best: list[list[dict[str, list[str]]]]
    written: list[str]  # digests of the lists that this search has written to its target


def _records(lists: Iterable[Tips]) -> list[list[dict[str, list[str]]]]:
    return [[tip.to_record() for tip in tips] for tips in lists]


def _read_progress(path: Path) -> SearchProgress:
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=dict)
        check_format_version(saved.get("format_version"), FORMAT_VERSION, path)
        return msgspec.convert(saved, SearchProgress)
    except msgspec.DecodeError:
        raise InputError(
            f"{path} is not a record of a search for tips. Remove it, or use another --out."
        ) from None


def fitness(game: Game, tips: Tips, rows: pa.Table) -> NDArray[np.float64]:
    """Of each game: 1 for a win, less the charges. Near misses count a little, for hard games."""
    turned_up, removed, moves = (
        rows[name].to_numpy() for name in ("turned_up", "removed", "move_count")
    )
    done = (turned_up + removed) / work_in(game.variant)
    moves = moves * (_SHARE_WITH_A_WASTE if game.variant.has_waste else 1)
    words = sum(len(tip.terms) for tip in tips)
    charges = _COST_OF_A_MOVE * (moves + np.mean(moves) / 2) + _COST_OF_A_WORD * words
    return np.asarray(done * done * done / (1 + charges))


def _patience(game: Game) -> int:
    """It allows for the moves that end a won game, which show no new card either."""
    variant = game.variant
    going_up = variant.cards if variant.one_by_one else 0
    return _MOST_SHUFFLING + going_up + (variant.stock if variant.has_waste else 0)


def _cautious_gain(gains: NDArray[np.float64]) -> float:
    """Large changes are mostly harmful, and would crowd out small gains by their luck alone."""
    return float(np.mean(gains) - _CAUTION * np.std(gains) / math.sqrt(len(gains)))


@dataclasses.dataclass(frozen=True)
class TipSearch:
    start: CompiledPlayer
    game: Game
    count: int
    generations: int
    seconds: float
    seed: int

    def _race(self, runner: Runner, lists: Iterable[Tips], generation: int) -> list[Tips]:
        """The best few, best first. The first list given runs to the end, as the one to beat."""
        first = FIRST_TRAINING_DEAL + _DEALS_A_GENERATION * generation
        first += _DEALS_A_SEED * (self.seed % _DEALS_A_SEED)
        played: dict[Tips, list[pa.Table]] = {tips: [] for tips in lists}
        holder, running, done = next(iter(played)), list(played), 0
        trial = dataclasses.replace(self.start, options={"patience": _patience(self.game)})
        for deals, places in _ROUNDS:
            running += [holder] * (holder not in running)
            batch = NumberedDeals(range(first + done, first + deals))
            requests = [Request(Play(self.game, trial.with_tips(t), 0), batch) for t in running]
            for tips, rows in zip(running, runner.tables(requests, passing=True), strict=True):
                played[tips].append(rows)
            so_far = {tips: pa.concat_tables(played[tips]) for tips in running}
            scores = {tips: fitness(self.game, tips, so_far[tips]) for tips in running}
            running.sort(key=lambda tips: -_cautious_gain(scores[tips] - scores[holder]))
            # Of the lists that played the very same games, only the best goes on.
            by_play: dict[bytes, Tips] = {}
            for tips in running:
                by_play.setdefault(so_far[tips]["move_count"].to_numpy().tobytes(), tips)
            running, done = list(by_play.values())[:places], deals
        return running

    def _next_generation(self, runner: Runner, best: list[Tips], generation: int) -> list[Tips]:
        own = [t for tip in self.start.tips for t in tip.terms if t.word not in WORDS]
        rng = random.Random(f"{self.seed} {generation}")
        mutator = Mutator(Vocabulary.of(self.game, own), self.count, rng)
        mutants = [mutator.mutant(rng.choice([best[0], *best])) for _ in range(_MUTANTS)]
        return self._race(runner, [*best, *mutants], generation)

    def _pruned(self, runner: Runner, tips: Tips, generation: int) -> Tips:
        """Without the words that do not earn their charge."""
        deadline = time.monotonic() + _PRUNING_TIME * self.seconds
        for step in range(_MOST_PRUNINGS):
            if time.monotonic() > deadline:
                break
            simpler = self._race(runner, [tips, *simplifications(tips)], generation + step)[0]
            if simpler == tips:
                break
            tips = simpler
        return tips

    def _fresh_progress(self) -> SearchProgress:
        start = self.start.tips_in(self.game)
        setup = {"game": dict(self.game.variant.keys), "suits": self.game.suits}
        setup |= {"count": self.count, "seed": self.seed, "start": self.start.settings}
        return SearchProgress(
            FORMAT_VERSION, dict(setup), 0, _records(shortened(start, self.count)), []
        )

    def _progress(self, target: Path) -> SearchProgress:
        """What is saved beside the target. A file that this search did not write is kept safe."""
        check_output_file(target, (".toml",))
        progress, path = self._fresh_progress(), target.with_suffix(".progress.json")
        if path.exists():
            fresh, progress = progress, _read_progress(path)
            what = f"since {path} was begun, the search"
            check_same(what, progress.setup, fresh.setup, "Use another --out.")
        written = progress.written
        check_replaceable(target, "this search", lambda data: short_digest(data) in written)
        return progress

    def run(self, runner: Runner, target: Path | None) -> CompiledPlayer:
        """With a target, the list is written there, and the search resumes from beside it."""
        progress = self._progress(target) if target else self._fresh_progress()

        def save() -> None:
            if target:
                text = msgspec.json.encode(progress).decode()
                write_text(target.with_suffix(".progress.json"), text + "\n")

        deadline, best = time.monotonic() + self.seconds, list(map(parse_tips, progress.best))
        total, shown = max(self.generations, progress.generation), runner.progress
        with progress_bar("searching", total, " generations", shown, progress.generation) as bar:
            while progress.generation < total and time.monotonic() < deadline:
                best = self._next_generation(runner, best, progress.generation)
                progress.generation, progress.best = progress.generation + 1, _records(best)
                save()
                bar.update()
        if progress.generation < total:
            logging.getLogger("pauchok").info(
                f"Time ran out after {progress.generation:,} of {total:,} generations."
                + " The same command goes on from there." * bool(target)
            )
        found = dataclasses.replace(
            self.start.with_tips(self._pruned(runner, best[0], progress.generation)),
            name=target.stem if target else f"best-{self.count}",
            fitted_to=fingerprint(self.game),
        )
        if target:
            text = player_text(found, target.parent)
            progress.written.append(short_digest(text.encode()))
            save()
            write_text(target, text)
        return found
