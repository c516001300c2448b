"""One network's training folder: the network so far, and all that is needed to go on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pauchok.engine.errors import InputError
from pauchok.engine.players.expert.network_files import ValueModel, model_bytes
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.training.learning import Learner
from pauchok.engine.training.samples import Samples
from pauchok.engine.writing import check_writable, replacing

FORMAT_VERSION = 1
NETWORK_FILE = "network.npz"
_SAMPLES_FILE = "lessons-{}.npz"
# The names under which the format holds some settings.
_STORED_NAMES = {
    "parent": "teacher",
    "rollout_budget": "scout_budget",
    "rollouts": "samples",
    "bootstrap": "trust",
}
_KEPT = ("weights", "mean", "square")


def _save(path: Path, **arrays: Any) -> None:
    with replacing(path) as file:
        np.savez(file, format_version=FORMAT_VERSION, **arrays)


def _load(path: Path) -> dict[str, Any]:
    with np.load(path) as arrays:
        check_format_version(arrays["format_version"].item(), FORMAT_VERSION, path)
        return dict(arrays)


class Checkpoint:
    """`settings` are all that decides the training. With others, the folder cannot be resumed."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        check_writable(folder)
        self._folder = folder
        self._settings = json.dumps({_STORED_NAMES.get(k, k): v for k, v in settings.items()})
        self._progress = folder / "progress.npz"

    def _samples_path(self, generation: int) -> Path:
        return self._folder / _SAMPLES_FILE.format(generation)

    def resume(self, learner: Learner) -> list[float]:
        """Bring the learner to where training stopped. Returns each generation's win rate."""
        if not self._progress.exists():
            return []
        saved = _load(self._progress)
        if saved["settings"] != self._settings or saved["weights"].shape != learner.weights.shape:
            raise InputError(
                f"{self._folder} holds a training with other settings. Choose another --out, or "
                "delete that folder."
            )
        for name in _KEPT:
            getattr(learner, name)[:] = saved[name]
        return list(saved["win_rates"])

    def samples(self, generation: int) -> list[Samples]:
        saved = _load(self._samples_path(generation))
        parts = (np.split(saved[name], saved["ends"][:-1]) for name in Samples._fields)
        return list(map(Samples, *parts))

    def save_samples(self, generation: int, batches: list[Samples]) -> None:
        positions, labels = map(np.concatenate, zip(*batches, strict=True))
        ends = np.cumsum([len(batch.labels) for batch in batches])
        _save(self._samples_path(generation), positions=positions, labels=labels, ends=ends)

    def save_progress(self, learner: Learner, model: ValueModel, win_rates: list[float]) -> None:
        with replacing(self._folder / NETWORK_FILE) as file:
            file.write(model_bytes(model))
        kept = {name: getattr(learner, name) for name in _KEPT}
        _save(self._progress, settings=self._settings, win_rates=win_rates, **kept)

    def keep_samples(self, generations: range) -> None:
        """Delete the others."""
        saved = set(self._folder.glob(_SAMPLES_FILE.format("[0-9]*")))
        for path in saved - set(map(self._samples_path, generations)):
            path.unlink()
