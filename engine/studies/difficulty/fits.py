"""Players fitted to the games that the built-in weights were not made for.

A fit is a TOML player in the report's folder. Those for the main games with one rule changed are
shipped, and running this module makes them again.
"""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer, is_rebuildable
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.specs import AnyPlayer, parse_player
from pauchok.engine.plugins.toml_players import player_text
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Columns, Request
from pauchok.engine.search.weights import (
    DATA,
    FAMILIES,
    fingerprint,
    has_fitted_weights,
    shipped_weights,
)
from pauchok.engine.storage.tables import DEAL_FIELDS, GAME_FIELDS, RowKind, Series
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.changes import changed_games
from pauchok.engine.training.deals import training_batches
from pauchok.engine.training.evolution import Weights
from pauchok.engine.training.linear import Sizes, fit_from, measure_fitness, warm_start
from pauchok.engine.writing import write_text

SHIPPED = DATA / "changed-rules"
FOR_A_GAME = {design.GREEDY: Sizes(20, 1000), design.PLANNER: Sizes(20, 300)}
FOR_A_CHANGE = Sizes(10, 120, budget=40)

_SEED = 0
_WEIGHTS = RowKind("fits", pa.schema(GAME_FIELDS | DEAL_FIELDS | {"weights": pa.string()}), 1)


class Wanted(NamedTuple):
    player_kind: str
    game: Game
    sizes: Sizes

    @property
    def file_name(self) -> str:
        return _file_name(self.player_kind, self.game)


def _file_name(kind: str, game: Game) -> str:
    return f"{kind}-{design.file_stem(game)}.toml"


def _best_start(kind: str, game: Game, sizes: Sizes) -> Weights:
    """A short fit gets little further than its start, so every shipped set of weights is tried."""
    starts = [warm_start(game, shipped_weights(kind, family)) for family in FAMILIES]
    starts = [start for place, start in enumerate(starts) if start not in starts[:place]]
    deals = next(training_batches(_SEED + 1, sizes.deals))
    scores = measure_fitness(kind, game, starts, deals, sizes.budget, _SEED)
    return starts[int(np.argmax(scores))]


@dataclass(frozen=True)
class _Fit:
    """One whole fit is one row, so that the runner spreads the fits over its workers."""

    wanted: Wanted
    kind = _WEIGHTS

    @property
    def series(self) -> Series:
        return Series(_WEIGHTS.name, self.wanted.game)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        kind, game, sizes = self.wanted
        sizes = sizes._replace(deals=sizes.deals // game.variant.decks)
        weights = fit_from(kind, game, _best_start(kind, game, sizes), sizes, _SEED)
        name = design.fitted_name(kind, game)
        player = CompiledPlayer(name, kind, {}, weights, False, fitted_to=fingerprint(game))
        return {"weights": [player_text(player, Path())]}

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


def _fit_into(folder: Path, runner: Runner, wanted: list[Wanted]) -> None:
    requests = [Request(_Fit(each), deal_range(1, 1)) for each in wanted]
    with progress_bar("fitting", len(wanted), " players", runner.progress) as bar:

        def save(index: int, rows: pa.Table) -> None:
            write_text(folder / wanted[index].file_name, rows["weights"][0].as_py())
            bar.update()

        runner.run(requests, save, passing=True)


class Fits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "fits"

    def _find(self, kind: str, game: Game) -> Path | None:
        paths = (folder / _file_name(kind, game) for folder in (self._folder, SHIPPED))
        return next((path for path in paths if path.exists()), None)

    def make(self, runner: Runner, wanted: Iterable[Wanted]) -> None:
        """Fit those that are neither built in, nor shipped, nor stored."""
        lacking: dict[str, Wanted] = {}
        for each in wanted:
            kind, game, _ = each
            if not has_fitted_weights(kind, game) and not self._find(kind, game):
                lacking.setdefault(each.file_name, each)
        if lacking:
            _fit_into(self._folder, runner, list(lacking.values()))

    def player(self, role: str, game: Game) -> AnyPlayer:
        """The role's player, on fitted weights where there are any."""
        player = parse_player(role)
        if not isinstance(player, CompiledPlayer) or not (path := self._find(player.kind, game)):
            return player
        fitted = parse_player(path)
        assert isinstance(fitted, CompiledPlayer)
        player = player.with_weights({**fitted.weights, **player.weights})
        return dataclasses.replace(player, name=design.fitted_name(role, game))


def was_fitted(record: PlayerRecord, game: Game) -> bool:
    """Did this player's games use weights that were made for this game?"""
    if record.kind not in FOR_A_GAME:
        return False
    if (record.retired_from or record.name) == design.fitted_name(design.PROBE, game):
        return True
    if not is_rebuildable(record):
        return False
    player = CompiledPlayer.from_record(record)
    up_to_date = player.record(game).build == record.build
    return player.inherit and up_to_date and has_fitted_weights(record.kind, game)


def rebuild_shipped() -> None:
    changed = [other for game in design.MAIN_GAMES for other in changed_games(game).values()]
    lacking = [game for game in changed if not has_fitted_weights(design.PLANNER, game)]
    with Runner(progress=True) as runner:
        _fit_into(SHIPPED, runner, [Wanted(design.PLANNER, g, FOR_A_CHANGE) for g in lacking])


if __name__ == "__main__":
    rebuild_shipped()
