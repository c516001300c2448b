"""Playing candidates with the designer's player, and with the two that measure skill."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.runner import Runner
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


def play_trials(
    runner: Runner,
    candidates: Sequence[Candidate],
    testers: Testers,
    deals: Deals,
    seed: int,
    title: str,
) -> list[GameTrial]:
    """A player with two of the three roles plays once."""
    players = {player.name: player for player in testers}
    requests = {
        (candidate, name): Request(Play(candidate.game, player, seed), deals)
        for candidate in candidates
        for name, player in players.items()
    }
    rows = dict(zip(requests, runner.tables(list(requests.values()), title), strict=True))
    return [
        GameTrial.of(each, *(rows[each, player.name] for player in testers)) for each in candidates
    ]
