"""Stored rows as frames."""

import pandas as pd

from pauchok.engine.running.counts import Counter
from pauchok.engine.running.frames import to_frame
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import RowKind


def stored_frame(stored: Stored, kind: RowKind) -> pd.DataFrame:
    return to_frame(kind, list(stored.tables(kind)))


def stored_summary(stored: Stored, kind: RowKind) -> pd.DataFrame:
    counter = Counter(kind)
    for table in stored.tables(kind, complain=False):
        counter.add(table)
    return counter.summary()
