"""Fits players to games that the shipped weights were not made for.

Running this module makes the shipped fits again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.plugins.toml_players import player_text
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Columns, Request
from pauchok.engine.search.families import FAMILIES, fingerprint
from pauchok.engine.search.weights import has_fitted_weights, shipped_weights
from pauchok.engine.storage.tables import DEAL_FIELDS, GAME_FIELDS, RowKind, Series
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.fits import Fits, shipped_paths
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.evolution import Weights
from pauchok.engine.training.linear import Sizes, fit_from, measure_fitness, warm_start
from pauchok.engine.writing import write_text

FOR_A_GAME = {design.GREEDY: Sizes(20, 1000), design.PLANNER: Sizes(20, 300)}
FOR_A_CHANGE = Sizes(10, 120, budget=40)

_SEED = 0
_WEIGHTS = RowKind("fits", pa.schema(GAME_FIELDS | DEAL_FIELDS | {"weights": pa.string()}), 1)


def _best_start(kind: str, game: Game, sizes: Sizes) -> Weights:
    """A short fit gets little further than its start, so every shipped set of weights is tried."""
    starts = [warm_start(game, shipped_weights(kind, family)) for family in FAMILIES]
    starts = [start for place, start in enumerate(starts) if start not in starts[:place]]
    deals = next(training_batches(_SEED + 1, sizes.deals))
    scores = measure_fitness(kind, game, starts, deals, sizes.budget, _SEED)
    return starts[int(np.argmax(scores))]


@dataclass(frozen=True)
class Fit:
    """A task whose one row is a whole fit, so that the runner spreads the fits over its workers."""

    player_kind: str
    game: Game
    sizes: Sizes
    kind = _WEIGHTS

    @property
    def series(self) -> Series:
        return Series(_WEIGHTS.name, self.game)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        kind, game = self.player_kind, self.game
        sizes = self.sizes._replace(deals=self.sizes.deals // game.variant.decks)
        weights = fit_from(kind, game, _best_start(kind, game, sizes), sizes, _SEED)
        name = design.fitted_name(kind, game)
        player = CompiledPlayer(name, kind, {}, weights, False, fitted_to=fingerprint(game))
        return {"weights": [player_text(player, Path())]}

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


def _save_fits(runner: Runner, wanted: Mapping[Path, Fit]) -> None:
    paths = list(wanted)
    requests = [Request(fit, deal_range(1, 1)) for fit in wanted.values()]
    with progress_bar("fitting", len(wanted), " players", runner.progress) as bar:

        def save(index: int, rows: pa.Table) -> None:
            write_text(paths[index], rows["weights"][0].as_py())
            bar.update()

        runner.run(requests, save, passing=True)


def make_missing(runner: Runner, fits: Fits, wanted: Iterable[Fit]) -> None:
    """Those that are neither built in, nor shipped, nor stored."""
    missing: dict[Path, Fit] = {}
    for fit in wanted:
        kind, game = fit.player_kind, fit.game
        if not has_fitted_weights(kind, game) and not fits.find(kind, game):
            missing.setdefault(fits.stored_path(kind, game), fit)
    if missing:
        _save_fits(runner, missing)


def rebuild_shipped() -> None:
    wanted = {
        path: Fit(design.PLANNER, game, FOR_A_CHANGE) for game, path in shipped_paths().items()
    }
    with Runner(progress=True) as runner:
        _save_fits(runner, wanted)


if __name__ == "__main__":
    rebuild_shipped()
