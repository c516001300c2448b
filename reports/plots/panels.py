"""The report's figures that have a small panel for each game. The page gives them their words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.language import number
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import Heading
from pauchok.reports.plots.sheet import LINE, POINTS_AN_INCH, TEXT_SIZE, WIDTH, wrapped

_LOGARITHMIC_SPAN = 20
_ROOM_FOR_A_LINE = 30  # in the key
_ON_TOP: dict[str, Any] = {"clip_on": False, "zorder": 3}  # so that a rate of zero shows
_TITLE_FONT: dict[str, Any] = {"size": TEXT_SIZE, "weight": "bold"}


class Trace(NamedTuple):
    label: str
    colour: str
    stroke: str  # a format of Matplotlib's, such as "o-" or "--"


class Panel(NamedTuple):
    heading: Heading
    curves: Mapping[Trace, Mapping[int, Estimate]]
    levels: Mapping[Trace, float]


def _grid(headings: list[Heading], across: str) -> tuple[Figure, list[Axes]]:
    columns = min(len(headings), 2)
    rows = math.ceil(len(headings) / columns)
    figure = style.new_figure(0.3 + 1.9 * rows, WIDTH / POINTS_AN_INCH)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for axes, heading in zip(panels, headings, strict=False):
        lines = [line for part in heading for line in wrapped(part, WIDTH / columns - 24, 2)]
        axes.set_title("\n".join(lines), weight="normal")
        axes.tick_params(labelsize=TEXT_SIZE - 1.5)
        axes.locator_params("y", integer=True, nbins=4)
        axes.grid(axis="y")
    for spare in panels[len(headings) :]:
        spare.set_visible(False)
    for axes in panels[: len(headings)][-columns:]:
        axes.set_xlabel("\n".join(wrapped(across, WIDTH / columns - 10)))
    return figure, panels[: len(headings)]


@style.styled()
def plot_histograms(
    title: str, across: str, games: Sequence[tuple[Heading, NDArray[Any]]]
) -> Figure:
    """Of shares, in tenths."""
    figure, panels = _grid([heading for heading, _ in games], across)
    figure.suptitle(title, x=0.005, ha="left", **_TITLE_FONT)
    colours: dict[str, Any] = {"color": style.PLAYER_COLOURS["planner"], "edgecolor": "white"}
    for axes, (_, shares) in zip(panels, games, strict=True):
        weights = np.full(len(shares), 100 / len(shares))
        axes.sharey(panels[0])
        axes.hist(100 * shares, range(0, 101, 10), weights=weights, **colours)
        axes.set_xlim(0, 100)
    return figure


def _draw_panel(axes: Axes, panel: Panel) -> dict[str, Line2D]:
    """Returns its lines, by their labels."""
    lines = {}
    for (label, colour, stroke), curve in panel.curves.items():
        places = sorted(curve)
        rates, lows, highs = 100 * np.array([curve[place] for place in places]).T
        axes.fill_between(places, lows, highs, color=colour, alpha=0.25, linewidth=0)
        (lines[label],) = axes.plot(places, rates, stroke, color=colour, ms=4, **_ON_TOP)
    for (label, colour, stroke), share in panel.levels.items():
        lines[label] = axes.axhline(100 * share, color=colour, linestyle=stroke, **_ON_TOP)
    ticks = sorted({place for curve in panel.curves.values() for place in curve})
    axes.set_xscale("log" if ticks[-1] >= _LOGARITHMIC_SPAN * ticks[0] else "linear")
    axes.set_xticks(ticks, list(map(number, ticks)))
    axes.minorticks_off()
    axes.set_ylim(0, np.clip(1.08 * axes.dataLim.ymax, 4, 101))
    return lines


@style.styled()
def plot_win_rates(title: str, across: str, games: Sequence[Panel]) -> Figure:
    """Curves with their intervals as bands, and other players' rates as level lines."""
    figure, panels = _grid([game.heading for game in games], across)
    lines: dict[str, Line2D] = {}
    for axes, game in zip(panels, games, strict=True):
        lines |= _draw_panel(axes, game)
    labels = [wrapped(label, WIDTH - _ROOM_FOR_A_LINE) for label in lines]
    figure.set_figheight(figure.get_figheight() + sum(map(len, labels)) * LINE / POINTS_AN_INCH)
    figure.legend(
        lines.values(),
        map("\n".join, labels),
        loc="outside upper left",
        borderpad=0,
        borderaxespad=0.1,
        labelspacing=0.25,
        alignment="left",
        title=title,
        title_fontproperties=_TITLE_FONT,
    )
    return figure
