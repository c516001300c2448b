"""What the commands print in their `table` format."""

from collections.abc import Sequence

import pandas as pd

from pauchok.engine.game.terms import VERDICTS
from pauchok.engine.running.frames import GAME, SERIES, records
from pauchok.reports.tables import cell_text, text_table
from pauchok.reports.wording import percent, percent_range


def _cells(row: dict[str, object], names: Sequence[str]) -> list[str]:
    return [
        f"{row[name]:,}" if isinstance(row[name], int) else cell_text(row[name]) for name in names
    ]


def _share_table(frame: pd.DataFrame, plain: list[str], share: str, heading: str) -> str:
    headings, rows = [*plain, heading, "95% interval"], []
    if "adjusted" in frame:
        headings += ["luck taken out", "95% interval"]
    for row in records(frame):
        cells = [percent(row[share]), percent_range(row["ci_low"], row["ci_high"])]
        if "adjusted" in row:
            cells += [
                percent(row["adjusted"]),
                percent_range(row["adjusted_low"], row["adjusted_high"]),
            ]
        rows.append([*_cells(row, plain), *cells])
    return text_table(headings, rows)


def rates_table(summary: pd.DataFrame) -> str:
    return _share_table(summary, [*SERIES, "games", "wins"], "win_rate", "win rate")


def ceiling_table(shares: pd.DataFrame) -> str:
    return (
        _share_table(shares, [*GAME, "deals", *VERDICTS], "share", "proved winnable")
        + "\n\nWith every card known. The interval counts unknown deals as lost at its low end "
        "and as" + " won at its high end."
    )
