"""Section 6: what each house rule does."""

from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.variants import HOUSE_RULES, Game
from pauchok.engine.running.frames import deal_keys
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.design import PROBE, Evidence, switched_games
from pauchok.engine.studies.difficulty.measures import ceiling, paired_gap
from pauchok.reports.page.pieces import (
    PageTable,
    Picture,
    Section,
    deal_counts,
    gap_text,
    interval_columns,
    is_clear,
    share_text,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.pairs import ForestRow, plot_forest
from pauchok.reports.wording import listed


class Effect(NamedTuple):
    game: Game
    flag: str
    player: str
    gap: Estimate
    deals: int


def _changes(game: Game) -> int:
    return len(game.changes)


def _switches(evidence: Evidence) -> list[tuple[Game, str, Game]]:
    """Where a run holds a game both ways, the switch is shown once, from the usual rules."""
    return [
        (game, flag, other)
        for game in evidence.games
        for flag, other in switched_games(game).items()
        if other not in evidence.games or _changes(other) > _changes(game)
    ]


def _effect(evidence: Evidence, game: Game, flag: str, other: Game) -> Effect | None:
    for player in [PROBE, *reversed(evidence.honest_players(game))]:
        if found := paired_gap(evidence.played(other, player), evidence.played(game, player)):
            return Effect(game, flag, player, *found)
    return None


def _ceilings(evidence: Evidence) -> PageTable:
    shown, data = [], []
    for game, flag, other in _switches(evidence):
        usual, switched = evidence.solved(game), evidence.solved(other)
        usual = usual[deal_keys(usual).isin(deal_keys(switched))]
        if len(usual):
            before = ceiling(usual)
            after = ceiling(switched[deal_keys(switched).isin(deal_keys(usual))])
            shown.append(
                {
                    "game": game.title,
                    "switch": flag,
                    "deals": f"{len(usual):,}",
                    "winnable before": share_text(before),
                    "winnable after": share_text(after),
                }
            )
            names = [
                f"{when}{end}" for when in ("before", "after") for end in ("", "_low", "_high")
            ]
            data.append(
                game.identity
                | {"switch": flag, "deals": len(usual)}
                | dict(zip(names, [*before, *after], strict=True))
            )
    return PageTable(shown, pd.DataFrame(data))


def _sentence(game: Game, effects: list[Effect]) -> str:
    clear = [effect for effect in effects if is_clear(effect.gap)]
    if not clear:
        return f"{game.title}: no switch makes a clear difference on these deals."
    largest = max(clear, key=lambda effect: abs(effect.gap.value))
    return f"{game.title}: {largest.flag} matters most, {gap_text(largest.gap)}."


def house_rules(evidence: Evidence) -> Section:
    section = Section("house_rules", "House rules", details={"rules": HOUSE_RULES})
    section.tables["house-rule-ceilings"] = _ceilings(evidence)
    effects = [effect for switch in _switches(evidence) if (effect := _effect(evidence, *switch))]
    if not effects:
        return section
    by_game = {effect.game: [e for e in effects if e.game == effect.game] for effect in effects}
    section.sentences = [_sentence(*each) for each in by_game.items()]
    panels = {
        game.title: [
            ForestRow(e.flag, e.gap, is_clear(e.gap), style.player_colour(e.player)) for e in own
        ]
        for game, own in by_game.items()
    }
    caption = (
        "The change in win rate when one rule is switched: "
        f"{listed(sorted({e.player for e in effects}))} on the same "
        f"{deal_counts([e.deals for e in effects])}. The player is not fitted again to each rule."
    )
    section.pictures["house-rules"] = Picture(
        plot_forest(panels, "Points of win rate that the switch adds"), caption
    )
    section.tables["house-rules"] = PageTable(
        [
            {
                "game": e.game.title,
                "switch": e.flag,
                "deals": f"{e.deals:,}",
                "change": gap_text(e.gap),
            }
            for e in effects
        ],
        pd.DataFrame(
            e.game.identity
            | {"switch": e.flag, "player": e.player, "games": e.deals}
            | interval_columns("difference", e.gap)
            for e in effects
        ),
    )
    return section
