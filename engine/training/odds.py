"""Fits the factors that turn the judge's chances into the expert's."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from pauchok.engine.analysis.calibration import ROUNDS, odds_round, with_odds_times
from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.analysis.losses import raw_losses_in
from pauchok.engine.analysis.luck import later_results, luck_in
from pauchok.engine.analysis.seen import watch
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import (
    new_move_log,
    new_stop_flag,
    numbered_openings,
    stream_seeds,
)
from pauchok.engine.search.weights import FORMAT_VERSION
from pauchok.engine.training.deals import training_batch

GAMES = 300
_BATCH = 10


def _forecasts(game: Game, deals: Longs) -> Iterator[tuple[int, float, float]]:
    """At the start and after each new card: the deals to come, the chance that a review would
    show, and the result less the later luck.
    """
    openings, log = numbered_openings(game, deals), new_move_log(len(deals))
    seeds, judge = stream_seeds(0, deals.astype(np.uint64)), Judge(game, Effort(), new_stop_flag())
    results = CompiledPlayer("expert", "expert").play(game, openings, seeds, moves=log)
    for opening, moves, count in zip(openings, log, results["move_count"], strict=True):
        seen = watch(game, unpacked(opening), moves[:count].tolist())
        luck, chances = luck_in(judge, seen).moves, raw_losses_in(judge, seen).chances
        for made, result in later_results(seen.won, luck.tolist()):
            yield odds_round(game, seen.view(made)), chances[made], result


def fit_odds(game: Game, games: int, seed: int, jobs: int) -> list[float]:
    """A factor for each number of deals to come. It grows by the same share with each."""
    batches = [training_batch(seed, _BATCH, number) for number in range(-(-games // _BATCH))]
    with ThreadPoolExecutor(jobs) as pool:
        found = pool.map(lambda deals: list(_forecasts(game, deals)), batches)
        rounds, chances, results = np.array([row for rows in found for row in rows]).T
    # With no face-down card, the solver gives the chance at the last deal exactly.
    first = 0 if game.variant.face_down else 2

    def factors(logs: NDArray[np.float64], deals: NDArray[Any]) -> NDArray[np.float64]:
        return np.where(deals < first, 1.0, np.exp(logs[0] + logs[1] * deals))

    fit = least_squares(
        lambda logs: with_odds_times(factors(logs, rounds), chances) - results, [0, 0]
    )
    return list(factors(fit.x, np.arange(ROUNDS)).round(2).tolist())


def odds_text(factors: dict[str, list[float]]) -> str:
    lines = [f"{family} = {own}" for family, own in factors.items()]
    return "\n".join([f"format_version = {FORMAT_VERSION}", "", "[factors]", *lines, ""])
