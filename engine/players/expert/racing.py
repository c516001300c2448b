"""Choosing among close ends by racing them over imagined cards.

All the ends in a race meet the same samples. An end drops out as soon as more samples are unlikely
to repay their time: because it is clearly behind the leader, or because the two hardly differ.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import Rules, deal_size
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Floats, Longs, Words, at, kernel, routine
from pauchok.engine.players.ends import end_deals
from pauchok.engine.players.expert.lookahead import (
    RolloutSearch,
    chance_after,
    first_to_show,
    needs_reshuffle,
    opinion_of,
    shuffle_unseen,
    solved_after,
    spread_unseen,
)
from pauchok.engine.players.planner import Planner, shows_a_card

_MARGIN = 0.1  # ends this much less likely to win than the best are not sampled
_FIRST_SAMPLES = 2
# A first guess at how far two ends differ in one sample of an even game, as a standard deviation.
_CARD_SPREAD, _DEAL_SPREAD, _SOLVER_SPREAD = 0.08, 0.17, 0.3
_GUESS_SAMPLES = 2  # what that guess counts as
_LEAST_BALANCE = 0.02
_CARD_PRIOR, _DEAL_PRIOR = 1.0, 5.0  # the samples that the network's chance counts as
_OUT = _NOT_TRIED = -math.inf


class Stage(NamedTuple):
    """The terms of one race."""

    rollout: RolloutSearch
    contenders: int
    price: float  # of one sample of one end, as a chance of a win
    trust: float = 1.0  # in the earlier estimates, as a multiple of that in the network's
    by_solver: bool = False


class Standings(NamedTuple):
    """Every array is by rank."""

    estimates: NDArray[np.float64]  # of a win; a race starts from them, and leaves better ones
    one_card: NDArray[np.bool_]  # does the end show a single card?
    running: NDArray[np.bool_]
    beaten_by: Longs  # the leader when the end dropped out
    gaps: NDArray[np.float64]  # behind that leader
    totals: NDArray[np.float64]
    samples: Floats  # then by sample
    by_face: Floats  # then by the one card that the end shows


class _Progress(NamedTuple):
    samples: int  # that each running end has had
    prior_samples: float
    cards_left: float  # the share of the unseen cards that no sample has shown first
    card_spread: float
    deal_spread: float


def new_standings(ends: int, samples: int) -> Standings:
    return Standings(
        estimates=np.zeros(ends),
        one_card=np.zeros(ends, np.bool_),
        running=np.zeros(ends, np.bool_),
        beaten_by=np.zeros(ends, np.int64),
        gaps=np.zeros(ends),
        totals=np.zeros(ends),
        samples=np.zeros((ends, samples), np.float32),
        by_face=np.zeros((ends, FACES), np.float32),
    )


@kernel
def most_samples(standings: Standings) -> int:
    return int(standings.samples.shape[1])


@kernel
def enter_close_ends(standings: Standings, planner: Planner, rules: Rules) -> None:
    """Each starts with the network's chance as its estimate."""
    least = opinion_of(planner, 0) - _MARGIN
    for rank in range(len(standings.estimates)):
        is_close = shows_a_card(planner, rank) and opinion_of(planner, rank) >= least
        standings.estimates[rank] = opinion_of(planner, rank) if is_close else _OUT
        standings.one_card[rank] = not end_deals(planner.ends, rank) or deal_size(rules) == 1


@kernel
def _line_up(standings: Standings, contenders: int) -> None:
    """The ends with the best estimates run, and the others are out for good."""
    estimates = standings.estimates
    for rank in range(len(estimates)):
        ahead = 0
        for other in range(len(estimates)):
            tied = estimates[other] == estimates[rank]
            ahead += other < rank if tied else estimates[other] > estimates[rank]
        standings.running[rank] = estimates[rank] != _OUT and ahead < contenders
    for rank in range(len(estimates)):
        estimates[rank] = estimates[rank] if standings.running[rank] else _OUT
        standings.totals[rank] = 0.0
        for face in range(FACES):
            standings.by_face[rank, face] = _NOT_TRIED


@kernel
def _all_show_one_card(standings: Standings) -> bool:
    for rank in range(len(standings.running)):
        if standings.running[rank] and not standings.one_card[rank]:
            return False
    return True


@kernel
def _mean(standings: Standings, rank: int, progress: _Progress) -> float:
    weighted = progress.prior_samples * standings.estimates[at(rank)] + standings.totals[at(rank)]
    return float(weighted / (progress.prior_samples + progress.samples))


@kernel
def _leader(standings: Standings, progress: _Progress) -> int:
    leader, best = 0, -math.inf
    for rank in range(len(standings.running)):
        if standings.running[rank] and _mean(standings, rank, progress) > best:
            leader, best = rank, _mean(standings, rank, progress)
    return leader


