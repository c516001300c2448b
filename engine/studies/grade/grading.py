"""A deal's difficulty, from thirty honest plays with noise at three strengths."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.game.deals import Deals, deal_range
from pauchok.engine.game.decks import deck_texts, opening_position
from pauchok.engine.game.position import describe
from pauchok.engine.game.terms import LEVELS, WINNABLE
from pauchok.engine.game.variants import Game, split_names
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.specs import parse_player
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.statistics.intervals import Estimate, independent_difference, mean_interval
from pauchok.engine.storage.tables import VERDICTS
from pauchok.engine.studies.grade.panel import PANEL, grade_plays

SOLVER_BUDGET = 200_000
PACK_SEARCH_CAP = 100_000
_BATCH = 10_000
_FAIR_DEALS = (2000, 10_000)  # the fewest and the most numbered deals that a shuffler is held to


def panel_requests(game: Game, deals: Deals, seed: int) -> list[Request[Play]]:
    return [Request(Play(game, parse_player(name), seed), deals) for name in PANEL]


def _rate(runner: Runner, game: Game, deals: Deals, seed: int) -> pd.DataFrame:
    """One row a deal, with its wins, difficulty and level."""
    grades = []
    for start in range(0, len(deals), _BATCH):
        plays = runner.tables(panel_requests(game, deals[start : start + _BATCH], seed), "grading")
        won, turned_up, removed = (
            np.array([table[name].to_numpy() for table in plays])
            for name in ("won", "turned_up", "removed")
        )
        grades.append(grade_plays(game, won, turned_up + removed))
    return pd.concat(grades, ignore_index=True)


def grade(runner: Runner, game: Game, deals: Deals, seed: int, budget: int) -> pd.DataFrame:
    """The solver's rows, each with its deal's grade."""
    grades = _rate(runner, game, deals, seed)
    return runner.frame([Request(Solve(game, budget), deals)], "solving").join(grades)


def parse_levels(names: object) -> list[str]:
    levels = [name.lower() for name in split_names(names)] or list(LEVELS[:3])
    for level in levels:
        if level not in LEVELS:
            raise unknown_name("level", level, LEVELS)
    return [level for level in LEVELS if level in levels]


def _solve_some(
    runner: Runner, game: Game, deals: Deals, places: Sequence[int], budget: int
) -> list[pa.Table]:
    return runner.tables(
        [Request(Solve(game, budget), deals[place : place + 1]) for place in places], passing=True
    )


def _with_layouts(game: Game, pack: pd.DataFrame, decks: list[Bytes]) -> pd.DataFrame:
    layouts = pd.DataFrame([describe(opening_position(game, deck)) for deck in decks])
    return pack.assign(cards=deck_texts(np.array(decks))).join(layouts)


def pick_pack(
    runner: Runner, game: Game, deals: Deals, seed: int, budget: int, wanted: dict[str, int]
) -> pd.DataFrame:
    """The first deals of each level that are proved winnable, with their layouts and solutions."""
    lacking, picks, decks, done = dict(wanted), [], [], 0
    while any(lacking.values()):
        batch = deals[done : done + min(max(2 * sum(lacking.values()), done // 2, 50), _BATCH)]
        if not len(batch):
            short = ", ".join(f"{wanted[level] - n} {level}" for level, n in lacking.items() if n)
            raise InputError(
                f"{done:,} deals of {game.title} gave only {short} proved winnable. "
                "Ask for fewer or for other --levels, or allow more --deals."
            )
        grades, done = _rate(runner, game, batch, seed), done + len(batch)
        for level in wanted:
            waiting = grades.index[grades["level"] == level].tolist()
            while waiting and lacking[level]:
                places, waiting = waiting[: lacking[level]], waiting[lacking[level] :]
                rows = to_frame(
                    VERDICTS, _solve_some(runner, game, batch, places, budget)
                ).set_axis(places)
                picks.append(rows[rows["verdict"] == WINNABLE].join(grades))
                decks += list(batch.decks(game)[picks[-1].index])
                lacking[level] -= len(picks[-1])
    pack = _with_layouts(game, pd.concat(picks, ignore_index=True), decks)
    return pack.sort_values("difficulty", kind="stable", ignore_index=True)


def shuffler_gap(
    runner: Runner, game: Game, grades: pd.DataFrame, seed: int
) -> tuple[Estimate, int]:
    """How much more often the panel wins these deals than fair ones, and how many fair ones."""
    fair = deal_range(1, int(np.clip(len(grades), *_FAIR_DEALS)))
    own, usual = (
        rows["win_share"].to_numpy() for rows in (grades, _rate(runner, game, fair, seed))
    )
    # A few deals may well all look alike, so their spread counts as at least a fair shuffle's.
    estimates = mean_interval(own, least_spread=float(usual.std())), mean_interval(usual)
    return independent_difference(*estimates), len(fair)
