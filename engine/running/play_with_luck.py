"""Play, with each game's luck measured. It loads the judge, so import it only when needed."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.analysis.luck import luck_in
from pauchok.engine.analysis.seen import watch
from pauchok.engine.game.deals import Deals
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.running.tasks import Columns, Play, result_columns


@dataclass(frozen=True)
class PlayWithLuck(Play):
    with_luck = True

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        results, openings, moves = self.played(deals, stop)
        judge = Judge(self.game, Effort(), stop)
        seen = (watch(self.game, *each) for each in zip(openings, moves, strict=True))
        return result_columns(results) | {"luck": [luck_in(judge, each).total for each in seen]}

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.asarray(rows["luck"].is_null().to_numpy())
