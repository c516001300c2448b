"""Section 5: what makes a deal hard."""

import pandas as pd

from pauchok.engine.game.decks import decks_of
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.statistics.intervals import independent_difference
from pauchok.engine.studies.difficulty.design import PROBE, Evidence
from pauchok.engine.studies.difficulty.hardness import LEAST_OF_EACH, Hardness, study_hardness
from pauchok.reports.page.pieces import (
    PageTable,
    Picture,
    Section,
    gap_text,
    interval_columns,
    share_text,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.pairs import ForestRow, plot_forest

_MOST_DEALS = 200_000


def decks_in(game: Game, rows: pd.DataFrame) -> Bytes:
    own = rows["cards"].notna().to_numpy()
    decks = shuffled_decks(game, rows["deal"].fillna(1).to_numpy("int64"))
    if own.any():
        decks[own] = decks_of(rows["cards"][own].tolist())
    return decks


def _study(evidence: Evidence, game: Game) -> tuple[str, Hardness] | None:
    """By the usual player, or else by the one with most deals both won and lost."""
    played = {
        p: evidence.played(game, p)[:_MOST_DEALS] for p in [PROBE, *evidence.honest_players(game)]
    }
    usable = {p: min(rows["won"].sum(), (~rows["won"]).sum()) for p, rows in played.items()}
    player = PROBE if usable[PROBE] >= 4 * LEAST_OF_EACH else max(usable, key=usable.__getitem__)
    found = usable[player] and study_hardness(
        game, decks_in(game, played[player]), played[player]["won"].to_numpy()
    )
    return (player, found) if found else None


def _sentence(game: Game, player: str, study: Hardness) -> str:
    by_size = sorted(study.confirmed, key=lambda name: -abs(study.effects[name].value))
    lead = "no single feature held up"
    if by_size:
        lead = (
            f"the largest effect that held up is that of {by_size[0]}, "
            f"{gap_text(study.effects[by_size[0]])} for each"
        )
    told_apart = independent_difference(study.easiest, study.hardest).low > 0
    return (
        f"{game.title}: {lead}. Of {study.deals:,} deals kept for checking, {player} wins "
        f"{share_text(study.hardest)} of the quarter predicted hardest and "
        f"{share_text(study.easiest)} of the quarter predicted "
        f"easiest{'' if told_apart else ', which is no clear difference'}."
    )


def hardness(evidence: Evidence) -> Section:
    section = Section("hardness", "What makes a deal hard")
    studies = {game: found for game in evidence.games if (found := _study(evidence, game))}
    section.details["skipped"] = [game.title for game in evidence.games if game not in studies]
    if not studies:
        return section
    section.sentences = [_sentence(game, *found) for game, found in studies.items()]
    panels = {
        game.title: [
            ForestRow(
                style.short_label(name), gap, name in study.confirmed, style.player_colour(player)
            )
            for name, gap in study.effects.items()
        ]
        for game, (player, study) in studies.items()
    }
    caption = (
        "What one more of each does to the chance of a win, the others staying the same. A "
        "filled dot was clear both in the fitting deals and in the checking deals."
    )
    section.pictures["hardness"] = Picture(
        plot_forest(panels, "Points of win rate for one more, on the checking deals"), caption
    )
    data = (
        game.identity
        | {"player": player, "feature": name, "games": study.deals}
        | interval_columns("difference", gap)
        | {"held_up": name in study.confirmed}
        for game, (player, study) in studies.items()
        for name, gap in study.effects.items()
    )
    section.tables["hardness"] = PageTable([], pd.DataFrame(data))
    return section
