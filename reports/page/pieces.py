"""What sections are made of."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.wording import percent, percent_range, points, points_range


class Picture(NamedTuple):
    figure: Figure
    caption: str


class PageTable(NamedTuple):
    """`shown` is for the page, and `data` for the CSV file."""

    shown: list[dict[str, str]]
    data: pd.DataFrame


@dataclass
class Section:
    name: str  # also its template's
    title: str
    sentences: list[str] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    tables: dict[str, PageTable] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


def share_text(share: Estimate) -> str:
    return f"{percent(share.value)} ({percent_range(share.low, share.high)})"


def gap_text(gap: Estimate) -> str:
    return f"{points(gap.value)} points ({points_range(gap.low, gap.high)})"


def is_clear(gap: Estimate) -> bool:
    return gap.low > 0 or gap.high < 0


def interval_columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, "ci_low": estimate.low, "ci_high": estimate.high}


def deal_counts(counts: list[int]) -> str:
    fewest, most = min(counts), max(counts)
    return f"{most:,} deal{'s' * (most > 1)}" if fewest == most else f"{fewest:,} to {most:,} deals"
