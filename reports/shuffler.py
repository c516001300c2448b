"""`pauchok.shuffler`: an audit with its sentences and its heat map."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pauchok.engine.formats.deals.reading import read_decks
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.studies.shuffler.audit import Audit, audit
from pauchok.reports.shuffler_text import audit_record, audit_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ShufflerReport:
    """Its attributes are the keys of `shuffler --format json`, with `tests` as a frame."""

    def __init__(self, found: Audit) -> None:
        self._audit = found
        self.deals = found.deals
        self.distinct = found.distinct
        self.verdict = found.verdict.value
        self.tests = pd.DataFrame(audit_record(found)["tests"])

    def __repr__(self) -> str:
        return audit_text(self._audit)

    def plot(self) -> "Figure":
        """A heat map of how often each card fell in each place."""
        from pauchok.reports.plots.shuffler import draw_heat_map

        return draw_heat_map(self._audit)


def shuffler(
    file: str | Path,
    variant: str | Path | None = None,
    suits: int | None = None,
    *,
    encoding: str | None = None,
) -> ShufflerReport:
    """Test a file of deals for a faulty shuffle. Name the game only if the file holds several."""
    return ShufflerReport(audit(read_decks(file, GameChoice(variant, suits), encoding)))
