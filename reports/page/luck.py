"""Section 4: luck and skill."""

import numpy as np
import pandas as pd

from pauchok.engine.game.openings import work_in
from pauchok.engine.game.terms import UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import deal_keys
from pauchok.engine.statistics.intervals import Estimate, wilson
from pauchok.engine.studies.difficulty.design import BUDGETS, Evidence
from pauchok.engine.studies.difficulty.measures import paired_gap, win_rate
from pauchok.engine.studies.grade.panel import CASUAL_PANEL, PANEL
from pauchok.reports.page.pieces import (
    PageTable,
    Picture,
    Section,
    deal_counts,
    gap_text,
    interval_columns,
    share_text,
)
from pauchok.reports.plots.luck import KINDS_OF_DEAL, plot_budgets, plot_kinds, plot_progress
from pauchok.reports.wording import listed, percent

_NEARLY_ALWAYS = 0.8


def wins_by_deal(evidence: Evidence, game: Game, players: list[str]) -> pd.DataFrame:
    """A column for each player that played, and a row for each solved deal that all of them did."""
    keys = deal_keys(evidence.solved(game))
    played = {player: evidence.played(game, player) for player in players}
    columns = {
        p: rows["won"].set_axis(deal_keys(rows)).reindex(keys)
        for p, rows in played.items()
        if len(rows)
    }
    return pd.DataFrame(columns, index=keys).dropna().astype(bool)


def _kinds(evidence: Evidence, game: Game) -> tuple[dict[str, int], str] | None:
    """How many deals are of each kind, and who stood for "nearly anyone"."""
    honest, solved = evidence.honest_players(game), evidence.solved(game)
    graded = all(len(evidence.played(game, player)) for player in PANEL)
    skilled = [player for player in honest if player != "random"]
    if not len(solved) or not (graded or len(skilled) > 1):
        return None
    casual = CASUAL_PANEL if graded else skilled[:1]
    wins = wins_by_deal(evidence, game, [*casual, *honest[-1:]])
    verdicts = solved["verdict"].set_axis(deal_keys(solved))[wins.index]
    tests = [
        wins[casual].mean(axis=1) >= _NEARLY_ALWAYS,
        wins[honest[-1:] or casual].any(axis=1),
        (verdicts == WINNABLE) | wins.any(axis=1),
        verdicts == UNWINNABLE,
    ]
    kinds = np.select(tests, KINDS_OF_DEAL[:-1], KINDS_OF_DEAL[-1]).tolist()
    who = "a casual player wins at least 8 times in 10" if graded else f"{casual[0]} wins"
    return ({kind: kinds.count(kind) for kind in KINDS_OF_DEAL}, who) if kinds else None


def _kinds_table(counts: dict[Game, dict[str, int]]) -> PageTable:
    shown, data = [], []
    for game, kinds in counts.items():
        for kind, deals in kinds.items():
            share = wilson(deals, sum(kinds.values()))
            shown.append({"game": game.title, "kind of deal": kind, "share": share_text(share)})
            data.append(
                game.identity | {"kind": kind, "deals": deals} | interval_columns("share", share)
            )
    return PageTable(shown, pd.DataFrame(data))


def _largest_group(game: Game, kinds: dict[str, int]) -> str:
    kind, total = max(kinds, key=kinds.__getitem__), sum(kinds.values())
    return f"{game.title}: the largest group is “{kind}”, with {kinds[kind]:,} of {total:,} deals."


def _add_kinds(evidence: Evidence, section: Section) -> None:
    found = {game: kinds for game in evidence.games if (kinds := _kinds(evidence, game))}
    if not found:
        return
    counts = {game: kinds for game, (kinds, _) in found.items()}
    deals = deal_counts([sum(kinds.values()) for kinds in counts.values()])
    anyone = " or ".join(dict.fromkeys(who for _, who in found.values()))
    good = listed(sorted({p for game in found for p in evidence.honest_players(game)[-1:]}))
    caption = (
        f"{deals} of each game. Nearly anyone wins: {anyone}. Good play wins: any other deal "
        f"won by the best honest player ({good or 'none'}). Only hindsight: winnable, but lost "
        "by that player."
    )
    figure = plot_kinds({game.title: kinds for game, kinds in counts.items()})
    section.pictures["luck-and-skill"] = Picture(figure, caption)
    section.tables["luck-and-skill"] = _kinds_table(counts)
    section.sentences = [_largest_group(*each) for each in counts.items()]


def _add_progress(evidence: Evidence, section: Section) -> None:
    panels, shown, data = {}, [], []
    for game in evidence.games:
        players = evidence.honest_players(game)
        player = "planner" if "planner" in players else players[-1] if players else ""
        lost = evidence.played(game, player).query("not won")
        if not len(lost):
            continue
        progress = (lost["turned_up"] + lost["removed"]) / work_in(game.variant)
        panels[game.title] = player, progress.to_numpy()
        means = {name: float(lost[name].mean()) for name in ("turned_up", "removed")}
        cells = {f"cards {name.replace('_', ' ')}": f"{mean:.1f}" for name, mean in means.items()}
        data.append(game.identity | {"player": player, "lost_games": len(lost)} | means)
        shown.append({"game": game.title, "player": player, "lost games": f"{len(lost):,}"} | cells)
    if panels:
        caption = "How far lost games got, as a share of the cards to turn up and to remove."
        section.pictures["lost-games"] = Picture(plot_progress(panels), caption)
        section.tables["lost-games"] = PageTable(shown, pd.DataFrame(data))


def _gain_sentence(game: Game, curve: dict[int, Estimate], gain: Estimate) -> str:
    least, most = min(curve), max(curve)
    return (
        f"{game.title}: from {least:,} to {most:,} positions, the win rate goes from "
        f"{percent(curve[least].value)} to {percent(curve[most].value)}, {gap_text(gain)}."
    )


def _add_budgets(evidence: Evidence, section: Section) -> None:
    curves, data, gains = {}, [], []
    for game in evidence.games:
        played = {budget: evidence.played(game, player) for player, budget in BUDGETS.items()}
        played = {budget: rows for budget, rows in played.items() if len(rows)}
        if len(played) < 2 or not (found := paired_gap(played[max(played)], played[min(played)])):
            continue
        gain, deals = found
        curve = curves[game.title] = {b: win_rate(rows[:deals]) for b, rows in played.items()}
        gains.append(_gain_sentence(game, curve, gain))
        for budget, rate in curve.items():
            counts = {"budget": budget, "games": min(deals, len(played[budget]))}
            data.append(game.identity | counts | interval_columns("win_rate", rate))
    if curves:
        frame = pd.DataFrame(data)
        caption = (
            "The planner’s win rate by the positions it looks at for each decision, on "
            f"{deal_counts(frame['games'].tolist())}. Bands are 95% intervals."
        )
        section.pictures["budgets"] = Picture(plot_budgets(curves), caption)
        section.tables["budgets"], section.details["gains"] = PageTable([], frame), gains


def luck(evidence: Evidence) -> Section:
    section = Section("luck", "Luck and skill")
    for add in (_add_kinds, _add_progress, _add_budgets):
        add(evidence, section)
    return section
