"""The games of a log that a player is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.formats.logs import read_log
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.running.plans import Plan
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.review.expected import deals_of, is_playable, with_cards_by_id
from pauchok.engine.studies.review.totals import totals

_WIDEST_INTERVAL = 0.1  # of the win rate of a log that is large enough


class LeftOut(NamedTuple):
    """Counts of a log's games."""

    other_games: int
    repeats: int
    other_mode: int
    unknown_deals: int


@dataclass(frozen=True)
class Sample:
    """First tries at one game, all with undo or all without."""

    game: Game
    mode: str
    rows: pd.DataFrame  # in a random order, so that any stretch of them is a fair sample
    observed: Estimate
    knows_deals: bool  # or else it has only their ids
    left_out: LeftOut

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_too_small(self) -> bool:
        return self.observed.high - self.observed.low > _WIDEST_INTERVAL

    def deals_at(self, places: range) -> OwnDeals:
        """The rows' deals, round and round. Each place has a random stream of its own."""
        rows = self.rows.iloc[np.array(places) % len(self)]
        return deals_of(self.game, rows, places.start + 1)


def _chosen_game(log: pd.DataFrame, flags: GameChoice) -> Game:
    games: list[Game] = list(log["game"].cat.categories)
    allowed = [game for game in games if flags.allows(game)]
    plainest = [game for game in allowed if game == flags.one_game()] if any(flags) else []
    if len(found := plainest or allowed) != 1:
        choices = "; ".join(game.flags for game in games)
        raise InputError(f"a player is fitted to one game of the log. Choose from: {choices}.")
    return found[0]


def _chosen_mode(modes: "pd.Series[str]", with_undo: bool) -> str:
    if with_undo and not (modes == UNDO).any():
        raise InputError("the log marks no game as played with undo. Leave out --with-undo.")
    return HONEST if (modes == HONEST).any() and not with_undo else UNDO


def read_sample(files: Sequence[str | Path], plan: Plan, with_undo: bool, skip_bad: bool) -> Sample:
    log = read_log(files, plan.games, plan.encoding, skip_bad, MOVE_LIMIT, any_game=True)
    game = _chosen_game(log, plan.games)
    of_game = with_cards_by_id(log[log["game"] == game])
    first_tries = of_game[~of_game["repeat"]]
    mode = _chosen_mode(first_tries["mode"], with_undo)
    of_mode = first_tries[first_tries["mode"] == mode]
    known = of_mode[is_playable(of_mode)]
    rows = known if len(known) else of_mode
    (total,) = totals(rows, "all")[["win_rate", "ci_low", "ci_high"]].to_numpy().tolist()
    sizes = [len(each) for each in (log, of_game, first_tries, of_mode, rows)]
    shuffled = rows.iloc[np.random.default_rng(plan.seed).permutation(len(rows))]
    left_out = LeftOut(*(-np.diff(sizes)).tolist())
    return Sample(game, mode, shuffled, Estimate(*total), bool(len(known)), left_out)
