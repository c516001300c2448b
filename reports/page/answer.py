"""Section 1: every game's ladder."""

import pandas as pd

from pauchok.engine.game.terms import UNDO, UNKNOWN
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import game_in, records, summary
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.design import Evidence
from pauchok.engine.studies.difficulty.measures import ceiling, win_rate
from pauchok.reports.page.pieces import PageTable, Picture, Section, share_text
from pauchok.reports.plots.rates import plot_ladder
from pauchok.reports.wording import counted, percent, player_label


def _ladder_rows(evidence: Evidence, game: Game) -> list[pd.DataFrame]:
    honest = evidence.honest_players(game)
    others = [player for player in evidence.ladder if player not in honest]
    return [evidence.played(game, player) for player in honest + others]


def _game_sentence(evidence: Evidence, game: Game) -> str:
    parts, honest, solved = [], evidence.honest_players(game), evidence.solved(game)
    if honest:
        rows = evidence.played(game, honest[-1])
        who = f"the best honest score is {honest[-1]}’s, which" if len(honest) > 1 else honest[-1]
        won = f"{who} wins {share_text(win_rate(rows))} of {counted(len(rows), 'deal')}"
        parts.append(
            won if rows["won"].any() else f"no honest player won a deal, out of {len(rows):,}"
        )
    undoing = [
        rows for rows in _ladder_rows(evidence, game) if len(rows) and rows["mode"].iloc[0] == UNDO
    ]
    if undoing:
        best = max(undoing, key=lambda rows: rows["won"].mean())
        parts.append(f"with undo, {percent(win_rate(best).value)} are won")
    if len(solved):
        unknown = int((solved["verdict"] == UNKNOWN).sum())
        open_deals = f", and {unknown:,} of {len(solved):,} are left open" if unknown else ""
        parts.append(
            f"with every card known, {percent(ceiling(solved).value)} are proved "
            f"winnable{open_deals}"
        )
    return f"{game.title}: {'; '.join(parts)}."


def _ranking(evidence: Evidence) -> list[str]:
    """Only gaps that the intervals bear out are named."""
    best = {
        game.title: win_rate(evidence.played(game, players[-1]))
        for game in evidence.games
        if (players := evidence.honest_players(game))
    }
    if len(best) < 2:
        return []
    hardest, *_, easiest = sorted(best, key=lambda title: best[title].value)
    if best[hardest].high >= best[easiest].low:
        return [
            "These deals are too few, or the games too alike, to say which game is the hardest."
        ]
    return [
        f"Without undo, the best players here win most often in {easiest} "
        f"({percent(best[easiest].value)}) and least often in {hardest} "
        f"({percent(best[hardest].value)})."
    ]


def _shown(rates: pd.DataFrame, ceilings: pd.DataFrame) -> list[dict[str, str]]:
    rows = [
        (row, player_label(row["player"], row["mode"]), row["games"], row["win_rate"])
        for row in records(rates)
    ]
    rows += [(row, "winnable", row["deals"], row["share"]) for row in records(ceilings)]
    titles = list(dict.fromkeys(game_in(row).title for row, *_ in rows))
    shown = [
        {
            "game": game_in(row).title,
            "who": who,
            "deals": f"{deals:,}",
            "won": share_text(Estimate(share, row["ci_low"], row["ci_high"])),
        }
        for row, who, deals, share in rows
    ]
    return sorted(shown, key=lambda row: titles.index(row["game"]))


def answer(evidence: Evidence) -> Section:
    played = [rows for game in evidence.games for rows in _ladder_rows(evidence, game)]
    rates = summary(pd.concat([evidence.plays[:0], *played]))
    ceilings = summary(pd.concat([evidence.solved(game) for game in evidence.games]))
    caption = (
        "The share of deals won. An honest player sees only what a person sees, and takes no move "
        "back. Hatched bars are play that has seen hidden cards. The black lines show how far luck "
        "could have moved each figure."
    )
    return Section(
        "answer",
        "The answer first",
        _ranking(evidence),
        {"ladder": Picture(plot_ladder(rates, ceilings), caption)},
        {"ladder": PageTable(_shown(rates, ceilings), rates), "ceilings": PageTable([], ceilings)},
        {"games": [_game_sentence(evidence, game) for game in evidence.games]},
    )
