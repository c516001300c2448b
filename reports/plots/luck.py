"""Figures of luck and skill: kinds of deal, lost games, and strength against budget."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.language import gettext, number
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import Heading, KeyEntry
from pauchok.reports.plots.sheet import POINTS_AN_INCH, TEXT_SIZE, WIDTH, Sheet, wrapped

_BAR = 18
_WIDE_ENOUGH_FOR_A_NUMBER = 0.06
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}
_COLOUR = style.PLAYER_COLOURS["planner"]


@style.styled()
def plot_kinds(
    key: Sequence[KeyEntry], games: Sequence[tuple[str, Mapping[KeyEntry, float]]]
) -> Figure:
    sheet = Sheet()
    sheet.write(gettext("Deals of each kind, out of a hundred"), weight="bold")
    sheet.key(key)
    for title, shares in games:
        sheet.top += 6
        sheet.write(title)
        left = 0.0
        for entry, share in shares.items():
            sheet.box(left, sheet.top, WIDTH * share, _BAR, entry.look)
            if share >= _WIDE_ENOUGH_FOR_A_NUMBER:
                middle = left + WIDTH * share / 2, sheet.top + _BAR / 2
                sheet.text(*middle, number(100 * share), bbox=_BACKING)
            left += WIDTH * share
        sheet.top += _BAR
    return sheet.finished()


def _grid(headings: list[Heading], across: str, up: str) -> tuple[Figure, list[Axes]]:
    columns = min(len(headings), 2)
    rows = math.ceil(len(headings) / columns)
    figure = style.new_figure(0.6 + 1.6 * rows, WIDTH / POINTS_AN_INCH)
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=True).flat)
    for axes, heading in zip(panels, headings, strict=False):
        lines = [line for part in heading for line in wrapped(part, WIDTH / columns - 24, 2)]
        axes.set_title("\n".join(lines), weight="normal")
        axes.tick_params(labelsize=TEXT_SIZE)
        axes.grid(axis="y")
    for spare in panels[len(headings) :]:
        spare.set_visible(False)
    figure.suptitle(up, size=TEXT_SIZE, weight="bold", x=0.005, ha="left")
    figure.supxlabel("\n".join(wrapped(across, WIDTH)), size=TEXT_SIZE)
    return figure, panels[: len(headings)]


@style.styled()
def plot_progress(lost: Sequence[tuple[Heading, NDArray[Any]]]) -> Figure:
    figure, panels = _grid(
        [heading for heading, _ in lost],
        gettext("Work done when the game was lost, %"),
        gettext("Lost games, out of a hundred"),
    )
    for axes, (_, progress) in zip(panels, lost, strict=True):
        weights = np.full(len(progress), 100 / len(progress))
        bins = range(0, 101, 10)
        axes.hist(100 * progress, bins, weights=weights, color=_COLOUR, edgecolor="white")
        axes.set_xlim(0, 100)
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return figure


@style.styled()
def plot_budgets(curves: Sequence[tuple[Heading, Mapping[int, Estimate], float]]) -> Figure:
    """Each curve comes with the win rate of a player who does not look ahead."""
    figure, panels = _grid(
        [heading for heading, _, _ in curves],
        gettext("Positions looked at for each decision. The dashed line is the hasty player."),
        gettext("Deals won, out of a hundred"),
    )
    for axes, (_, curve, greedy) in zip(panels, curves, strict=True):
        axes.axhline(100 * greedy, color=style.PLAYER_COLOURS["greedy"], linestyle="--")
        budgets = list(curve)
        rates, lows, highs = 100 * np.array(list(curve.values())).T
        axes.fill_between(budgets, lows, highs, color=_COLOUR, alpha=0.3, linewidth=0)
        axes.plot(budgets, rates, "o-", color=_COLOUR, markeredgecolor=style.INK, markersize=4)
        axes.set(xscale="log", ylim=(0, 100))
        axes.set_xticks(budgets, [number(budget) for budget in budgets])
        axes.tick_params(axis="x", labelsize=TEXT_SIZE - 2)
        axes.minorticks_off()
    return figure
