"""Fitting `casual` to logged moves by likelihood, and testing it on games held back.

The player's plans are noisy, and a log does not tell which one a person had. So the likelihood is
that of the moves given the plan without noise, and is concave in the likings.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.variants import Game
from pauchok.engine.players.casual.skills import LARGEST_LIKING, LIKING_OPTIONS, style_of
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.players.referee import RESIGN
from pauchok.engine.search.scores import UNIT
from pauchok.engine.statistics.intervals import Estimate, ratio_interval
from pauchok.engine.studies.imitate.matching import with_options
from pauchok.engine.studies.imitate.replay import NOT_A_CHOICE, Decisions, decisions_in

MOST_GAMES = 800  # more would not change so few likings
FEWEST_GAMES = 8
_HELD_BACK = 4  # one game in so many
_SKILLS = (0.15, 0.35, 0.55, 0.75)  # more is slow to play, and foretells few more moves
_PRIOR_SPREAD = 2  # of a liking about its usual value, so that a cue seldom seen keeps that

Reals = NDArray[np.float64]


class Agreement(NamedTuple):
    """The shares of moves foretold, where there was more than one legal move."""

    casual: Estimate
    greedy: Estimate
    chance: Estimate
    games: int
    moves: int


class Choices:
    """The decisions of some games, end to end."""

    def __init__(self, games: Sequence[Decisions]) -> None:
        self.steps = np.concatenate([game.steps for game in games])
        self.cues = np.concatenate([game.cues for game in games]) / UNIT
        self.sizes = self.steps["choices"]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.possible = self.steps["chosen"] != NOT_A_CHOICE
        self.chosen = (self.starts + self.steps["chosen"])[self.possible]

    def chances(self, likings: Reals) -> Reals:
        appeal = self.cues @ likings
        odds = np.exp2(appeal - np.maximum.reduceat(appeal, self.starts).repeat(self.sizes))
        return np.asarray(odds / np.add.reduceat(odds, self.starts).repeat(self.sizes))

    def surprise(self, likings: Reals) -> tuple[float, Reals]:
        """The negative log-likelihood in nats, and its gradient."""
        chances = self.chances(likings)
        expected = (chances * self.possible.repeat(self.sizes)) @ self.cues
        gradient = np.log(2) * (expected - self.cues[self.chosen].sum(axis=0))
        return -float(np.log(chances[self.chosen]).sum()), gradient

    def foretold(self, likings: Reals) -> Reals:
        """By step: was the likeliest choice made? Equal choices share the credit."""
        chances = self.chances(likings)
        is_best = chances == np.maximum.reduceat(chances, self.starts).repeat(self.sizes)
        credit = np.zeros(len(self.steps))
        credit[self.possible] = is_best[self.chosen]
        return np.asarray(credit / np.add.reduceat(is_best, self.starts, dtype=int))


def _decisions(player: CompiledPlayer, game: Game, rows: pd.DataFrame) -> list[Decisions]:
    stop = new_stop_flag()
    casual = player.new_state(game, stop)
    calm = casual._replace(planner=casual.planner._replace(noise=0))
    greedy = CompiledPlayer("greedy", "greedy").new_state(game, stop)
    openings = lay_out(game, np.array([np.frombuffer(deck, np.uint8) for deck in rows["deck"]]))
    lines = [
        [*map(encode_move, moves), *[RESIGN] * (not won)]
        for moves, won in zip(rows["moves"], rows["won"], strict=True)
    ]
    return decisions_in(calm, greedy, game.rules, openings, lines)


def _fit_likings(
    player: CompiledPlayer, game: Game, rows: pd.DataFrame
) -> tuple[float, CompiledPlayer]:
    """At the player's own skill. Returns the surprise that is left, and the fitted player."""
    from scipy.optimize import minimize

    choices, usual = Choices(_decisions(player, game, rows)), style_of(player.options).likings

    def loss(extra: Reals) -> tuple[float, Reals]:
        surprise, gradient = choices.surprise(usual + extra)
        pull = extra / _PRIOR_SPREAD**2
        return surprise + float(extra @ pull) / 2, gradient + pull

    bounds = [(-LARGEST_LIKING, LARGEST_LIKING)] * len(usual)
    best = minimize(loss, np.zeros(len(usual)), jac=True, bounds=bounds)
    # One decimal hides the last bits, in which processors differ.
    extra = {name: round(float(best.x[cue]), 1) for name, cue in LIKING_OPTIONS.items()}
    return best.fun, with_options(player, **extra)


def split_games(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of rows in a random order: those to fit on, and those held back."""
    used = rows.iloc[:MOST_GAMES]
    held_back = len(used) // _HELD_BACK
    return used.iloc[held_back:], used.iloc[:held_back]


def fit_to_moves(player: CompiledPlayer, game: Game, rows: pd.DataFrame) -> CompiledPlayer:
    fits = [_fit_likings(with_options(player, skill=skill), game, rows) for skill in _SKILLS]
    return min(fits, key=lambda fit: fit[0])[1]


def agreement_on(player: CompiledPlayer, game: Game, rows: pd.DataFrame) -> Agreement:
    likings, sums = style_of(player.options).likings, []
    for decisions, moves in zip(_decisions(player, game, rows), rows["moves"], strict=True):
        steps = decisions.steps[: len(moves)]
        by_chance = steps["alike"] / steps["legal"]
        by_casual = Choices([decisions]).foretold(likings)[: len(moves)]
        counts = by_chance < 1
        hits = (by_casual, steps["greedy_agrees"], by_chance, counts)
        sums.append([each[counts].sum() for each in hits])
    *foretold, moves_made = np.array(sums, float).T
    shares = [ratio_interval(each, moves_made) for each in foretold]
    casual, greedy, chance = (Estimate(*np.clip(share, 0, 1).tolist()) for share in shares)
    return Agreement(casual, greedy, chance, len(rows), int(moves_made.sum()))
