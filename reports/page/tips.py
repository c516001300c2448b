"""Section 3: what each tip is worth."""

import pandas as pd

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.design import PROBE, Evidence, Tip, tips_for
from pauchok.engine.studies.difficulty.measures import paired_gap
from pauchok.reports.page.pieces import (
    PageTable,
    Picture,
    Section,
    deal_counts,
    gap_text,
    interval_columns,
    is_clear,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.pairs import ForestRow, plot_forest
from pauchok.reports.wording import listed

Worths = dict[Tip, tuple[Estimate, int]]


def _worths(evidence: Evidence, game: Game) -> Worths:
    gaps = {
        tip: paired_gap(evidence.played(game, tip.keeping), evidence.played(game, tip.without))
        for tip in tips_for(game)
    }
    return {tip: gap for tip, gap in gaps.items() if gap}


def _sentence(game: Game, worths: Worths) -> str:
    honest = {tip.advice: gap for tip, (gap, _) in worths.items() if tip.keeping == PROBE}
    helping = sorted(
        (advice for advice, gap in honest.items() if gap.low > 0), key=lambda a: -honest[a].value
    )
    harming = [f"“{advice}”" for advice, gap in honest.items() if gap.high < 0]
    parts = [f"“{advice}” is worth the most, {gap_text(honest[advice])}" for advice in helping[:1]]
    parts += ["no tip for honest play shows a clear gain"] if honest and not helping else []
    parts += [f"the player does better without {listed(harming)}"] if harming else []
    parts += [
        f"undo makes {gap_text(gap)}" for tip, (gap, _) in worths.items() if tip.keeping != PROBE
    ]
    return f"{game.title}: {'; '.join(parts)}."


def _bar(tip: Tip, gap: Estimate) -> ForestRow:
    return ForestRow(
        tip.advice,
        gap,
        is_clear(gap),
        style.player_colour(PROBE) if tip.keeping == PROBE else style.WITH_UNDO,
    )


def _table(found: dict[Game, Worths]) -> PageTable:
    shown, data = [], []
    for game, worths in found.items():
        for tip, (gap, deals) in worths.items():
            about = {"game": game.title, "tip": tip.advice, "deals": f"{deals:,}"}
            shown.append(about | {"worth": gap_text(gap)})
            players = {"taken_away": tip.how, "with": tip.keeping, "without": tip.without}
            measured = {"games": deals} | interval_columns("difference", gap)
            data.append(game.identity | {"tip": tip.advice} | players | measured)
    return PageTable(shown, pd.DataFrame(data))


def _caption(data: pd.DataFrame) -> str:
    counts = data.groupby("with", sort=False)["games"]
    who = listed([f"{player} on {deal_counts(deals.tolist())}" for player, deals in counts])
    return (
        f"The win rate with a tip minus the win rate without it, on the same deals: {who} of "
        "each game."
    )


def tips(evidence: Evidence) -> Section:
    section = Section("tips", "What each tip is worth")
    found = {game: worths for game in evidence.games if (worths := _worths(evidence, game))}
    if found:
        panels = {
            game.title: [_bar(tip, gap) for tip, (gap, _) in worths.items()]
            for game, worths in found.items()
        }
        table = section.tables["tips"] = _table(found)
        figure = plot_forest(panels, "Points of win rate that the tip adds")
        section.pictures["tips"] = Picture(figure, _caption(table.data))
        section.details["games"] = [_sentence(*each) for each in found.items()]
        section.details["ways"] = dict.fromkeys(tip for worths in found.values() for tip in worths)
    return section
