"""A training that keeps its progress in the network's own file, and goes on from there."""

import contextlib
import importlib.util
import math
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from pauchok.engine.errors import InputError
from pauchok.engine.players.expert.network_files import NetworkFile, ValueModel
from pauchok.engine.running.runner import progress_bar
from pauchok.engine.search.families import fingerprint
from pauchok.engine.storage.changes import check_same
from pauchok.engine.training.configs import BATCHES, TrainingConfig
from pauchok.engine.training.selfplay import train, untrained_model
from pauchok.engine.writing import check_output_file, replacing

_SECONDS_BETWEEN_SAVES = 30


class TrainingRecord(msgspec.Struct):
    setup: dict[str, Any]  # what must be the same for training to resume
    generations: int = 0
    seconds: float = 0.0


def check_pytorch() -> None:
    if importlib.util.find_spec("torch") is None:
        raise InputError(
            "training a network needs PyTorch. Install it with: pip install 'pauchok[train]'"
        )


def _contents(path: Path) -> bytes | None:
    return NetworkFile.at(path).data if os.path.lexists(path) else None


def replace_network(target: Path | None, old: NetworkFile | None, new: NetworkFile) -> NetworkFile:
    """Refuses if the target no longer holds the old network. With no target, nothing is written."""
    if target and _contents(target) not in (None, old and old.data):
        raise InputError(f"{target} was changed by something else during training. It is left so.")
    if target:
        with replacing(target) as file:
            file.write(new.data)
    return new


@dataclass(frozen=True)
class Training:
    """It ends at whichever limit comes first. Both count what was done before an interruption."""

    config: TrainingConfig
    start: NetworkFile | None  # none, to start from the planner's score
    generations: float = math.inf
    seconds: float = math.inf

    @property
    def _setup(self) -> dict[str, Any]:
        config = self.config
        return {
            "game": fingerprint(config.games[0]),
            "seed": config.seed,
            "deals": BATCHES * config.batch_size,
            "budget": config.budget,
            "first network": self.start and self.start.digest,
        }

    def _record_in(self, saved: NetworkFile) -> TrainingRecord:
        try:
            record = msgspec.convert(saved.model().training, TrainingRecord)
        except (InputError, msgspec.ValidationError):
            raise InputError(
                f"{saved.name} is already there, and this training did not make it. Move it away, "
                "or use another --out."
            ) from None
        what = f"since {saved.name} was begun, the training"
        check_same(what, record.setup, self._setup, "Use another --out.")
        return record

    def _share_done(self, record: TrainingRecord) -> float:
        return min(1, max(record.generations / self.generations, record.seconds / self.seconds))

    def _first_model(self, saved: NetworkFile | None) -> ValueModel:
        file = saved or self.start
        return file.model() if file else untrained_model(self.config)

    def run(self, target: Path | None, jobs: int, shown: bool) -> NetworkFile:
        if target:
            check_output_file(target, (".npz",))
        check_pytorch()
        saved = NetworkFile.at(target) if target and os.path.lexists(target) else None
        record = self._record_in(saved) if saved else TrainingRecord(self._setup)
        if saved and self._share_done(record) == 1:
            return saved
        generations = train(self.config, self._first_model(saved), record.generations, jobs)
        done = int(100 * self._share_done(record))
        saved_at, clock = -math.inf, time.monotonic()
        bar = progress_bar("training", 100, "%", shown, done)
        with contextlib.closing(generations), bar:
            while True:
                model, win_rate = next(generations)
                record.generations += 1
                record.seconds += time.monotonic() - clock
                clock, share = time.monotonic(), self._share_done(record)
                games = record.generations * record.setup["deals"]
                bar.set_postfix_str(f"{games:,} games, wins {win_rate:.0%}", refresh=False)
                bar.update(int(100 * share) - bar.n)
                if share == 1 or clock > saved_at + _SECONDS_BETWEEN_SAVES:
                    model = model._replace(training=msgspec.to_builtins(record))
                    network = NetworkFile.of(str(target or "the trained network"), model)
                    saved, saved_at = replace_network(target, saved, network), clock
                    if share == 1:
                        return saved
