"""How often each game is won, and which game is the hardest."""

import math
from typing import NamedTuple

from pauchok.engine.game.terms import WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import independent_difference
from pauchok.engine.studies.difficulty.contrasts import is_clear
from pauchok.engine.studies.difficulty.evidence import Evidence, PlayerScore, Share, VerdictCounts


class Standing(NamedTuple):
    game: Game
    ladder: list[PlayerScore]
    best: PlayerScore | None  # the highest honest score
    ceiling: VerdictCounts | None


class ShortAnswer(NamedTuple):
    standings: list[Standing]
    easiest: list[Game]  # the highest score's game, then those not clearly below it
    hardest: list[Game]
    most_losses_were_winnable: bool  # in every game


def _standing(evidence: Evidence, game: Game) -> Standing:
    solved = evidence.solved(game)
    best = next(iter(evidence.strongest_first(game)), None)
    return Standing(
        game, evidence.ladder(game), best, VerdictCounts.of(solved) if len(solved) else None
    )


def _most_losses_were_winnable(evidence: Evidence, standing: Standing) -> bool:
    if standing.best is None:
        return False
    played = evidence.played(standing.game, standing.best.role)
    verdicts = evidence.solved(standing.game)["verdict"]
    lost = verdicts[verdicts.index.isin(played.index[~played["won"]])]
    return Share(int((lost == WINNABLE).sum()), len(lost)).estimate.low > 0.5


def answer(evidence: Evidence) -> ShortAnswer:
    standings = [_standing(evidence, game) for game in evidence.games]
    scores = {each.game: each.best.wins.estimate for each in standings if each.best}
    pairs = max(math.comb(len(scores), 2), 1)

    def level_with_first(games: list[Game]) -> list[Game]:
        gaps = {game: independent_difference(scores[game], scores[games[0]]) for game in games}
        return [game for game in games if not is_clear(gaps[game], pairs)]

    rising = sorted(scores, key=lambda game: scores[game].value)
    avoidable = all(_most_losses_were_winnable(evidence, each) for each in standings)
    return ShortAnswer(
        standings, level_with_first(rising[::-1]), level_with_first(rising), avoidable
    )
