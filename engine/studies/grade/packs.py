"""So many deals of each level, all proved winnable."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.decks import deck_texts, opening_position
from pauchok.engine.game.position import describe
from pauchok.engine.game.terms import WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.storage.tables import VERDICTS
from pauchok.engine.studies.grade.grading import BATCH, Grader

_FEWEST_GRADED = 50


def with_layouts(game: Game, pack: pd.DataFrame, decks: Bytes) -> pd.DataFrame:
    layouts = pd.DataFrame([describe(opening_position(game, deck)) for deck in decks])
    return pack.assign(cards=deck_texts(decks)).join(layouts)


def _winnable(grader: Grader, game: Game, deals: Deals, places: list[int]) -> pd.DataFrame:
    """The solver's rows for the deals at these places that it wins, indexed by place."""
    task = Solve(game, grader.budget)
    requests = [Request(task, deals[place : place + 1]) for place in places]
    rows = to_frame(VERDICTS, grader.runner.tables(requests, passing=True)).set_axis(places)
    return rows[rows["verdict"] == WINNABLE]


def pick_pack(grader: Grader, game: Game, deals: Deals, wanted: Mapping[str, int]) -> pd.DataFrame:
    """The first deals of each level that are proved winnable, with their layouts and solutions."""
    lacking = dict(wanted)
    picks: list[pd.DataFrame] = []
    decks: list[Bytes] = []
    done = 0
    while any(lacking.values()):
        size = min(max(2 * sum(lacking.values()), done // 2, _FEWEST_GRADED), BATCH)
        batch = deals[done : done + size]
        if not len(batch):
            short = ", ".join(f"{wanted[level] - n} {level}" for level, n in lacking.items() if n)
            raise InputError(
                f"{done:,} deals of {game.title} gave only {short} proved winnable. "
                "Ask for fewer or for other --levels, or allow more --deals."
            )
        grades = grader.rate(game, batch)
        done += len(batch)
        for level in wanted:
            waiting = grades.index[grades["level"] == level].tolist()
            while waiting and lacking[level]:
                places, waiting = waiting[: lacking[level]], waiting[lacking[level] :]
                picks.append(_winnable(grader, game, batch, places).join(grades))
                decks += list(batch.decks(game)[picks[-1].index])
                lacking[level] -= len(picks[-1])
    pack = with_layouts(game, pd.concat(picks, ignore_index=True), np.array(decks))
    return pack.sort_values("difficulty", kind="stable", ignore_index=True)
