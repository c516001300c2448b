"""What each common tip is worth: one player, with the tip and without it, on the same deals."""

from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.contrasts import Ranking, Trial, rank_options
from pauchok.engine.studies.difficulty.design import TIP_PLAYERS, UNDO_TIPS, Tip, tips_for
from pauchok.engine.studies.difficulty.evidence import Evidence


def _trial(evidence: Evidence, game: Game, tip: Tip) -> Trial:
    players = TIP_PLAYERS[tip]
    return Trial(evidence.played(game, players.keeping), evidence.played(game, players.without))


def tips(evidence: Evidence) -> dict[Game, Ranking[Tip]]:
    """Undo is another way to play, so it is no rival of the honest tips."""
    trials = {
        game: {tip: _trial(evidence, game, tip) for tip in tips_for(game)}
        for game in evidence.games
    }
    return rank_options(trials, apart=UNDO_TIPS)
