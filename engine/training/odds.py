"""Fits the factors that turn the judge's chances into the expert's."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from pauchok.engine.analysis.calibration import odds_round, with_odds_times
from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.analysis.luck import luck_in
from pauchok.engine.analysis.seen import watch
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.network_files import ODDS_ROUNDS, NetworkFile
from pauchok.engine.players.games import (
    new_move_log,
    new_stop_flag,
    numbered_openings,
    stream_seeds,
)
from pauchok.engine.search.families import fingerprint
from pauchok.engine.training.deals import last_training_deals

CALIBRATION_GAMES = {1: 200, 2: 30}  # by the number of decks
_BATCH = 5
_PRIOR = 0.5  # holds the factors near 1 where the games say little


def _forecasts(
    game: Game, network: NetworkFile, expert: CompiledPlayer, deals: Longs
) -> Iterator[tuple[int, float, float]]:
    """Before each new card: the round, the judge's chance, and the result less the luck to come."""
    openings, log = numbered_openings(game, deals), new_move_log(len(deals))
    results = expert.play(game, openings, stream_seeds(0, deals.astype(np.uint64)), moves=log)
    judge = Judge(game, Effort(), new_stop_flag(), network)
    for opening, moves, count in zip(openings, log, results["move_count"], strict=True):
        seen = watch(game, unpacked(opening), moves[:count].tolist())
        luck = luck_in(judge, seen).moves
        for made in np.flatnonzero(luck).tolist():
            view, result = seen.view(made), seen.won - luck[made:].sum()
            yield odds_round(game, view), judge.expected(view, seen.moves[made]), result


def fit_odds(game: Game, forecasts: NDArray[np.float64]) -> list[float]:
    """A factor for each number of deals to come. It grows by the same share with each."""
    rounds, chances, results = forecasts.reshape(-1, 3).T
    # With no face-down card, the solver gives the chance at the last deal exactly.
    first = 0 if game.variant.face_down else 2

    def factors(logs: NDArray[np.float64], deals: NDArray[Any]) -> NDArray[np.float64]:
        return np.where(deals < first, 1.0, np.exp(logs[0] + logs[1] * deals))

    def errors(logs: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.append(with_odds_times(factors(logs, rounds), chances) - results, _PRIOR * logs)

    fitted = factors(least_squares(errors, [0, 0]).x, np.arange(ODDS_ROUNDS))
    return [float(f"{factor:.3g}") for factor in fitted]


def with_fitted_odds(
    network: NetworkFile, game: Game, games: int, seed: int, jobs: int, plays: bool = True
) -> NetworkFile:
    """The network, calibrated on the expert's games. Unless it `plays` them, it only judges."""
    expert = CompiledPlayer("expert", "expert", network=network if plays else None)
    batches = np.array_split(last_training_deals(seed, games), -(-games // _BATCH))
    with ThreadPoolExecutor(jobs) as pool:
        found = pool.map(lambda deals: list(_forecasts(game, network, expert, deals)), batches)
        factors = fit_odds(game, np.array([row for rows in found for row in rows]))
    model = network.model()
    odds = {**model.odds, fingerprint(game): factors}
    return NetworkFile.of(network.name, model._replace(odds=odds))
