"""What changing one rule does to the win rate, and to the share of winnable deals."""

from typing import NamedTuple

from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.changes import Change, changed_games
from pauchok.engine.studies.difficulty.contrasts import Ranking, Trial, rank_options
from pauchok.engine.studies.difficulty.design import PROBE
from pauchok.engine.studies.difficulty.evidence import Ceiling, Evidence
from pauchok.engine.studies.difficulty.fits import was_fitted


class CeilingChange(NamedTuple):
    game: Game
    change: Change
    before: Ceiling
    after: Ceiling


class RuleEffects(NamedTuple):
    rankings: dict[Game, Ranking[Change]]
    unfitted: set[tuple[Game, Change]]  # measured with a player that was made for other rules
    ceilings: list[CeilingChange]


def _shown(evidence: Evidence, game: Game) -> dict[Change, Game]:
    """Where a run holds a game both ways, the change is shown once, from the usual rules."""
    return {
        change: other
        for change, other in changed_games(game).items()
        if other not in evidence.games or len(other.labels) >= len(game.labels)
    }


def _trial(evidence: Evidence, game: Game, other: Game) -> Trial:
    """By the usual player, or else by the strongest that played both ways."""
    roles = [PROBE, *(rung.role for rung in evidence.strongest_first(other))]
    trials = [Trial(evidence.played(other, role), evidence.played(game, role)) for role in roles]
    return next((trial for trial in trials if len(trial.gains)), trials[0])


def _ceilings(evidence: Evidence, game: Game) -> list[CeilingChange]:
    usual, found = evidence.solved(game), []
    for change, other in _shown(evidence, game).items():
        changed = evidence.solved(other)
        if len(shared := usual.index.intersection(changed.index)):
            both = Ceiling.of(usual.loc[shared]), Ceiling.of(changed.loc[shared])
            found.append(CeilingChange(game, change, *both))
    return found


def rule_effects(evidence: Evidence) -> RuleEffects:
    trials = {
        game: {
            each: _trial(evidence, game, other) for each, other in _shown(evidence, game).items()
        }
        for game in evidence.games
    }
    rankings = rank_options(trials)
    unfitted = {
        (game, change)
        for game, ranking in rankings.items()
        for change in ranking.effects
        if not was_fitted(
            evidence.record_of(trials[game][change].with_it), changed_games(game)[change]
        )
    }
    ceilings = [each for game in evidence.games for each in _ceilings(evidence, game)]
    return RuleEffects(rankings, unfitted, ceilings)
