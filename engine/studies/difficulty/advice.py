"""What the shipped lists of tips win, and what each of their tips is worth."""

import functools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.running.tasks import Columns, Play
from pauchok.engine.search.tip_lists import parse_tips
from pauchok.engine.storage.tables import DEAL_FIELDS, GAME_FIELDS, PLAYER_FIELDS, RowKind, Series
from pauchok.engine.studies.difficulty.contrasts import SECTION_ALPHA, widened
from pauchok.engine.studies.difficulty.design import BEST_LISTS, FOLK_LIST, PRINTED_LIST
from pauchok.engine.studies.difficulty.evidence import Evidence, Share
from pauchok.engine.studies.tips.measuring import MeasuredList, measured_from, with_each_left_out

_OUTCOMES = {"won": pa.bool_(), "move_count": pa.int64(), "won_without": pa.list_(pa.bool_())}
LEFT_OUT = RowKind(
    "tips_left_out", pa.schema(GAME_FIELDS | PLAYER_FIELDS | DEAL_FIELDS | _OUTCOMES), 250_000
)


@dataclass(frozen=True)
class LeaveEachTipOut:
    """The shortened lists are stored under the whole one, so that an upgrade retires them all."""

    play: Play
    kind = LEFT_OUT

    @functools.cached_property
    def series(self) -> Series:
        return replace(self.play.series, table=LEFT_OUT.name)

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        assert isinstance(self.play.player, CompiledPlayer)
        whole = self.play.work(deals, stop)
        won = [
            replace(self.play, player=shortened).work(deals, stop)["won"]
            for shortened in with_each_left_out(self.play.player, self.play.game)
        ]
        won_without = np.column_stack(won).tolist()
        return {"won": whole["won"], "move_count": whole["move_count"], "won_without": won_without}


class ShippedAdvice(NamedTuple):
    wins: dict[int, Share]  # of the best lists, by their number of tips
    best: MeasuredList
    folk: MeasuredList | None


def _follower(evidence: Evidence, rows: pd.DataFrame) -> CompiledPlayer:
    """With the list that played these games, whichever is shipped now."""
    record = evidence.record_of(rows)
    return CompiledPlayer.from_record(record).with_tips(parse_tips(record.build["built-in tips"]))


def _measured(evidence: Evidence, game: Game, role: str) -> MeasuredList | None:
    if not len(rows := evidence.rows(LEFT_OUT, game, role)):
        return None
    whole = pa.table({name: rows[name].to_numpy() for name in ("won", "move_count")})
    without = [pa.table({"won": won}) for won in np.array(rows["won_without"].tolist()).T]
    player, deals = _follower(evidence, rows), evidence.deals_of(game, rows)
    measured = measured_from(player, game, deals, [whole, *without])
    # Each game's two lists share the section's chance of a false finding.
    tests = 2 * len(evidence.games) * len(measured.tips)
    tips = [tip._replace(worth=widened(tip.worth, tests, SECTION_ALPHA)) for tip in measured.tips]
    return measured._replace(tips=tips)


def _wins_by_length(evidence: Evidence, game: Game) -> dict[int, Share]:
    """A list may have fewer tips than its search allowed, and then an earlier one stands."""
    wins: dict[int, Share] = {}
    for role in BEST_LISTS:
        if len(rows := evidence.played(game, role)):
            wins.setdefault(len(_follower(evidence, rows).tips), Share.won_in(rows))
    return wins


def advice(evidence: Evidence) -> dict[Game, ShippedAdvice]:
    return {
        game: ShippedAdvice(
            _wins_by_length(evidence, game), best, _measured(evidence, game, FOLK_LIST)
        )
        for game in evidence.games
        if (best := _measured(evidence, game, PRINTED_LIST))
    }
