"""Choosing among close ends by successive halving over imagined cards."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Words, at, kernel, routine
from pauchok.engine.players.ends import end_deals, end_value
from pauchok.engine.players.expert.lookahead import (
    Scout,
    chance_after,
    first_to_show,
    needs_reshuffle,
    shuffle_unseen,
)
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.planner import Planner, shows_a_card

_TRUST = 8.0  # how many samples the network's own opinion of an end is worth
_MARGIN = 0.1  # ends this much less likely to win than the best do not race
_OUT = _NOT_TRIED = -1.0


class Race(NamedTuple):
    samples: int  # for each end in the first heat, when the game is in the balance
    totals: NDArray[np.float64]  # by rank: the sum of an end's chances so far
    chances: NDArray[np.float64]  # by rank, then by the card that the end turns up


def new_race(ends: int, samples: int) -> Race:
    return Race(samples, np.zeros(ends), np.zeros((ends, FACES)))


@kernel
def _opinion(planner: Planner, rank: int) -> float:
    return win_chance(end_value(planner.ends, rank) / planner.judge.points_per_logit)


@kernel
def _enter_close_ends(race: Race, planner: Planner) -> int:
    entered = 0
    while (
        shows_a_card(planner, entered)
        and _opinion(planner, entered) >= _opinion(planner, 0) - _MARGIN
    ):
        race.totals[entered] = _TRUST * _opinion(planner, entered)
        for face in range(FACES):
            race.chances[entered, face] = _NOT_TRIED
        entered += 1
    return entered


@kernel
def _first_heat(race: Race, chance: float) -> int:
    """The samples for the first heat: fewer in a game that is all but won or lost."""
    return max(1, int(0.5 + race.samples * 2 * math.sqrt(chance * (1 - chance))))


@kernel
def _add_sample(
    race: Race,
    planner: Planner,
    scout: Scout,
    rules: Rules,
    draw: tuple[int, int, int],
    stream: Words,
) -> None:
    """Add one sample to each running end. One that turns a card up is judged once a face."""
    entered, unseen, sample = draw
    face = at(first_to_show(scout, unseen, sample))
    for rank in range(entered):
        if race.totals[rank] == _OUT:
            continue
        if end_deals(planner.ends, rank) or race.chances[rank, face] == _NOT_TRIED:
            chance = chance_after(scout, rules, planner, rank, unseen, sample, stream)
            race.chances[rank, face] = chance
        race.totals[rank] += race.chances[rank, face]


@kernel
def _drop_worst(race: Race, entered: int) -> None:
    worst = -1
    for rank in range(entered):
        if race.totals[rank] != _OUT and (worst < 0 or race.totals[rank] <= race.totals[worst]):
            worst = rank
    race.totals[worst] = _OUT


@routine
def run_race(
    race: Race, planner: Planner, scout: Scout, rules: Rules, view: Table, stream: Words
) -> int:
    """The winner's rank. Each heat keeps the better half and doubles its samples."""
    entered = running = _enter_close_ends(race, planner)
    if entered == 1:
        return 0
    unseen = shuffle_unseen(scout, rules, view, stream)
    done, heat = 0, _first_heat(race, _opinion(planner, 0))
    while running > 1:
        for sample in range(done, done + heat):
            if needs_reshuffle(unseen, sample):
                shuffle_unseen(scout, rules, view, stream)
            _add_sample(race, planner, scout, rules, (entered, unseen, sample), stream)
        for _ in range(running // 2):
            _drop_worst(race, entered)
        running -= running // 2
        done += heat
        heat *= 2
    winner = 0
    while race.totals[winner] == _OUT:
        winner += 1
    return winner
