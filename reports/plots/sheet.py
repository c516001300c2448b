"""A narrow figure that is filled from the top down, like a page. Lengths are in points.

At a phone's width one point is a little over a pixel, so its text is as large as a caption's.
"""

import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pauchok.reports.plots.fonts import AnyScriptFigure

POINTS_AN_INCH = 72
WIDTH = 288
TEXT_SIZE = 10.5
LINE = 13
_LETTER = 6.5  # wide enough for most text, Cyrillic included
_BOLD = 1.12  # times as wide
_DPI = 200


class Look(NamedTuple):
    colour: str
    hatch: str = ""  # marks play that has seen hidden cards


def wrapped(text: str, width: float, most_lines: int = 4) -> list[str]:
    wide = sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)
    letter = _LETTER * (1 + wide / max(len(text), 1))
    return textwrap.wrap(text, int(width / letter), max_lines=most_lines, placeholder="…")


class Sheet:
    def __init__(self) -> None:
        self._figure = AnyScriptFigure(dpi=_DPI)
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()
        self.top = 2.0  # where the next thing goes

    def text(self, x: float, y: float, text: str, align: str = "center", **font: Any) -> None:
        """One line, with its middle at `y`."""
        font.setdefault("size", TEXT_SIZE)
        self._axes.text(x, y, text, ha=align, va="center_baseline", **font)

    def box(self, x: float, y: float, width: float, height: float, look: Look) -> None:
        colours: dict[str, Any] = {"facecolor": look.colour, "edgecolor": "white"}
        self._axes.add_patch(Rectangle((x, y), width, height, hatch=look.hatch, lw=0, **colours))

    def write(self, text: str, left: float = 0, **font: Any) -> None:
        width = (WIDTH - left) / (_BOLD if font.get("weight") == "bold" else 1)
        for line in wrapped(text, width):
            self.text(left + 1, self.top + LINE / 2, line, "left", **font)
            self.top += LINE

    def write_across(self, texts: Sequence[Sequence[str]], step: float, **font: Any) -> None:
        """Side by side, each centred in its own `step` and starting its parts on new lines."""
        columns = [[line for part in parts for line in wrapped(part, step)] for parts in texts]
        for place, lines in enumerate(columns):
            for row, line in enumerate(lines):
                self.text(step * (place + 0.5), self.top + LINE * (row + 0.5), line, **font)
        self.top += LINE * max(map(len, columns))

    def key(self, entries: Sequence[tuple[str, Look]]) -> None:
        for label, look in entries:
            self.box(1, self.top + 1, LINE, LINE - 2, look)
            self.write(label, LINE + 4)

    def finished(self) -> Figure:
        height = self.top + 2
        self._figure.set_size_inches(WIDTH / POINTS_AN_INCH, height / POINTS_AN_INCH)
        self._axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        return self._figure
