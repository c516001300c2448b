"""How many moves a player had to choose from, at each step of a game."""

import functools
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import move_at, new_moves
from pauchok.engine.game.rules import Rules, apply_move, deals_left
from pauchok.engine.game.table import Table, face_down_count, removed_count, stock_size
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, entry
from pauchok.engine.running.tasks import Columns, Play
from pauchok.engine.statistics.intervals import Estimate, ratio_interval
from pauchok.engine.storage.tables import DEAL_FIELDS, GAME_FIELDS, PLAYER_FIELDS, RowKind, Series
from pauchok.engine.studies.difficulty.contrasts import LEAST_GAMES

# Each is a list, with a value for the position before each move.
STEP_COUNTS = ["deals_left", "removed", "face_up", "legal_moves"]
_STEP_FIELDS = dict.fromkeys(STEP_COUNTS, pa.list_(pa.int64()))
MOBILITY = RowKind(
    "mobility", pa.schema(GAME_FIELDS | PLAYER_FIELDS | DEAL_FIELDS | _STEP_FIELDS), 10_000
)


@entry
def _count(rules: Rules, table: Table, line: Shorts, scratch: Shorts, steps: Longs) -> None:
    for step in range(len(line)):
        on_table = rules.cards - removed_count(table) - stock_size(table)
        face_up = on_table - face_down_count(table, rules.columns)
        legal = table_moves(rules, table, scratch)
        counts = (deals_left(rules, table), removed_count(table), face_up, legal)
        for place, count in enumerate(counts):
            steps[place, step] = count
        apply_move(rules, table, move_at(line, step))


@dataclass(frozen=True)
class CountMobility:
    play: Play
    kind = MOBILITY

    @functools.cached_property
    def series(self) -> Series:
        return replace(self.play.series, table=MOBILITY.name)

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        played, games = self.play.played(deals, stop), []
        for opening, moves in zip(played.openings, played.moves, strict=True):
            games.append(np.zeros((len(STEP_COUNTS), len(moves)), np.int64))
            _count(self.play.game.rules, opening, np.array(moves, np.int16), new_moves(), games[-1])
        return {name: [steps[place] for steps in games] for place, name in enumerate(STEP_COUNTS)}


def mobility_slope(rows: pd.DataFrame) -> Estimate | None:
    """Legal moves gained for each further face-up card, among positions of the same round.

    Those with as many cards removed are taken together: a run that leaves takes face-up cards
    away and opens columns, which says nothing about turning cards up.
    """
    steps = rows[STEP_COUNTS].explode(STEP_COUNTS).dropna().astype(float)
    both = ["face_up", "legal_moves"]
    means = steps.groupby(["deals_left", "removed"])[both].transform("mean")
    centred = steps[both] - means.to_numpy()
    sums = centred.mul(centred["face_up"].to_numpy(), axis=0).groupby(level=0, sort=False).sum()
    if np.count_nonzero(sums["face_up"]) < LEAST_GAMES:
        return None
    return ratio_interval(sums["legal_moves"].to_numpy(), sums["face_up"].to_numpy())
