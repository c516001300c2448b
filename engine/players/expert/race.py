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
    Scout,
    chance_after,
    first_to_show,
    is_before_last_cards,
    needs_reshuffle,
    opinion_of,
    shuffle_unseen,
    solved_after,
)
from pauchok.engine.players.planner import Planner, shows_a_card

_MARGIN = 0.1  # ends this much less likely to win than the best do not race
_FEWER_FOR_ONE_CARD = 4  # times: lines differ far less by what one card brings than by a deal
_FEWER_FOR_THE_SOLVER = 2  # times, as each of its samples costs ten of the network's
_LEAST_TRUST = 8  # samples: with less weight on the network's opinion, a short race does harm
_FINALISTS = 12  # that the solver judges
_OUT = _NOT_TRIED = -1.0


class Race(NamedTuple):
    samples: int  # for each end in the first heat before a deal, when the game is in the balance
    trust: float  # what was known before the heats counts as this many first heats
    totals: NDArray[np.float64]  # by rank: the sum of an end's chances so far
    chances: NDArray[np.float64]  # by rank, then by the card that the end turns up


def new_race(ends: int, samples: int) -> Race:
    trust = max(1.0, _LEAST_TRUST / max(samples, 1))
    return Race(samples, trust, np.zeros(ends), np.zeros((ends, FACES)))


@kernel
def samples_for(most: float, chance: float) -> int:
    """Fewer in a game that is all but won or lost."""
    return int(0.5 + most * 2 * math.sqrt(chance * (1 - chance)))


@kernel
def _enter_close_ends(race: Race, planner: Planner) -> int:
    """Each starts with the network's own opinion of it. Returns how many there are."""
    entered, least = 0, opinion_of(planner, 0) - _MARGIN
    for rank in range(len(race.totals)):
        race.totals[rank] = _OUT
        if shows_a_card(planner, rank) and opinion_of(planner, rank) >= least:
            race.totals[rank] = opinion_of(planner, rank)
            entered += 1
            for face in range(FACES):
                race.chances[rank, face] = _NOT_TRIED
    return entered


@kernel
def _scale_totals(race: Race, factor: float) -> None:
    for rank in range(len(race.totals)):
        race.totals[rank] *= 1 if race.totals[rank] == _OUT else factor


@kernel
def _add_sample(
    race: Race,
    planner: Planner,
    scout: Scout,
    rules: Rules,
    draw: tuple[int, int, bool],
    stream: Words,
) -> None:
    """Add one sample to each running end. One that turns a card up is judged once a face."""
    unseen, sample, by_solver = draw
    face = at(first_to_show(scout, unseen, sample))
    for rank in range(len(race.totals)):
        if race.totals[rank] == _OUT:
            continue
        if by_solver:
            race.chances[rank, face] = solved_after(scout, rules, planner, rank, unseen, sample)
        elif end_deals(planner.ends, rank) or race.chances[rank, face] == _NOT_TRIED:
            chance = chance_after(scout, rules, planner, rank, unseen, sample, stream)
            race.chances[rank, face] = chance
        race.totals[rank] += race.chances[rank, face]


@kernel
def _drop_worst(race: Race) -> None:
    worst = -1
    for rank in range(len(race.totals)):
        if race.totals[rank] != _OUT and (worst < 0 or race.totals[rank] <= race.totals[worst]):
            worst = rank
    race.totals[worst] = _OUT


@routine
def _run_heats(
    race: Race,
    planner: Planner,
    scout: Scout,
    rules: Rules,
    view: Table,
    stream: Words,
    running: int,
    finishers: int,
    samples: float,
    by_solver: bool,
) -> int:
    """Each heat keeps the better half and doubles its samples. Returns how many ends are left.

    `totals` holds mean chances before and after.
    """
    _scale_totals(race, race.trust * samples)
    unseen = shuffle_unseen(scout, rules, view, stream)
    done, heat = 0, max(1, samples_for(samples, opinion_of(planner, 0)))
    while running > finishers:
        for sample in range(done, done + heat):
            if needs_reshuffle(unseen, sample):
                shuffle_unseen(scout, rules, view, stream)
            _add_sample(race, planner, scout, rules, (unseen, sample, by_solver), stream)
        for _ in range(running // 2):
            _drop_worst(race)
        running -= running // 2
        done += heat
        heat *= 2
    _scale_totals(race, 1 / (race.trust * samples + done))
    return running


@routine
def run_race(
    race: Race, planner: Planner, scout: Scout, rules: Rules, view: Table, stream: Words
) -> int:
    """The winner's rank. If the deal will leave only the last cards, the solver judges a final."""
    running = _enter_close_ends(race, planner)
    samples = race.samples / (1 if end_deals(planner.ends, 0) else _FEWER_FOR_ONE_CARD)
    finishers = _FINALISTS if is_before_last_cards(rules, view, 1) else 1
    by_solver = False
    while running > 1:
        running = _run_heats(
            race, planner, scout, rules, view, stream, running, finishers, samples, by_solver
        )
        finishers, samples, by_solver = 1, samples / _FEWER_FOR_THE_SOLVER, True
    winner = 0
    while race.totals[winner] == _OUT:
        winner += 1
    return winner
