"""How often each game is won, and which game is the hardest."""

import math
from typing import NamedTuple

from pauchok.engine.game.terms import WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate, independent_difference
from pauchok.engine.studies.difficulty.contrasts import is_clear
from pauchok.engine.studies.difficulty.evidence import Evidence, PlayerScore, Share, VerdictCounts


class Standing(NamedTuple):
    """How often one game is won, on one population of deals."""

    game: Game
    population: str
    ladder: list[PlayerScore]  # programs, and then people
    best: PlayerScore | None  # the highest honest score of a program
    solved: VerdictCounts | None


class ShortAnswer(NamedTuple):
    standings: list[Standing]
    beside: list[Standing]  # for comparison only: they are not ranked
    easiest: list[Game]  # the highest score's game, then those not clearly below it
    hardest: list[Game]  # both are empty where the games cannot be set against each other
    most_losses_were_winnable: bool  # in every game

    @property
    def shown(self) -> list[Standing]:
        return [*self.standings, *self.beside]

    @property
    def scores(self) -> list[PlayerScore]:
        return [score for each in self.shown for score in each.ladder]


def standing(evidence: Evidence, game: Game) -> Standing:
    verdicts = evidence.solved(game)
    return Standing(
        game,
        evidence.population,
        [*evidence.ladder(game), *evidence.people(game)],
        next(iter(evidence.strongest_first(game)), None),
        VerdictCounts.of(verdicts) if len(verdicts) else None,
    )


def _comparable_scores(evidence: Evidence, standings: list[Standing]) -> dict[Game, Estimate]:
    """Each game's best, unless one comes from a player who did not play all the games."""
    best = {each.game: each.best for each in standings if each.best}
    if all(len(evidence.played(game, score.role)) for game in best for score in best.values()):
        return {game: score.rate for game, score in best.items()}
    return {}


def _most_losses_were_winnable(evidence: Evidence, found: Standing) -> bool:
    if found.best is None:
        return False
    played = evidence.played(found.game, found.best.role)
    verdicts = evidence.solved(found.game)["verdict"]
    lost = verdicts[verdicts.index.isin(played.index[~played["won"]])]
    return Share(int((lost == WINNABLE).sum()), len(lost)).estimate.low > 0.5


def answer(evidence: Evidence) -> ShortAnswer:
    standings = [standing(evidence, game) for game in evidence.games]
    scores = _comparable_scores(evidence, standings)
    pairs = max(math.comb(len(scores), 2), 1)

    def level_with_first(games: list[Game]) -> list[Game]:
        gaps = {game: independent_difference(scores[game], scores[games[0]]) for game in games}
        return [game for game in games if not is_clear(gaps[game], pairs)]

    rising = sorted(scores, key=lambda game: scores[game].value)
    avoidable = all(_most_losses_were_winnable(evidence, each) for each in standings)
    beside = [standing(evidence, game) for game in evidence.games_beside]
    return ShortAnswer(
        standings, beside, level_with_first(rising[::-1]), level_with_first(rising), avoidable
    )
