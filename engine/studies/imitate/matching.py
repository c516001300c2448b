"""Turning one option of a `casual` player until it wins a given share of some deals."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.players.casual.skills import LARGEST_LIKING
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import Estimate, wilson

_HALVINGS = 6
_SLOPE_STEP = 0.05  # either way
_LEAST_SLOPE = 0.1  # where the rate is flatter than this, any setting will do
_LONGEST_STEP = 0.1
# Parts of the games that a match may take.
_HALVING_PART = 1 / 40
_SLOPE_PART = 1 / 12
_ROUND_PARTS = (1 / 8, 1 / 8, 1 / 4, 1 / 2)
_MOST_GIVING_UP = 16  # added to the liking for it


def with_options(player: CompiledPlayer, **options: float) -> CompiledPlayer:
    return dataclasses.replace(player, options={**player.options, **options})


class Dial(NamedTuple):
    """An option that wins more, the further it is turned from 0 to 1."""

    player: CompiledPlayer
    option: str
    weakest: float
    strongest: float

    @classmethod
    def of_skill(cls, player: CompiledPlayer) -> "Dial":
        return cls(player, "skill", 0, 1)

    @classmethod
    def of_giving_up(cls, player: CompiledPlayer) -> "Dial":
        option = "likes_giving_up"
        now = player.option(option)
        return cls(player, option, min(now + _MOST_GIVING_UP, LARGEST_LIKING), now)

    def at(self, setting: float) -> CompiledPlayer:
        value = self.weakest + setting * (self.strongest - self.weakest)
        return with_options(self.player, **{self.option: round(value, 4)})


def training_deals(places: range) -> Deals:
    start = FIRST_TRAINING_DEAL + places.start
    return NumberedDeals(range(start, start + len(places)))


@dataclass
class FreshGames:
    """Games on an endless list of deals. No place in the list is drawn twice."""

    runner: Runner
    game: Game
    seed: int
    deals_at: Callable[[range], Deals] = training_deals
    drawn: int = 0

    def draw(self, count: float) -> Deals:
        places = range(self.drawn, self.drawn + max(1, int(count)))
        self.drawn = places.stop
        return self.deals_at(places)

    def wins(self, deals: Deals, *players: CompiledPlayer) -> NDArray[np.bool_]:
        """By player and deal."""
        requests = [Request(Play(self.game, player, self.seed), deals) for player in players]
        return np.array(
            [rows["won"].to_numpy() for rows in self.runner.tables(requests, "fitting")]
        )

    def rate(self, player: CompiledPlayer, deals: Deals) -> Estimate:
        return wilson(int(self.wins(deals, player).sum()), len(deals))


class Match(NamedTuple):
    player: CompiledPlayer
    setting: float
    rate: Estimate  # it misses the target only at an end of the dial


def rough_setting(trials: FreshGames, dial: Dial, target: float, games: int) -> float:
    """By bisection."""
    deals, low, high = trials.draw(games * _HALVING_PART), 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_too_weak = trials.rate(dial.at(middle), deals).value < target
        low, high = (middle, high) if is_too_weak else (low, middle)
    return (low + high) / 2


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _slope(trials: FreshGames, dial: Dial, setting: float, games: int) -> float:
    low, high = max(setting - _SLOPE_STEP, 0), min(setting + _SLOPE_STEP, 1)
    wins = trials.wins(trials.draw(games * _SLOPE_PART), dial.at(low), dial.at(high))
    return max(float(wins[1].mean() - wins[0].mean()) / (high - low), _LEAST_SLOPE)


def match_rate(trials: FreshGames, dial: Dial, target: float, games: int) -> Match:
    """Stochastic approximation. It is about as exact as a rate measured on so many games.

    Each round plays the setting that all earlier rounds point to, by a straight line.
    """
    setting = rough_setting(trials, dial, target, games)
    slope = _slope(trials, dial, setting, games)
    played, won, sum_of_settings = 0, 0, 0.0
    for part in _ROUND_PARTS:
        deals = trials.draw(games * part)
        played += len(deals)
        won += int(trials.wins(deals, dial.at(setting)).sum())
        sum_of_settings += setting * len(deals)
        centre = sum_of_settings / played
        step = _within((target - won / played) / slope, -_LONGEST_STEP, _LONGEST_STEP)
        setting = _within(centre + step, 0, 1)
        if setting in (0, 1):
            rate = trials.rate(dial.at(setting), trials.draw(games * part))
            if target > rate.high if setting else target < rate.low:
                return Match(dial.at(setting), setting, rate)
    return Match(dial.at(setting), setting, wilson(target * played, played))
