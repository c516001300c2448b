"""What a tip or a change of rule is worth: the same deals, played with it and without it."""

from typing import NamedTuple

from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import is_rebuildable
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.players.registry import KINDS
from pauchok.engine.studies.difficulty.changes import Change, changed_games
from pauchok.engine.studies.difficulty.contrasts import Ranking, Trial, rank_options
from pauchok.engine.studies.difficulty.design import (
    GREEDY,
    PLANNER,
    TEST_PLAYER,
    TIP_PLAYERS,
    UNDO_TIPS,
    CommonTip,
    tips_for,
)
from pauchok.engine.studies.difficulty.evidence import Evidence, VerdictCounts, name_in_format_2


class WinnableChange(NamedTuple):
    game: Game
    change: Change
    before: VerdictCounts
    after: VerdictCounts


class RuleEffects(NamedTuple):
    rankings: dict[Game, Ranking[Change]]
    unfitted: set[tuple[Game, Change]]  # measured with a player that was made for other rules
    ceilings: list[WinnableChange]


def _tip_trial(evidence: Evidence, game: Game, tip: CommonTip) -> Trial:
    players = TIP_PLAYERS[tip]
    return Trial(evidence.played(game, players.keeping), evidence.played(game, players.without))


def tips(evidence: Evidence) -> dict[Game, Ranking[CommonTip]]:
    """Undo is another way to play, so it is no rival of the honest tips."""
    trials = {
        game: {tip: _tip_trial(evidence, game, tip) for tip in tips_for(game)}
        for game in evidence.games
    }
    return rank_options(trials, apart=UNDO_TIPS)


def _shown(evidence: Evidence, game: Game) -> dict[Change, Game]:
    """Where a run holds a game both ways, the change is shown once, from the usual rules."""
    return {
        change: other
        for change, other in changed_games(game).items()
        if other not in evidence.games or len(other.labels) >= len(game.labels)
    }


def _change_trial(evidence: Evidence, game: Game, other: Game) -> Trial:
    """By the usual player, or else by the strongest that played both ways."""
    roles = [TEST_PLAYER, *(score.role for score in evidence.strongest_first(other))]
    trials = [Trial(evidence.played(other, role), evidence.played(game, role)) for role in roles]
    return next((trial for trial in trials if len(trial.gains)), trials[0])


def _ceilings(evidence: Evidence, game: Game) -> list[WinnableChange]:
    usual, found = evidence.solved(game), []
    for change, other in _shown(evidence, game).items():
        changed = evidence.solved(other)
        if len(shared := usual.index.intersection(changed.index)):
            both = VerdictCounts.of(usual.loc[shared]), VerdictCounts.of(changed.loc[shared])
            found.append(WinnableChange(game, change, *both))
    return found


def _was_fitted(record: PlayerRecord, game: Game) -> bool:
    """Did this player's games use weights that were made for this game?"""
    if (record.retired_from or record.name) == name_in_format_2(TEST_PLAYER, game):
        return True
    if record.kind not in (GREEDY, PLANNER) or not is_rebuildable(record):
        return False
    is_current = record.build.get("revision") == KINDS[record.kind].revision_in(game)
    return is_current and bool(record.settings.get("inherit"))


def rule_effects(evidence: Evidence) -> RuleEffects:
    trials = {
        game: {
            each: _change_trial(evidence, game, other)
            for each, other in _shown(evidence, game).items()
        }
        for game in evidence.games
    }
    rankings = rank_options(trials)
    unfitted = {
        (game, change)
        for game, ranking in rankings.items()
        for change in ranking.effects
        if not _was_fitted(
            evidence.record_of(trials[game][change].with_it), changed_games(game)[change]
        )
    }
    ceilings = [each for game in evidence.games for each in _ceilings(evidence, game)]
    return RuleEffects(rankings, unfitted, ceilings)
