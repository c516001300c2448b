"""Deals to try: one of each level, proved winnable, with its solution."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.game.shuffles import LAST_DEAL, shuffled_decks
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.studies.difficulty.evidence import Evidence, Share, decks_in
from pauchok.engine.studies.difficulty.luck import wins_by_deal
from pauchok.engine.studies.grade.panel import PANEL, grade_plays


class ExampleDeal(NamedTuple):
    game: Game
    deal: str
    level: str | None  # None without a grading
    wins: Share  # of the honest plays
    in_pysolfc: bool
    position: Position
    solution: list[Move]


def _in_pysolfc(game: Game, deal: str, deck: Bytes) -> bool:
    has_game = game.suits == 4 or game.variant.name == "spider"
    if not has_game or game.labels or game.variant.name not in VARIANTS:
        return False
    numbered = deal.isdecimal() and 0 < int(deal) <= LAST_DEAL
    return numbered and bool((shuffled_decks(game, [int(deal)]) == deck).all())


def _example(game: Game, rows: pd.DataFrame, level: str | None, plays: int) -> ExampleDeal:
    """Of the first row."""
    deal, deck = str(rows.index[0]), decks_in(game, rows[:1])[0]
    return ExampleDeal(
        game,
        deal,
        level,
        Share(int(rows["wins"].iloc[0]), plays),
        _in_pysolfc(game, deal, deck),
        opening_position(game, deck),
        list(map(Move.parse, rows["moves"].iloc[0])),
    )


def _examples(evidence: Evidence, game: Game) -> list[ExampleDeal]:
    """The middle deal of each level or, without a grading, the most and the least often won."""
    wins = wins_by_deal(evidence, game, PANEL)
    if not (graded := len(wins) > 0):
        wins = wins_by_deal(
            evidence, game, [score.role for score in evidence.strongest_first(game)]
        )
    plays = wins.shape[1]
    solved = evidence.solved(game).loc[wins.index].assign(wins=wins.sum(axis=1))
    if graded:
        levels = grade_plays(game, wins.to_numpy().T, np.zeros(wins.shape).T)["level"]
        solved["level"] = levels.to_numpy()
    ranked = solved[solved["moves"].map(len) > 0].sort_values(
        "wins", ascending=False, kind="stable"
    )
    if not graded:
        ends = sorted({0, len(ranked) - 1}) if len(ranked) else []
        return [_example(game, ranked.iloc[[end]], None, plays) for end in ends]
    return [
        _example(game, rows.iloc[[len(rows) // 2]], level, plays)
        for level in LEVELS
        if len(rows := ranked[ranked["level"] == level])
    ]


def examples(evidence: Evidence) -> dict[Game, list[ExampleDeal]]:
    return {game: own for game in evidence.games if (own := _examples(evidence, game))}
