"""Rows of results that a test makes up, so that the right answer is known."""

import numpy as np
import pandas as pd

from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage.tables import Series
from pauchok.engine.studies.difficulty.claims import claims
from pauchok.engine.studies.difficulty.evidence import Evidence


def first(wins, deals=1000):
    return np.arange(deals) < wins


class MadeUpResults:
    def __init__(self, *games):
        self.games, self.rows, self.series = games, {}, []

    def add(self, table, game, player, columns):
        rows = pd.DataFrame(columns)
        deals = {"deal": pd.array(rows.index + 1, "Int64"), "label": None, "cards": None}
        self.series.append(Series(table, game, player))
        self.rows.setdefault(table, []).append(rows.assign(**self.series[-1].columns, **deals))
        return self

    def played(self, game, name, won, kind="planner", mode="honest", retired_from=None, **counts):
        usual = {"move_count": 50, "group_moves": 10, "turned_up": 0, "removed": 0}
        player = PlayerRecord(name, kind, mode, retired_from=retired_from)
        return self.add("games", game, player, usual | counts | {"won": won})

    def solved(self, game, found):
        columns = {"verdict": found, "budget": 100, "moves": [[]] * len(found)}
        return self.add("verdicts", game, None, columns)

    @property
    def evidence(self):
        frames = {table: pd.concat(rows) for table, rows in self.rows.items()}
        return Evidence(frames, self.series, self.games)

    @property
    def verdicts(self):
        return {claim.saying.value: claim.verdict for claim in claims(self.evidence)}
