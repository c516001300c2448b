"""What sections are made of."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.wording import percent, percent_range, points, points_range


class Picture(NamedTuple):
    figure: Figure
    caption: str


class Table(NamedTuple):
    """Rows in groups, each under a heading such as a game's title."""

    columns: list[str]
    groups: list[tuple[str, list[list[str]]]]


class Finding(NamedTuple):
    subject: str  # usually a game's title
    sentences: list[str]


@dataclass
class Section:
    name: str  # also its template's
    title: str
    findings: list[Finding] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


def share_text(share: Estimate) -> str:
    return f"{percent(share.value)} ({percent_range(share.low, share.high)})"


def gap_text(gap: Estimate) -> str:
    return f"{points(gap.value)} ({points_range(gap.low, gap.high)})"


def in_a_hundred(gap: Estimate) -> int:
    """The size of a gap that is not zero, for a sentence that says "about"."""
    return max(round(100 * abs(gap.value)), 1)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
