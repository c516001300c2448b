"""Choosing among close ends by successive halving over imagined cards."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Words, at, kernel, routine
from pauchok.engine.players.ends import end_deals
from pauchok.engine.players.expert.lookahead import (
    RolloutSearch,
    chance_after,
    first_to_show,
    is_before_last_cards,
    needs_reshuffle,
    opinion_of,
    shuffle_unseen,
    solved_after,
)
from pauchok.engine.players.planner import Planner, shows_a_card

_MARGIN = 0.1  # ends this much less likely to win than the best are not sampled
_FEWER_FOR_ONE_CARD = 4  # times: lines differ far less by what one card brings than by a deal
_FEWER_FOR_THE_SOLVER = 2  # times, as each of its samples costs ten of the network's
_LEAST_PRIOR_SAMPLES = 8  # with less weight on the network's chance, a few samples do harm
_FINALISTS = 12  # that the solver decides between
_OUT = _NOT_TRIED = -1.0


class SuccessiveHalving(NamedTuple):
    samples: int  # for each end in the first round before a deal, when the game is in the balance
    totals: NDArray[np.float64]  # by rank: the sum of an end's chances so far
    chances: NDArray[np.float64]  # by rank, then by the card that the end turns up


def new_halving(ends: int, samples: int) -> SuccessiveHalving:
    return SuccessiveHalving(samples, np.zeros(ends), np.zeros((ends, FACES)))


@kernel
def prior_rounds(samples: int) -> float:
    """What was known before the sampling counts as this many first rounds."""
    return max(1.0, _LEAST_PRIOR_SAMPLES / samples)


@kernel
def samples_for(most: float, chance: float) -> int:
    """Fewer in a game that is all but won or lost."""
    return int(0.5 + most * 2 * math.sqrt(chance * (1 - chance)))


@kernel
def _enter_close_ends(halving: SuccessiveHalving, planner: Planner) -> int:
    """Each starts with the network's chance as its prior. Returns how many there are."""
    entered, least = 0, opinion_of(planner, 0) - _MARGIN
    for rank in range(len(halving.totals)):
        halving.totals[rank] = _OUT
        if shows_a_card(planner, rank) and opinion_of(planner, rank) >= least:
            halving.totals[rank] = opinion_of(planner, rank)
            entered += 1
            for face in range(FACES):
                halving.chances[rank, face] = _NOT_TRIED
    return entered


@kernel
def _scale_totals(halving: SuccessiveHalving, factor: float) -> None:
    for rank in range(len(halving.totals)):
        halving.totals[rank] *= 1 if halving.totals[rank] == _OUT else factor


@kernel
def _add_sample(
    halving: SuccessiveHalving,
    planner: Planner,
    rollout: RolloutSearch,
    rules: Rules,
    draw: tuple[int, int, bool],
    stream: Words,
) -> None:
    """Add one sample to each running end. One that turns a card up is searched once a face."""
    unseen, sample, by_solver = draw
    face = at(first_to_show(rollout, unseen, sample))
    totals, chances = halving.totals, halving.chances
    for rank in range(len(totals)):
        if totals[rank] == _OUT:
            continue
        if by_solver:
            chances[rank, face] = solved_after(rollout, rules, planner, rank, unseen, sample)
        elif end_deals(planner.ends, rank) or chances[rank, face] == _NOT_TRIED:
            chance = chance_after(rollout, rules, planner, rank, unseen, sample, stream)
            chances[rank, face] = chance
        totals[rank] += chances[rank, face]


@kernel
def _drop_worst(halving: SuccessiveHalving) -> None:
    totals, worst = halving.totals, -1
    for rank in range(len(totals)):
        if totals[rank] != _OUT and (worst < 0 or totals[rank] <= totals[worst]):
            worst = rank
    totals[worst] = _OUT


@routine
def _halve_down_to(
    halving: SuccessiveHalving,
    planner: Planner,
    rollout: RolloutSearch,
    rules: Rules,
    view: Table,
    stream: Words,
    running: int,
    finishers: int,
    samples: float,
    by_solver: bool,
) -> int:
    """Each round keeps the better half and doubles its samples. Returns how many ends are left.

    `totals` holds mean chances before and after.
    """
    prior_samples = prior_rounds(halving.samples) * samples
    _scale_totals(halving, prior_samples)
    unseen = shuffle_unseen(rollout, rules, view, stream)
    done, per_round = 0, max(1, samples_for(samples, opinion_of(planner, 0)))
    while running > finishers:
        for sample in range(done, done + per_round):
            if needs_reshuffle(unseen, sample):
                shuffle_unseen(rollout, rules, view, stream)
            _add_sample(halving, planner, rollout, rules, (unseen, sample, by_solver), stream)
        for _ in range(running // 2):
            _drop_worst(halving)
        running -= running // 2
        done += per_round
        per_round *= 2
    _scale_totals(halving, 1 / (prior_samples + done))
    return running


@routine
def successive_halving(
    halving: SuccessiveHalving,
    planner: Planner,
    rollout: RolloutSearch,
    rules: Rules,
    view: Table,
    stream: Words,
) -> int:
    """The winner's rank. If the deal will leave only the last cards, the solver decides a final."""
    running = _enter_close_ends(halving, planner)
    samples = halving.samples / (1 if end_deals(planner.ends, 0) else _FEWER_FOR_ONE_CARD)
    finishers = _FINALISTS if is_before_last_cards(rules, view, 1) else 1
    by_solver = False
    while running > 1:
        running = _halve_down_to(
            halving, planner, rollout, rules, view, stream, running, finishers, samples, by_solver
        )
        finishers, samples, by_solver = 1, samples / _FEWER_FOR_THE_SOLVER, True
    winner = 0
    while halving.totals[winner] == _OUT:
        winner += 1
    return winner
