"""Luck and skill: kinds of deal, how far lost games get, and what thinking ahead does."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.openings import work_in
from pauchok.engine.game.terms import HONEST, UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.contrasts import Effect, Trial, rank_options
from pauchok.engine.studies.difficulty.design import BUDGETS, GREEDY, PLANNER
from pauchok.engine.studies.difficulty.evidence import Evidence, Share
from pauchok.engine.studies.grade.panel import HASTY_PANEL

_NEARLY_ALWAYS = 0.8


class DealKind(Enum):
    NEARLY_ANYONE_WINS = auto()
    SOME_PLAYER_WON = auto()
    NO_PLAYER_WON = auto()  # although it can be won
    UNWINNABLE = auto()
    UNSETTLED = auto()


class Kinds(NamedTuple):
    counts: dict[DealKind, int]
    by_greedy: bool  # without a grading panel, `greedy` stands for nearly anyone

    def share(self, *kinds: DealKind) -> Share:
        return Share(sum(self.counts[kind] for kind in kinds), sum(self.counts.values()))


class LostGames(NamedTuple):
    player: str
    progress: NDArray[Any]  # each game's share of the cards to turn up and to remove
    turned_up: float
    removed: float


class Thinking(NamedTuple):
    wins: dict[int, Share]  # by budget
    greedy: Share  # it does not look ahead, where a tiny budget would not even see every move
    effect: Effect  # of the largest budget, against `greedy`


class LuckAndSkill(NamedTuple):
    kinds: dict[Game, Kinds]
    lost_games: dict[Game, LostGames]
    thinking: dict[Game, Thinking]


def wins_by_deal(evidence: Evidence, game: Game, roles: list[str]) -> pd.DataFrame:
    """A column for each role, and a row for each solved deal that all of them played."""
    deals = evidence.solved(game).index
    columns = {role: evidence.played(game, role)["won"].reindex(deals) for role in roles}
    return pd.DataFrame(columns, index=deals).dropna().astype(bool)


def _kinds(evidence: Evidence, game: Game) -> Kinds | None:
    casual = wins_by_deal(evidence, game, HASTY_PANEL)
    if (by_greedy := not len(casual)) and len(evidence.strongest_first(game)) > 1:
        casual = wins_by_deal(evidence, game, [GREEDY])
    if not len(casual):
        return None
    verdicts = evidence.solved(game)["verdict"].loc[casual.index]
    tests = {
        DealKind.NEARLY_ANYONE_WINS: casual.mean(axis=1) >= _NEARLY_ALWAYS,
        DealKind.SOME_PLAYER_WON: casual.index.isin(evidence.deals_won(game, HONEST)),
        DealKind.NO_PLAYER_WON: verdicts == WINNABLE,
        DealKind.UNWINNABLE: verdicts == UNWINNABLE,
    }
    values = [kind.value for kind in tests]
    kinds = np.select(list(map(np.asarray, tests.values())), values, DealKind.UNSETTLED.value)
    return Kinds({kind: int((kinds == kind.value).sum()) for kind in DealKind}, by_greedy)


def _lost_games(evidence: Evidence, game: Game) -> LostGames | None:
    for role in [PLANNER, *(score.role for score in evidence.strongest_first(game))]:
        rows = evidence.played(game, role)
        if len(lost := rows[~rows["won"]]):
            progress = (lost["turned_up"] + lost["removed"]) / work_in(game.variant)
            means = float(lost["turned_up"].mean()), float(lost["removed"].mean())
            return LostGames(role, progress.to_numpy(), *means)
    return None


def _on_shared_deals(evidence: Evidence, game: Game) -> dict[str, pd.DataFrame]:
    """The games of `greedy`, and then of each budget that played, by role."""
    played = {role: evidence.played(game, role) for role in (GREEDY, *BUDGETS.values())}
    played = {role: rows for role, rows in played.items() if len(rows)}
    if GREEDY not in played or len(played) < 3:
        return {}
    shared = pd.concat([rows["won"] for rows in played.values()], axis=1, join="inner").index
    return {role: rows.loc[shared] for role, rows in played.items()}


def _thinking(evidence: Evidence) -> dict[Game, Thinking]:
    played = {game: own for game in evidence.games if (own := _on_shared_deals(evidence, game))}
    trials = {
        game: {PLANNER: Trial(list(own.values())[-1], own[GREEDY])} for game, own in played.items()
    }
    found = {}
    for game, ranking in rank_options(trials).items():
        wins = {role: Share.won_in(rows) for role, rows in played[game].items()}
        by_budget = {budget: wins[role] for budget, role in BUDGETS.items() if role in wins}
        found[game] = Thinking(by_budget, wins[GREEDY], ranking.effects[PLANNER])
    return found


def luck(evidence: Evidence) -> LuckAndSkill:
    return LuckAndSkill(
        {game: found for game in evidence.games if (found := _kinds(evidence, game))},
        {game: lost for game in evidence.games if (lost := _lost_games(evidence, game))},
        _thinking(evidence),
    )