@kernel
def _paired_variance(standings: Standings, rank: int, leader: int, progress: _Progress) -> float:
    """Of the difference between two ends in one sample, as far as it is still to be learned."""
    ours, theirs = at(rank), at(leader)
    one_card = standings.one_card[ours] and standings.one_card[theirs]
    guess = progress.card_spread if one_card else progress.deal_spread
    mean = (standings.totals[ours] - standings.totals[theirs]) / max(progress.samples, 1)
    squares = _GUESS_SAMPLES * guess * guess
    for sample in range(progress.samples):
        deviation = standings.samples[ours, sample] - standings.samples[theirs, sample] - mean
        squares += deviation * deviation
    variance = squares / (max(progress.samples - 1, 0) + _GUESS_SAMPLES)
    return float(variance * progress.cards_left if one_card else variance)


@kernel
def expected_gain(gap: float, deviation: float) -> float:
    """The mean of max(0, X − gap) for a normal X, by a polynomial: `exp` is not portable."""
    if gap >= 4 * deviation:
        return 0.0
    left = 1 - gap / (4 * deviation)
    return 0.4 * deviation * left * left * left * left * left


@routine
def _drop_those_not_worth(standings: Standings, price: float, progress: _Progress) -> int:
    """An end runs on if doubling its samples should gain their price. Returns how many do."""
    leader, running = _leader(standings, progress), 1
    evidence = progress.prior_samples + progress.samples
    for rank in range(len(standings.running)):
        if not standings.running[rank] or rank == leader:
            continue
        gap = _mean(standings, leader, progress) - _mean(standings, rank, progress)
        variance = _paired_variance(standings, rank, leader, progress)
        if expected_gain(gap, math.sqrt(variance / (2 * evidence))) > price * evidence:
            running += 1
        else:
            standings.running[rank] = False
            standings.beaten_by[rank], standings.gaps[rank] = leader, gap
    return running


@routine
def _add_sample(
    standings: Standings,
    stage: Stage,
    planner: Planner,
    rules: Rules,
    unseen: int,
    sample: int,
    stream: Words,
) -> None:
    """Add one to each running end. An end that shows one card is searched once for each face."""
    rollout, by_face = stage.rollout, standings.by_face
    face = at(first_to_show(rollout, unseen, sample))
    for rank in range(len(standings.running)):
        if not standings.running[rank]:
            continue
        if stage.by_solver:
            by_face[rank, face] = solved_after(rollout, rules, planner, rank, unseen, sample)
        elif by_face[rank, face] == _NOT_TRIED or not standings.one_card[rank]:
            chance = chance_after(rollout, rules, planner, rank, unseen, sample, stream)
            by_face[rank, face] = chance
        standings.samples[rank, at(sample)] = by_face[rank, face]
        standings.totals[rank] += by_face[rank, face]


@kernel
def _progress(stage: Stage, chance: float, one_card: bool, samples: int, unseen: int) -> _Progress:
    """Ends differ most in an even game, and little in one that is all but won or lost."""
    balance = max(4 * chance * (1 - chance), _LEAST_BALANCE)
    deal_spread = _SOLVER_SPREAD * math.sqrt(balance) if stage.by_solver else _DEAL_SPREAD * balance
    prior_samples = stage.trust * (_CARD_PRIOR if one_card else _DEAL_PRIOR)
    cards_left = max(0.0, 1 - samples / unseen)
    return _Progress(samples, prior_samples, cards_left, _CARD_SPREAD * balance, deal_spread)


@kernel
def _revise_estimates(standings: Standings, winner_chance: float) -> None:
    """An end is behind the winner by its own gap, and by those of the ends that beat it."""
    for rank in range(len(standings.estimates)):
        if standings.estimates[rank] != _OUT:
            standings.estimates[rank], rival = winner_chance, rank
            while not standings.running[at(rival)]:
                standings.estimates[rank] -= standings.gaps[at(rival)]
                rival = standings.beaten_by[at(rival)]


@routine
def race(
    standings: Standings, stage: Stage, planner: Planner, rules: Rules, view: Table, stream: Words
) -> int:
    """Returns the winner's rank."""
    _line_up(standings, stage.contenders)
    unseen = shuffle_unseen(stage.rollout, rules, view, stream)
    chance, done = opinion_of(planner, 0), 0
    if _all_show_one_card(standings):
        spread_unseen(stage.rollout, unseen, stream)
    while True:
        one_card = _all_show_one_card(standings)
        most = min(unseen, most_samples(standings)) if one_card else most_samples(standings)
        progress = _progress(stage, chance, one_card, done, unseen)
        price = stage.price if done < most and not stage.rollout.stop[0] else math.inf
        if _drop_those_not_worth(standings, price, progress) == 1:
            _revise_estimates(standings, chance)
            return _leader(standings, progress)
        for sample in range(done, min(done + max(_FIRST_SAMPLES, done // 2), most)):
            if needs_reshuffle(unseen, sample):
                shuffle_unseen(stage.rollout, rules, view, stream)
            _add_sample(standings, stage, planner, rules, unseen, sample, stream)
            done += 1
