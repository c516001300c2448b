"""Fitting `casual` to a log's results, by playing the log's own deals.

A beginner and a good player who often gives up can win the same share. They differ in which deals
they win, so the results can tell them apart.
"""

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.studies.imitate.logged import Sample
from pauchok.engine.studies.imitate.matching import (
    Dial,
    FreshGames,
    Match,
    match_rate,
    rough_setting,
    with_options,
)

_FEWEST_RESULTS = 200  # that could tell the two apart
_FEWEST_PLAYS = 4  # of a deal
_HIGHEST_SKILL = 0.9
_STEPS_UP = (0, 1 / 3, 2 / 3)  # from the skill that wins the share, toward the highest


def _brier_scores(wins: NDArray[np.bool_], results: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each result, were the player to give up enough games at random to win the same share.

    `wins` is by play and deal. The score is what endless plays would give, without bias.
    """
    chances, plays = wins.mean(axis=0), len(wins)
    kept = results.mean() / max(chances.mean(), 1 / wins.size)
    noise = chances * (1 - chances) / (plays - 1)
    return np.asarray((kept * chances - results) ** 2 - kept**2 * noise)


def _best_skill(
    trials: FreshGames, player: CompiledPlayer, sample: Sample, least: float, games: int
) -> float:
    """A higher skill than the least has to score better by a standard error."""
    results = sample.rows["won"].to_numpy()[: max(games // _FEWEST_PLAYS // 2, 2)]
    deals, plays = sample.deals_at(range(len(results))), max(games // 2 // len(results), 2)
    skills = [round(least + step * (_HIGHEST_SKILL - least), 2) for step in _STEPS_UP]
    scores = []
    for skill in skills:
        players = [with_options(player, skill=skill, stream=1 + play) for play in range(plays)]
        scores.append(_brier_scores(trials.wins(deals, *players), results))
    best = int(np.argmin(np.mean(scores, axis=1)))
    gains = scores[0] - scores[best]
    return skills[best] if gains.mean() > gains.std() / np.sqrt(len(gains)) else least


def fit_to_results(trials: FreshGames, player: CompiledPlayer, sample: Sample, games: int) -> Match:
    target, by_skill = sample.observed.value, Dial.of_skill(player)
    least = skill = rough_setting(trials, by_skill, target, games)
    if sample.knows_deals and len(sample) >= _FEWEST_RESULTS and least < _HIGHEST_SKILL:
        skill = _best_skill(trials, player, sample, least, games)
    if skill > least:
        dial = Dial.of_giving_up(with_options(player, skill=skill))
        if 0 < (match := match_rate(trials, dial, target, games)).setting < 1:
            return match
    match = match_rate(trials, by_skill, target, games)
    if match.rate.low <= target:
        return match
    return match_rate(trials, Dial.of_giving_up(match.player), target, games)
