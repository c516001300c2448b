"""Playing candidates with the designer's player, and with the two that measure skill."""

import dataclasses
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.executors import checked_jobs
from pauchok.engine.running.runner import Runner, progress_bar
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import Estimate, wilson
from pauchok.engine.statistics.paired import paired_difference
from pauchok.engine.studies.design.candidates import Candidate
from pauchok.engine.studies.rates import won_length, won_moves

Wins = NDArray[np.bool_]


def _rate(won: Wins) -> Estimate:
    return wilson(int(won.sum()), len(won))


def _won(rows: pa.Table) -> Wins:
    return np.asarray(rows["won"].to_numpy())


class GameTrial(NamedTuple):
    """One candidate's results on one range of deals."""

    candidate: Candidate
    deals: int
    rate: Estimate  # the designer's player's
    moves: float  # in a game that it won
    planner_rate: Estimate
    greedy_rate: Estimate
    skill_gap: Estimate
    won_by_any: Wins

    @classmethod
    def of(cls, candidate: Candidate, own: pa.Table, *yardsticks: pa.Table) -> "GameTrial":
        won, planner, greedy = map(_won, (own, *yardsticks))
        only_planner, only_greedy = int((planner & ~greedy).sum()), int((greedy & ~planner).sum())
        return cls(
            candidate,
            deals=len(won),
            rate=_rate(won),
            moves=won_length(won_moves(own), int(won.sum())),
            planner_rate=_rate(planner),
            greedy_rate=_rate(greedy),
            skill_gap=paired_difference(only_planner, only_greedy, len(won)),
            won_by_any=won | planner | greedy,
        )


class Testers(NamedTuple):
    own: AnyPlayer
    planner: AnyPlayer
    greedy: AnyPlayer


Lineups = Mapping[Candidate, Testers]


def _quickly_fitted(player: AnyPlayer, game: Game) -> AnyPlayer:
    """Under another name, so that its stored games are not taken for the fully fitted one's."""
    if not isinstance(player, CompiledPlayer):
        return player
    return dataclasses.replace(player.with_quick_fit(game), name=f"{player.name} (quick fit)")


def quick_lineups(runner: Runner, candidates: Sequence[Candidate], testers: Testers) -> Lineups:
    """With a quick fit in place of each full one, which would cost too much for every candidate."""

    def lineup(candidate: Candidate) -> Testers:
        return Testers(*(_quickly_fitted(player, candidate.game) for player in testers))

    lineups, pool = {}, ThreadPoolExecutor(checked_jobs(runner.jobs))
    try:
        with progress_bar("fitting", len(candidates), " games", runner.progress) as bar:
            for candidate, fitted in zip(candidates, pool.map(lineup, candidates), strict=True):
                lineups[candidate] = fitted
                bar.update()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return lineups


def play_trials(
    runner: Runner, lineups: Lineups, deals: Deals, seed: int, title: str
) -> dict[Candidate, GameTrial]:
    """A player with two of the three roles plays once."""
    requests = {
        (candidate, player.name): Request(Play(candidate.game, player, seed), deals)
        for candidate, testers in lineups.items()
        for player in testers
    }
    rows = dict(zip(requests, runner.tables(list(requests.values()), title), strict=True))
    return {
        candidate: GameTrial.of(candidate, *(rows[candidate, player.name] for player in testers))
        for candidate, testers in lineups.items()
    }
